#include "app/cli/commands.hpp"
#include "app/common/error_reporting.hpp"
#include "frond/model.hpp"
#include "library/io/output_file.hpp"

namespace frond {

int run_convert(const CommandRequest& request) {
  const Source source = load_source(request.grammars.front());
  const ConversionResult conversion = convert_source(source, request.overrides);
  print_notes(source.name, conversion.notes);
  OutputFile("-").write(conversion.text);
  return 0;
}

}  // namespace frond

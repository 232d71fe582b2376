#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/cli/commands.hpp"
#include "app/common/error_reporting.hpp"
#include "frond/analysis.hpp"
#include "language/source/diagnostic.hpp"
#include "language/source/number_format.hpp"

namespace frond {
namespace {

void print_predicted_size(std::string_view name, const std::optional<PredictedSize>& size) {
  if (size) {
    fmt::print("{}: generation {} has {} and {}\n", name, size->generation,
               format_with_noun(size->symbols, "symbol"), format_with_noun(size->segments, "segment"));
  } else {
    fmt::print("{}: no errors; its size depends on the rules that apply, and 'frond stats' finds it\n", name);
  }
}

int check_library(const Source& source, std::optional<Generation> generations) {
  // Quoting a source line costs a pass over the whole file.
  constexpr int max_quoted_errors = 10;
  int error_count = 0;
  const std::vector<std::string> notes = for_each_source_entry(source, [&](const SourceEntry& entry) {
    if (!entry.grammar) {
      const std::string_view quoted_source =
          ++error_count <= max_quoted_errors ? source.bytes : std::string_view();
      fmt::print(stderr, "{}\n", format_error(entry.error, source.name, quoted_source));
      return;
    }
    const std::string name = fmt::format("{}: {}", source.name, entry.name);
    print_notes(name, entry.notes);
    print_predicted_size(name, predict_exact_size(entry, generations));
  });
  print_notes(source.name, notes);
  return error_count == 0 ? 0 : 1;
}

int check_grammar(const std::string& grammar, const CommandRequest& request) {
  const Overrides& overrides = request.overrides;
  Source source = load_source(grammar);
  if (!overrides.entry && overrides.constants.empty() && is_library(source))
    return check_library(source, overrides.generations);

  const Model model = read_model(std::move(source), overrides);
  print_notes(model);
  require_drawable(model);
  const std::string name = model.source.name + (model.entry.empty() ? "" : ": " + model.entry);
  print_predicted_size(name, predict_exact_size(model));
  return 0;
}

}  // namespace

int run_check(const CommandRequest& request) {
  int exit_status = 0;
  for (const std::string& grammar : request.grammars) {
    exit_status =
        std::max(exit_status, run_reporting_errors("frond", [&] { return check_grammar(grammar, request); }));
  }
  return exit_status;
}

}  // namespace frond

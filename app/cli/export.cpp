#include "frond/export.hpp"

#include <fmt/format.h>

#include <utility>

#include "app/cli/command_context.hpp"
#include "app/cli/commands.hpp"
#include "app/common/error_reporting.hpp"
#include "app/common/export_options.hpp"

namespace frond {
namespace {

ExportOptions get_export_options(const CommandRequest& request, const Source& source) {
  const ExportFormat format = get_export_format(request.output_path);
  try {
    parse_export_options(merge_embedded_options({}, source.export_options, format), format);
  } catch (const UsageError& error) {
    throw std::runtime_error(
        fmt::format("'{}' has an invalid embedded option: {}", source.name, error.what()));
  }
  return parse_export_options(merge_embedded_options(request.export_options, source.export_options, format),
                              format);
}

}  // namespace

int run_export(const CommandRequest& request) {
  Model model = load_requested_model(request);
  const ExportOptions options = get_export_options(request, model.source);
  // Fails early, because opening a device is slow.
  if (!model.has_unresolved_generations) require_exportable(model, options, request.output_path);
  CommandContext context(request, std::move(model));
  const std::vector<std::string> notes =
      export_model(context.device, context.model, options, request.output_path, context.on_progress);
  context.progress_bar.clear();
  print_notes(context.model.source.name, notes);
  return 0;
}

}  // namespace frond

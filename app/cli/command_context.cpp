#include "app/cli/command_context.hpp"

#include <unistd.h>

#include <cstdlib>
#include <string_view>
#include <utility>
#include <vector>

#include "app/cli/commands.hpp"
#include "app/common/driver_environment.hpp"
#include "app/common/error_reporting.hpp"
#include "frond/scene.hpp"

namespace frond {
namespace {

bool can_show_progress(const CommandRequest& request) {
  const char* terminal_type = std::getenv("TERM");
  if (isatty(STDERR_FILENO) == 0 || (terminal_type != nullptr && std::string_view(terminal_type) == "dumb"))
    return false;
  const bool streams_to_stdout = request.handler == run_derive || request.output_path == "-";
  return !streams_to_stdout || isatty(STDOUT_FILENO) == 0;
}

DeviceInfo select_device(const std::string& selector) {
  const std::vector<DeviceInfo> devices = list_devices();
  print_notes("frond", describe_skipped_devices(devices, selector));
  return choose_device(devices, selector);
}

Device make_requested_device(const CommandRequest& request) {
  // A short word needs no device, but a mistyped --device should not pass unnoticed.
  if (request.handler != run_derive || !request.device_selector.empty())
    return Device(select_requested_device(request));
  apply_driver_environment();
  return Device([] { return select_device(""); });
}

}  // namespace

DeviceInfo select_requested_device(const CommandRequest& request) {
  apply_driver_environment();
  return select_device(request.device_selector);
}

Model load_requested_model(const CommandRequest& request) {
  return read_model(load_source(request.grammars.front()), request.overrides);
}

CommandContext::CommandContext(const CommandRequest& request, Model loaded_model)
    : model(std::move(loaded_model)), device(make_requested_device(request)) {
  device.set_pass_placement(request.pass_placement);
  if (can_show_progress(request)) on_progress = [this](const Progress& update) { progress_bar.show(update); };
  model = resolve_generations(device, std::move(model), on_progress);
  progress_bar.clear();
  print_notes(model);
}

}  // namespace frond

#pragma once

#include "app/cli/command_request.hpp"
#include "app/cli/progress_bar.hpp"
#include "frond/device.hpp"

namespace frond {

// Prints a note for each higher-ranked device that is skipped as unusable.
DeviceInfo select_requested_device(const CommandRequest& request);
Model load_requested_model(const CommandRequest& request);

// The request's model, with its generation count resolved, and its device. Prints the model's notes, and on a
// terminal shows the progress of long operations.
struct CommandContext {
  explicit CommandContext(const CommandRequest& request)
      : CommandContext(request, load_requested_model(request)) {}
  CommandContext(const CommandRequest& request, Model loaded_model);

  Model model;
  ProgressBar progress_bar;
  ProgressCallback on_progress;  // empty unless the progress bar is shown
  Device device;
};

}  // namespace frond

#pragma once

#include "app/cli/command_request.hpp"

namespace frond {

// Each returns the exit status, or throws with a message for the user.
int run_export(const CommandRequest& request);
int run_derive(const CommandRequest& request);
int run_stats(const CommandRequest& request);
int run_check(const CommandRequest& request);
int run_convert(const CommandRequest& request);
int run_explain(const CommandRequest& request);
int run_devices(const CommandRequest& request);

}  // namespace frond

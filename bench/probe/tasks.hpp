#pragma once

#include <nlohmann/json.hpp>

#include "frond/device.hpp"

namespace frond::probe {

using Json = nlohmann::json;

// Runs the request's "task" on the grammar in its "text", and returns the measurements.
Json run_task(const Device& device, const Json& request);

}  // namespace frond::probe

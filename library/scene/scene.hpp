#pragma once

#include <functional>

#include "frond/scene.hpp"
#include "kernels/scene/scene_builder.hpp"

namespace frond {

// Runs `action` on the model's grammar, and converts the faults that the device finds in it to a SourceError.
void run_with_source_errors(const Model& model, const std::function<void()>& action);

// Requires a resolved generation count.
GeometryOptions get_geometry_options(const Model& model);

}  // namespace frond

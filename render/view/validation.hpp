#pragma once

// Range checks for the arguments of the public API. Each throws ArgumentError.

#include <string_view>

#include "frond/scene.hpp"

namespace frond {

void require_valid_size(ImageSize size);
void require_valid_view(const View& view);
void require_valid_orbit(Orbit orbit);
void require_valid_settings(const RenderSettings& settings);
void require_valid_scene(const Scene& scene);

// Throws unless `value` is from `min_value` to `max_value`, inclusive. NaN is in no range.
void require_in_range(std::string_view name, double value, double min_value, double max_value);
void require_finite_argument(std::string_view name, double value);

}  // namespace frond

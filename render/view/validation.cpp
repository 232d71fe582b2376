#include "render/view/validation.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

namespace frond {

void require_in_range(std::string_view name, double value, double min_value, double max_value) {
  if (value >= min_value && value <= max_value) return;
  throw ArgumentError(fmt::format("{} is {}; it must be from {} to {}", name, value, min_value, max_value));
}

void require_finite_argument(std::string_view name, double value) {
  if (!std::isfinite(value)) throw ArgumentError(fmt::format("{} is {}; it must be finite", name, value));
}

void require_valid_size(ImageSize size) {
  require_in_range("the image width", size.width, 1, max_image_side);
  require_in_range("the image height", size.height, 1, max_image_side);
}

void require_valid_view(const View& view) {
  require_in_range("the view width", view.width, min_view_width, max_view_width);
  const Point centre = view.centre + view.centre_low;
  for (const double coordinate : {centre.x, centre.y})
    require_in_range("a coordinate of the view centre", coordinate, -max_view_width, max_view_width);
}

void require_valid_orbit(Orbit orbit) {
  require_finite_argument("the azimuth", orbit.azimuth);
  require_in_range("the elevation", orbit.elevation, -90, 90);
}

void require_valid_settings(const RenderSettings& settings) {
  constexpr double max_finite = std::numeric_limits<double>::max();
  require_in_range("line_width", settings.line_width, 0, max_finite);
  require_in_range("width_unit", settings.width_unit.value_or(0), 0, max_finite);
  require_in_range("max_width_fraction", settings.max_width_fraction.value_or(0), 0, max_finite);
  require_in_range("samples_per_axis", settings.samples_per_axis, 1, 4);
  require_valid_orbit(settings.orbit);
  if (settings.view) require_valid_view(*settings.view);
}

void require_valid_scene(const Scene& scene) {
  if (!scene.geometry) throw ArgumentError("the scene has no geometry; use the result of draw_figure");
}

}  // namespace frond

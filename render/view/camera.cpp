#include "frond/camera.hpp"

#include <algorithm>
#include <cmath>

#include "render/view/validation.hpp"

namespace frond {

Point Camera::to_pixel(Point point) const {
  return {size.width / 2.0 + (point.x - view.centre.x - view.centre_low.x) * get_pixels_per_unit(),
          size.height / 2.0 - (point.y - view.centre.y - view.centre_low.y) * get_pixels_per_unit()};
}

Point Camera::to_world(Point pixel) const {
  return {view.centre.x + (pixel.x - size.width / 2.0) / get_pixels_per_unit(),
          view.centre.y - (pixel.y - size.height / 2.0) / get_pixels_per_unit()};
}

bool Camera::intersects_bounds(const Bounds& bounds) const {
  // The rounding error of `bounds` can be many pixels at a high zoom.
  const double rounding_margin = 1e-6 * std::hypot(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
  return contains_bounds({{bounds.max.x + rounding_margin, bounds.max.y + rounding_margin},
                          {bounds.min.x - rounding_margin, bounds.min.y - rounding_margin}});
}

bool Camera::contains_bounds(const Bounds& bounds) const {
  const Point bottom_left = to_pixel(bounds.min);
  const Point top_right = to_pixel(bounds.max);
  return bottom_left.x >= 0 && top_right.y >= 0 && top_right.x <= size.width && bottom_left.y <= size.height;
}

void Camera::pan_by_pixels(Point pixel_offset) {
  view.translate_centre({-pixel_offset.x / get_pixels_per_unit(), pixel_offset.y / get_pixels_per_unit()});
}

void Camera::zoom_about_pixel(Point pixel, double factor) {
  const Point offset{pixel.x - size.width / 2.0, pixel.y - size.height / 2.0};
  pan_by_pixels({-offset.x, -offset.y});
  view.width = std::clamp(view.width / factor, min_view_width, max_view_width);
  pan_by_pixels(offset);
}

Camera fit_camera(const Bounds& bounds, ImageSize size) {
  require_valid_size(size);
  const double margin = 0.04 * std::min(size.width, size.height);
  const double units_per_pixel = std::max((bounds.max.x - bounds.min.x) / (size.width - 2 * margin),
                                          (bounds.max.y - bounds.min.y) / (size.height - 2 * margin));
  const Point centre = bounds.get_centre();
  return {size, {{centre.x, centre.y}, units_per_pixel > 0 ? units_per_pixel * size.width : 1}};
}

ImageSize compute_default_image_size(const Bounds& bounds) {
  constexpr double default_long_side = 1200;
  const double width = bounds.max.x - bounds.min.x;
  const double height = bounds.max.y - bounds.min.y;
  const double max_extent = std::max(width, height);
  const auto compute_side = [&](double extent) {
    const double fraction = max_extent > 0 ? std::max(extent / max_extent, 0.25) : 1;
    return static_cast<std::uint32_t>(std::lround(default_long_side * fraction));
  };
  return {compute_side(width), compute_side(height)};
}

}  // namespace frond

#pragma once

#include <algorithm>
#include <cmath>
#include <compare>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "render/mesh/polygon.hpp"
#include "render/view/page_layout.hpp"
#include "render/view/render_parameters.hpp"

namespace frond {

struct GridPoint {
  std::int32_t x = 0;
  std::int32_t y = 0;

  auto operator<=>(const GridPoint&) const = default;
};

inline double compute_squared_distance(GridPoint first, GridPoint second) {
  const double delta_x = first.x - second.x;
  const double delta_y = first.y - second.y;
  return delta_x * delta_x + delta_y * delta_y;
}

// Twice the signed area of the triangle a, b, c.
inline std::int64_t compute_doubled_area(GridPoint a, GridPoint b, GridPoint c) {
  return std::int64_t{b.x - a.x} * (c.y - a.y) - std::int64_t{b.y - a.y} * (c.x - a.x);
}

// The SVG coordinate system: integers, which are short and sum exactly. The origin is the top left corner, y
// points downwards, and z has the same scale.
class SvgGrid {
 public:
  SvgGrid(const RenderParameters& parameters, const std::optional<PageLayout>& page);

  [[nodiscard]] Vector get_size() const { return size_; }
  // The size of the image including margins, and the offset of the image within that.
  [[nodiscard]] Vector get_page_size() const { return page_size_; }
  [[nodiscard]] GridPoint get_inset() const { return round_point(glm::floor((page_size_ - size_) / 2.0)); }
  [[nodiscard]] double get_scale() const { return scale_; }
  [[nodiscard]] double get_units_per_pixel() const { return units_per_pixel_; }
  // Rounds `width` to a multiple of about 1/8 pixel, so that more strokes share a path.
  [[nodiscard]] double quantise_width(double width) const {
    return static_cast<double>(std::max(std::lrint(width / width_step_), 1L)) * width_step_;
  }

  // Converts from turtle units. The functions below take grid units.
  [[nodiscard]] Vector to_grid(Vector point) const {
    return {(point.x - origin_.x) * scale_, (origin_.y - point.y) * scale_, point.z * scale_};
  }
  [[nodiscard]] Polygon to_grid(Polygon polygon) const {
    for (Vector& vertex : polygon) vertex = to_grid(vertex);
    return polygon;
  }

  // Clips `line` to the image expanded by `margin`, but never beyond the page. Returns false if nothing
  // remains.
  bool clip_line(Line& line, double margin) const {
    margin = std::min(margin, max_margin_);
    return clip_line<0>(line, margin) && clip_line<1>(line, margin);
  }

  // Reduces a `radius` much larger than the image, and moves `line` so that the stroke's nearest edge is
  // unchanged.
  void limit_radius(Line& line, double& radius) const;

  // Returns the visible part of `polygon`: none, one, or several strips if it has too many vertices for one
  // attribute.
  [[nodiscard]] std::vector<Polygon> clip_polygon(Polygon polygon) const;

  static GridPoint round_point(Vector point) {
    return {static_cast<std::int32_t>(std::lrint(point.x)), static_cast<std::int32_t>(std::lrint(point.y))};
  }

 private:
  template <int axis>
  bool clip_line(Line& line, double margin) const {
    const double low = -margin;
    const double high = size_[axis] + margin;
    const double min_coordinate = std::min(line.from[axis], line.to[axis]);
    const double max_coordinate = std::max(line.from[axis], line.to[axis]);
    if (min_coordinate >= low && max_coordinate <= high) return true;
    if (max_coordinate < low || min_coordinate > high) return false;
    const Vector slope = (line.to - line.from) / (line.to[axis] - line.from[axis]);
    for (Vector* end : {&line.from, &line.to}) {
      const double clamped = std::clamp((*end)[axis], low, high);
      *end += (clamped - (*end)[axis]) * slope;
      (*end)[axis] = clamped;
    }
    return true;
  }

  void add_strips(Polygon polygon, double top, double bottom, std::vector<Polygon>& strips) const;

  Point origin_;
  double scale_;
  double units_per_pixel_;
  double width_step_;
  Vector size_{};
  Vector page_size_{};
  double max_margin_ = std::numeric_limits<double>::infinity();
};

}  // namespace frond

#include "tests/reference/geometry_stats.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "tests/reference/vector_math.hpp"

namespace frond::reference {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

void extend_bounds_to_point(Bounds& bounds, Point point) {
  bounds.min = {std::min(bounds.min.x, point.x), std::min(bounds.min.y, point.y),
                std::min(bounds.min.z, point.z)};
  bounds.max = {std::max(bounds.max.x, point.x), std::max(bounds.max.y, point.y),
                std::max(bounds.max.z, point.z)};
}

// Returns the half-extent along each axis of a disc or sphere of radius 1.
Point compute_unit_half_extent(const Primitive& primitive, bool is_3d) {
  if (primitive.shape != PrimitiveShape::disc) return {1, 1, 1};
  const auto [x, y, z] = is_3d ? primitive.step : Point{0, 0, 1};
  return {std::hypot(y, z), std::hypot(z, x), std::hypot(x, y)};
}

}  // namespace

GeometryStats compute_stats(const Geometry& geometry) {
  if (geometry.primitives.empty()) return {};
  GeometryStats stats{.bounds = {{infinity, infinity, infinity}, {-infinity, -infinity, -infinity}},
                      .primitive_count = static_cast<double>(geometry.primitives.size()),
                      .min_width = infinity};
  for (const Point vertex : geometry.vertices) extend_bounds_to_point(stats.bounds, vertex);
  for (const Primitive& primitive : geometry.primitives) {
    if (!primitive.rgb)
      stats.max_palette_index = std::max<double>(stats.max_palette_index, primitive.palette_index);
    if (primitive.shape == PrimitiveShape::polygon) continue;
    const Point half_extent = (primitive.size_is_absolute ? primitive.size / 2 : 0) *
                              compute_unit_half_extent(primitive, geometry.is_3d);
    extend_bounds_to_point(stats.bounds, primitive.start - half_extent);
    extend_bounds_to_point(stats.bounds, primitive.start + half_extent);
    if (primitive.shape == PrimitiveShape::line) {
      extend_bounds_to_point(stats.bounds, primitive.start + primitive.step);
      ++stats.lines;
      stats.total_length += norm(primitive.step);
    }
    if (!primitive.size_is_absolute) {
      stats.min_width = std::min(stats.min_width, primitive.size);
      stats.max_width = std::max(stats.max_width, primitive.size);
    }
  }
  stats.min_width = std::min(stats.min_width, stats.max_width);
  return stats;
}

double get_max_extent(const Bounds& bounds) {
  const Point size = bounds.max - bounds.min;
  return std::max({size.x, size.y, size.z});
}

}  // namespace frond::reference

#pragma once

#include <cstddef>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "kernels/geometry/primitive_buffers.hpp"

namespace frond {

using Vector = glm::dvec3;

inline Vector to_vector(Point point) { return {point.x, point.y, point.z}; }
inline Point to_point(Vector vector) { return {vector.x, vector.y, vector.z}; }

// Returns the normal of the anticlockwise triangle a, b, c, with a length of twice its area.
inline Vector compute_area_vector(Vector a, Vector b, Vector c) { return glm::cross(b - a, c - a); }

struct Line {
  Vector from{};
  Vector to{};
};

// The vertices of a polygon, in order.
using Polygon = std::vector<Vector>;

// Removes adjacent duplicates from `vertices`.
Polygon make_polygon(std::span<const Vertex> vertices);

// The vertices run anticlockwise about the unit vector `normal`.
Polygon make_regular_polygon(Vector centre, Vector normal, double radius, std::size_t side_count);

// Returns a unit vector, or zero if all vertices are collinear.
Vector compute_normal(const Polygon& polygon);

}  // namespace frond

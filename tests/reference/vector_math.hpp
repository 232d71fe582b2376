#pragma once

#include <cmath>

#include "kernels/geometry/primitive_buffers.hpp"

namespace frond::reference {

inline Point operator*(double factor, Point point) {
  return {factor * point.x, factor * point.y, factor * point.z};
}

inline double dot(Point lhs, Point rhs) { return lhs.x * rhs.x + lhs.y * rhs.y + lhs.z * rhs.z; }
inline double norm(Point point) { return std::sqrt(dot(point, point)); }
inline double compute_point_distance(Point lhs, Point rhs) { return norm(lhs - rhs); }

inline Point cross(Point lhs, Point rhs) {
  return {lhs.y * rhs.z - lhs.z * rhs.y, lhs.z * rhs.x - lhs.x * rhs.z, lhs.x * rhs.y - lhs.y * rhs.x};
}

}  // namespace frond::reference

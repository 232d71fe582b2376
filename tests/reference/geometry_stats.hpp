#pragma once

#include "kernels/geometry/primitive_buffers.hpp"
#include "tests/reference/turtle.hpp"

namespace frond::reference {

GeometryStats compute_stats(const Geometry& geometry);

// Returns the length of the longest side of `bounds`.
double get_max_extent(const Bounds& bounds);

}  // namespace frond::reference

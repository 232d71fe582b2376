#pragma once

#include <array>
#include <vector>

#include "render/mesh/polygon.hpp"

namespace frond {

using Triangle = std::array<Vector, 3>;

// Triangulates the even-odd fill of `polygon`, projected along its normal. Each triangle runs anticlockwise
// about that normal. The polygon may be concave, self-touching, self-intersecting or non-planar. Throws
// TooLargeError if it has over about a million self-intersections.
std::vector<Triangle> triangulate(const Polygon& polygon);

}  // namespace frond

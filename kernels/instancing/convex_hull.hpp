#pragma once

#include <cstddef>
#include <vector>

#include "kernels/instancing/complex.hpp"

namespace frond {

// A convex polygon. The enclosed points may lie up to `max_error` outside it.
struct ConvexHull {
  std::vector<ComplexDouble> vertices;
  double max_error = 0;
};

// Exact, unless the hull has more than 256 vertices. Returns one NaN vertex if the squared length of a point
// is not finite.
ConvexHull compute_convex_hull(std::vector<ComplexDouble> points);

}  // namespace frond

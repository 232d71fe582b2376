#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "render/export/svg_grid.hpp"

namespace frond {

// The median node of a range splits the rest of the range.
struct KdNode {
  GridPoint point;
  std::size_t index = 0;
  std::size_t remaining_count = 0;
  bool is_removed = false;
  bool splits_on_x = false;
};

// A k-d tree that supports removing the nearest point. nanoflann searches emptied subtrees, so it is as fast
// only with periodic rebuilds, which need about as much code as this. Boost's R-tree takes twice as long.
class KdTree {
 public:
  explicit KdTree(std::span<const GridPoint> points);

  // Removes the point nearest to `target`, if it is closer than `max_distance`, and returns its index.
  std::optional<std::size_t> pop_nearest(GridPoint target,
                                         double max_distance = std::numeric_limits<double>::infinity());

 private:
  std::vector<KdNode> nodes_;
};

}  // namespace frond

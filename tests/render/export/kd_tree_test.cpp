#include "render/export/plotter/kd_tree.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace frond {
namespace {

TEST(KdTreeTest, ReturnsNearestRemainingPoint) {
  std::mt19937 rng(1);
  const auto generate_point = [&] {
    return GridPoint{static_cast<int>(rng() % 40), static_cast<int>(rng() % 40)};
  };
  std::vector<GridPoint> points(500);
  std::ranges::generate(points, generate_point);
  KdTree tree(points);
  for (std::vector<GridPoint> remaining = points; !remaining.empty();) {
    const GridPoint query = generate_point();
    const auto get_squared_distance = [&](GridPoint point) { return compute_squared_distance(point, query); };
    const GridPoint nearest = points[tree.pop_nearest(query).value()];
    ASSERT_EQ(get_squared_distance(nearest),
              get_squared_distance(std::ranges::min(remaining, {}, get_squared_distance)));
    const auto entry = std::ranges::find(remaining, nearest);
    ASSERT_NE(entry, remaining.end());
    remaining.erase(entry);
  }
  EXPECT_EQ(tree.pop_nearest({}), std::nullopt);
}

}  // namespace
}  // namespace frond

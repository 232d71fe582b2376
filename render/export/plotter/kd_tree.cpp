#include "render/export/plotter/kd_tree.hpp"

#include <algorithm>
#include <cstdint>

namespace frond {
namespace {

struct NearestQuery {
  GridPoint target;
  double min_squared_distance = 0;
  const KdNode* nearest = nullptr;
};

void build_subtree(std::span<KdNode> range) {
  if (range.empty()) return;
  const auto compute_extent = [&](std::int32_t GridPoint::*axis) {
    const auto [min_node, max_node] =
        std::ranges::minmax_element(range, {}, [&](const KdNode& node) { return node.point.*axis; });
    return max_node->point.*axis - min_node->point.*axis;
  };
  const bool splits_on_x = compute_extent(&GridPoint::x) > compute_extent(&GridPoint::y);
  const std::size_t median = range.size() / 2;
  std::ranges::nth_element(range, range.begin() + static_cast<std::ptrdiff_t>(median), {},
                           [&](const KdNode& node) { return splits_on_x ? node.point.x : node.point.y; });
  range[median].splits_on_x = splits_on_x;
  range[median].remaining_count = range.size();
  build_subtree(range.first(median));
  build_subtree(range.subspan(median + 1));
}

void search_subtree(std::span<const KdNode> range, NearestQuery& query) {
  const std::size_t median = range.size() / 2;
  if (range.empty() || range[median].remaining_count == 0) return;
  const KdNode& node = range[median];
  if (const double squared_distance = compute_squared_distance(node.point, query.target);
      !node.is_removed && squared_distance < query.min_squared_distance)
    query = {query.target, squared_distance, &node};
  const double plane_distance =
      node.splits_on_x ? query.target.x - node.point.x : query.target.y - node.point.y;
  search_subtree(plane_distance < 0 ? range.first(median) : range.subspan(median + 1), query);
  if (plane_distance * plane_distance < query.min_squared_distance)
    search_subtree(plane_distance < 0 ? range.subspan(median + 1) : range.first(median), query);
}

}  // namespace

KdTree::KdTree(std::span<const GridPoint> points) {
  nodes_.reserve(points.size());
  for (const GridPoint point : points) nodes_.push_back({.point = point, .index = nodes_.size()});
  build_subtree(nodes_);
}

std::optional<std::size_t> KdTree::pop_nearest(GridPoint target, double max_distance) {
  NearestQuery query{target, max_distance * max_distance};
  search_subtree(nodes_, query);
  if (query.nearest == nullptr) return std::nullopt;
  for (std::span<KdNode> range = nodes_;;) {
    const std::size_t median = range.size() / 2;
    KdNode& node = range[median];
    --node.remaining_count;
    if (&node == query.nearest) {
      node.is_removed = true;
      return node.index;
    }
    range = query.nearest < &node ? range.first(median) : range.subspan(median + 1);
  }
}

}  // namespace frond

#include "render/export/plotter/overlaps.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <iterator>
#include <map>
#include <numbers>

namespace frond {
namespace {

constexpr double angle_tolerance = 1e-4;

struct KeyedEdge {
  double key = 0;
  std::size_t edge_index = 0;

  auto operator<=>(const KeyedEdge&) const = default;
};

// Sorts `items`, and calls `on_group` with each group of keys at most `tolerance` apart.
template <class Callback>
void for_each_group(std::span<KeyedEdge> items, double tolerance, const Callback& on_group) {
  std::sort(items.begin(), items.end());
  while (!items.empty()) {
    // Without a limit on its key range, one group could span all edges of dense geometry.
    std::size_t size = 1;
    while (size < items.size() && items[size].key - items[size - 1].key <= tolerance &&
           items[size].key - items.front().key <= 3 * tolerance)
      ++size;
    on_group(items.first(size));
    items = items.subspan(size);
  }
}

// Returns an angle modulo pi, so that opposite directions are equal. It wraps at an uncommon angle.
double compute_line_angle(const PlotterEdge& edge) {
  constexpr double wrap_angle_offset = 0.0123456;
  return std::fmod(
      std::atan2(double{edge.direction.y}, double{edge.direction.x}) + std::numbers::pi + wrap_angle_offset,
      std::numbers::pi);
}

// The covered intervals of one line: maps each start to its end.
using IntervalMap = std::map<double, double>;

// Inserts [`start`, `end`], and calls `on_new_interval` with each part that was not yet covered.
template <class Callback>
void insert_interval(IntervalMap& covered, double start, double end, double tolerance,
                     const Callback& on_new_interval) {
  // Slivers are dropped, but never over half an interval, or a sequence of short intervals would vanish.
  const double min_length = std::min(tolerance, (end - start) / 2);
  auto next = covered.upper_bound(start);
  if (next != covered.begin() && std::prev(next)->second >= start) --next;
  double covered_end = start;
  for (; next != covered.end() && next->first <= end; next = covered.erase(next)) {
    if (next->first - covered_end > min_length) on_new_interval(covered_end, next->first);
    start = std::min(start, next->first);
    covered_end = std::max(covered_end, next->second);
  }
  if (end - covered_end > min_length) on_new_interval(covered_end, end);
  covered.emplace_hint(next, start, std::max(end, covered_end));
}

void append_uncovered_edges(std::span<const PlotterEdge> edges, std::span<KeyedEdge> collinear,
                            glm::dvec2 direction, double tolerance, std::vector<PlotterEdge>& unique_edges) {
  std::ranges::sort(collinear, std::greater(), &KeyedEdge::edge_index);
  IntervalMap covered;
  for (const KeyedEdge& item : collinear) {
    const PlotterEdge& edge = edges[item.edge_index];
    const double from = glm::dot(edge.from, direction);
    const double to = glm::dot(edge.to, direction);
    const auto get_point_at = [&](double position) {
      return glm::mix(edge.from, edge.to, (position - from) / (to - from));
    };
    insert_interval(
        covered, std::min(from, to), std::max(from, to), tolerance, [&](double start, double end) {
          unique_edges.push_back({get_point_at(start), get_point_at(end), edge.direction, edge.colour});
        });
  }
}

}  // namespace

std::vector<PlotterEdge> remove_overlaps(std::span<const PlotterEdge> edges, double tolerance) {
  std::vector<KeyedEdge> items(edges.size());
  for (std::size_t edge_index = 0; edge_index < edges.size(); ++edge_index)
    items[edge_index] = {compute_line_angle(edges[edge_index]), edge_index};
  std::vector<PlotterEdge> unique_edges;
  unique_edges.reserve(edges.size());
  for_each_group(items, angle_tolerance, [&](std::span<KeyedEdge> parallel) {
    const auto get_length = [&](const KeyedEdge& item) {
      return glm::distance(edges[item.edge_index].from, edges[item.edge_index].to);
    };
    const glm::dvec2 direction = edges[std::ranges::max(parallel, {}, get_length).edge_index].direction;
    for (KeyedEdge& item : parallel)
      item.key = glm::dot((edges[item.edge_index].from + edges[item.edge_index].to) / 2.0,
                          {-direction.y, direction.x});
    for_each_group(parallel, tolerance, [&](std::span<KeyedEdge> collinear) {
      append_uncovered_edges(edges, collinear, direction, tolerance, unique_edges);
    });
  });
  return unique_edges;
}

}  // namespace frond

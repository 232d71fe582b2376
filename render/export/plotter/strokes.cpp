#include "render/export/plotter/strokes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "render/export/plotter/kd_tree.hpp"

namespace frond {
namespace {

using GraphEdge = std::pair<std::size_t, std::size_t>;

struct StrokeGraph {
  std::vector<GridPoint> nodes;
  std::vector<GraphEdge> edges;
};

// Merges end points within `merge_distance` into one node. Each pair in `endpoints` is an edge.
StrokeGraph build_stroke_graph(std::span<const GridPoint> endpoints, double merge_distance) {
  std::vector<std::pair<std::uint64_t, std::size_t>> sorted(endpoints.size());
  for (std::size_t endpoint = 0; endpoint < endpoints.size(); ++endpoint)
    sorted[endpoint] = {std::bit_cast<std::uint64_t>(endpoints[endpoint]), endpoint};
  std::sort(sorted.begin(), sorted.end());
  StrokeGraph graph;
  std::vector<std::size_t> point_indices(endpoints.size());
  for (const auto& [key, endpoint] : sorted) {
    if (graph.nodes.empty() || graph.nodes.back() != endpoints[endpoint])
      graph.nodes.push_back(endpoints[endpoint]);
    point_indices[endpoint] = graph.nodes.size() - 1;
  }

  KdTree tree(graph.nodes);
  const std::size_t unassigned = graph.nodes.size();
  std::vector<std::size_t> node_indices(graph.nodes.size(), unassigned);
  for (std::size_t point = 0; point < graph.nodes.size(); ++point) {
    if (node_indices[point] != unassigned) continue;
    while (const auto neighbour = tree.pop_nearest(graph.nodes[point], merge_distance))
      node_indices[*neighbour] = point;
  }

  for (std::size_t endpoint = 0; endpoint < endpoints.size(); endpoint += 2) {
    const GraphEdge graph_edge =
        std::minmax(node_indices[point_indices[endpoint]], node_indices[point_indices[endpoint + 1]]);
    if (graph_edge.first != graph_edge.second) graph.edges.push_back(graph_edge);
  }
  std::sort(graph.edges.begin(), graph.edges.end());
  graph.edges.erase(std::unique(graph.edges.begin(), graph.edges.end()), graph.edges.end());
  return graph;
}

// Hierholzer's algorithm. A virtual node, which represents a pen lift, is connected to each node of odd
// degree, so that one circuit covers a whole connected component.
class EulerCircuitFinder {
 public:
  explicit EulerCircuitFinder(StrokeGraph graph)
      : graph_(std::move(graph)), adjacency_starts_(get_virtual_node() + 2) {
    for (const auto& [first, second] : graph_.edges) {
      ++adjacency_starts_[first];
      ++adjacency_starts_[second];
    }
    for (std::size_t node = 0; node < get_virtual_node(); ++node) {
      if (adjacency_starts_[node] % 2 == 0) continue;
      graph_.edges.emplace_back(node, get_virtual_node());
      ++adjacency_starts_[node];
      ++adjacency_starts_[get_virtual_node()];
    }
    std::exclusive_scan(adjacency_starts_.begin(), adjacency_starts_.end(), adjacency_starts_.begin(),
                        std::size_t{0});
    adjacency_ends_ = adjacency_starts_;
    adjacent_edges_.resize(2 * graph_.edges.size());
    for (std::size_t edge_index = 0; edge_index < graph_.edges.size(); ++edge_index) {
      adjacent_edges_[adjacency_ends_[graph_.edges[edge_index].first]++] = edge_index;
      adjacent_edges_[adjacency_ends_[graph_.edges[edge_index].second]++] = edge_index;
    }
    is_visited_.resize(graph_.edges.size());
  }

  [[nodiscard]] std::size_t get_virtual_node() const { return graph_.nodes.size(); }

  void trace_circuit(std::size_t start, std::vector<Polyline>& strokes) {
    Polyline stroke;
    for (node_stack_.assign(1, start); !node_stack_.empty();) {
      const std::size_t node = node_stack_.back();
      if (const auto next = follow_unvisited_edge(node)) {
        node_stack_.push_back(*next);
        continue;
      }
      node_stack_.pop_back();
      if (node != get_virtual_node()) extend_stroke(stroke, graph_.nodes[node]);
      if ((node == get_virtual_node() || node_stack_.empty()) && stroke.size() > 1)
        strokes.push_back(std::exchange(stroke, {}));
    }
  }

 private:
  std::optional<std::size_t> follow_unvisited_edge(std::size_t node) {
    while (adjacency_starts_[node] < adjacency_ends_[node]) {
      const std::size_t edge_index = adjacent_edges_[adjacency_starts_[node]++];
      if (is_visited_[edge_index]) continue;
      is_visited_[edge_index] = true;
      const auto [first, second] = graph_.edges[edge_index];
      return first == node ? second : first;
    }
    return std::nullopt;
  }

  // Replaces the last point if `point` continues the last segment.
  static void extend_stroke(Polyline& stroke, GridPoint point) {
    if (stroke.size() >= 2) {
      const GridPoint start = stroke[stroke.size() - 2];
      const GridPoint end = stroke.back();
      // Collinear points are monotonic in lexicographic order if the direction does not reverse.
      if (compute_doubled_area(start, end, point) == 0 && (start < end) == (end < point)) stroke.pop_back();
    }
    stroke.push_back(point);
  }

  StrokeGraph graph_;
  std::vector<std::size_t> adjacency_starts_;  // by node, the first untried entry of `adjacent_edges_`
  std::vector<std::size_t> adjacency_ends_;
  std::vector<std::size_t> adjacent_edges_;
  std::vector<bool> is_visited_;
  std::vector<std::size_t> node_stack_;
};

bool is_closed_stroke(const Polyline& stroke) { return stroke.front() == stroke.back(); }

void set_start_point(Polyline& stroke, std::size_t point_index) {
  if (is_closed_stroke(stroke)) {
    stroke.pop_back();
    std::ranges::rotate(stroke, stroke.begin() + static_cast<std::ptrdiff_t>(point_index));
    stroke.push_back(stroke.front());
  } else if (point_index > 0) {
    std::ranges::reverse(stroke);
  }
}

struct TourEntry {
  std::size_t stroke_index = 0;
  GridPoint from;
  GridPoint to;
};

std::vector<TourEntry> build_greedy_tour(std::vector<Polyline>& strokes) {
  std::vector<std::pair<std::size_t, std::size_t>> starts;  // stroke index and point index
  std::vector<GridPoint> start_points;
  for (std::size_t index = 0; index < strokes.size(); ++index) {
    const Polyline& stroke = strokes[index];
    const std::size_t last = stroke.size() - 1;
    const bool is_closed = is_closed_stroke(stroke);
    // A few candidate start points for a closed stroke are almost as good as all.
    const std::size_t stride = is_closed ? last / 8 + 1 : last;
    for (std::size_t point_index = 0; point_index < last + (is_closed ? 0 : 1); point_index += stride) {
      starts.emplace_back(index, point_index);
      start_points.push_back(stroke[point_index]);
    }
  }
  KdTree tree(start_points);
  std::vector<bool> is_drawn(strokes.size());
  std::vector<TourEntry> tour;
  for (GridPoint pen_position; tour.size() < strokes.size();) {
    const auto [index, point_index] = starts[tree.pop_nearest(pen_position).value()];
    if (is_drawn[index]) continue;
    is_drawn[index] = true;
    set_start_point(strokes[index], point_index);
    pen_position = strokes[index].back();
    tour.push_back({index, strokes[index].front(), pen_position});
  }
  return tour;
}

double compute_grid_distance(GridPoint first, GridPoint second) {
  return std::sqrt(compute_squared_distance(first, second));
}

// 2-opt: reverses a subtour wherever that shortens the tour. Returns whether it reversed any.
bool run_two_opt_pass(std::span<TourEntry> tour, std::size_t max_reversal_length) {
  bool is_improved = false;
  for (std::size_t first = 1; first + 1 < tour.size(); ++first) {
    const GridPoint before = tour[first - 1].to;
    double gap = compute_grid_distance(before, tour[first].from);
    for (std::size_t last = first; last + 1 < tour.size() && last < first + max_reversal_length; ++last) {
      const GridPoint after = tour[last + 1].from;
      const double saving = gap + compute_grid_distance(tour[last].to, after) -
                            compute_grid_distance(before, tour[last].to) -
                            compute_grid_distance(tour[first].from, after);
      if (saving < 1) continue;
      const std::span<TourEntry> subtour = tour.subspan(first, last - first + 1);
      std::ranges::reverse(subtour);
      for (TourEntry& entry : subtour) std::swap(entry.from, entry.to);
      gap = compute_grid_distance(before, tour[first].from);
      is_improved = true;
    }
  }
  return is_improved;
}

}  // namespace

std::vector<Polyline> build_strokes(std::span<const PlotterEdge> edges, Colour colour, double tolerance) {
  std::vector<GridPoint> endpoints;
  for (const PlotterEdge& edge : edges) {
    if (edge.colour != colour) continue;
    endpoints.push_back(SvgGrid::round_point({edge.from, 0}));
    endpoints.push_back(SvgGrid::round_point({edge.to, 0}));
  }
  // Rounding can separate two end points by one unit along each axis.
  EulerCircuitFinder circuit_finder(build_stroke_graph(endpoints, tolerance + 1.5));
  std::vector<Polyline> strokes;
  circuit_finder.trace_circuit(circuit_finder.get_virtual_node(), strokes);
  for (std::size_t node = 0; node < circuit_finder.get_virtual_node(); ++node)
    circuit_finder.trace_circuit(node, strokes);
  return strokes;
}

std::vector<Polyline> order_strokes(std::vector<Polyline> strokes) {
  std::vector<TourEntry> tour = build_greedy_tour(strokes);
  constexpr std::size_t trials_per_pass = 5'000'000;
  constexpr int max_passes = 4;
  const std::size_t max_reversal_length = std::max<std::size_t>(trials_per_pass / (tour.size() + 1), 8);
  for (int pass = 0; pass < max_passes && run_two_opt_pass(tour, max_reversal_length); ++pass) {
  }
  std::vector<Polyline> ordered;
  for (const TourEntry& entry : tour) {
    Polyline& stroke = ordered.emplace_back(std::move(strokes[entry.stroke_index]));
    if (stroke.front() != entry.from) std::ranges::reverse(stroke);
  }
  return ordered;
}

}  // namespace frond

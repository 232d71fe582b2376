// A convex polygon becomes a triangle fan. Any other is decomposed into trapezoids by a bottom-to-top sweep,
// which unlike ear clipping also handles self-intersections.
#include "render/mesh/triangulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <glm/vec2.hpp>
#include <optional>
#include <queue>
#include <utility>

#include "frond/errors.hpp"
#include "language/source/number_format.hpp"

namespace frond {
namespace {

// Each crossing produces a few triangles, and n edges can have n² / 2 crossings.
constexpr std::uint64_t max_crossings = 1'000'000;
// Rounding makes edges cross where they should only touch.
constexpr std::uint64_t crossings_per_vertex = 2;

// The polygon's plane. Its basis follows the world axes where possible, so that vertices of equal height stay
// exactly equal.
struct ProjectionPlane {
  explicit ProjectionPlane(Vector unit_normal)
      : normal(unit_normal),
        right(make_regular_polygon({}, normal, 1, 1).front()),
        up(glm::cross(normal, right)) {}

  [[nodiscard]] glm::dvec2 project_point(Vector point) const {
    return {glm::dot(point, right), glm::dot(point, up)};
  }

  // Positive if the path a, b, c turns left.
  [[nodiscard]] double compute_orientation(Vector a, Vector b, Vector c) const {
    return glm::dot(glm::cross(b - a, c - b), normal);
  }

  void add_nondegenerate_triangle(const Triangle& triangle, std::vector<Triangle>& triangles) const {
    if (compute_orientation(triangle[0], triangle[1], triangle[2]) > 0) triangles.push_back(triangle);
  }

  Vector normal;
  Vector right;
  Vector up;
};

// Whether it turns only left, by one revolution in total: a pentagram turns by two.
bool is_convex(const Polygon& polygon, const ProjectionPlane& plane) {
  double total_angle = 0;
  for (std::size_t index = 0; index < polygon.size(); ++index) {
    const Vector a = polygon[index];
    const Vector b = polygon[(index + 1) % polygon.size()];
    const Vector c = polygon[(index + 2) % polygon.size()];
    const double angle = std::atan2(plane.compute_orientation(a, b, c),
                                    glm::dot(plane.project_point(b - a), plane.project_point(c - b)));
    if (angle < -1e-5) return false;
    total_angle += angle;
  }
  return total_angle < 7;
}

struct SweepEdge {
  Line line;  // from the lower end to the upper end
  glm::dvec2 lower_end;
  glm::dvec2 upper_end;
  // The right edge of the open trapezoid whose left edge is this one, and the y at which it starts.
  const SweepEdge* paired_edge = nullptr;
  double trapezoid_bottom = 0;
  std::pair<double, double> x_range{};  // x at the bottom and the top of the current slab

  [[nodiscard]] double get_fraction_at(double y) const {
    return (y - lower_end.y) / (upper_end.y - lower_end.y);
  }
  [[nodiscard]] double get_x_at(double y) const {
    return glm::mix(lower_end.x, upper_end.x, get_fraction_at(y));
  }
  [[nodiscard]] Vector get_point_at(double y) const {
    return glm::mix(line.from, line.to, get_fraction_at(y));
  }
};

// The intersection of the active edges at `index` and `index + 1`.
struct EdgeCrossing {
  double y = 0;
  std::size_t index = 0;

  auto operator<=>(const EdgeCrossing&) const = default;
};

// Sweeps upwards in slabs between consecutive vertices. Within a slab, adjacent edges swap where they cross,
// lowest first. Each swap removes an inversion relative to the order at the top, so the loop terminates
// despite rounding.
class TrapezoidSweep {
 public:
  TrapezoidSweep(const Polygon& polygon, const ProjectionPlane& plane, std::vector<Triangle>& triangles)
      : plane_(plane),
        triangles_(triangles),
        remaining_crossings_(max_crossings + crossings_per_vertex * polygon.size()) {
    Vector previous = polygon.back();
    for (const Vector& vertex : polygon) {
      const glm::dvec2 from = plane.project_point(previous);
      const glm::dvec2 to = plane.project_point(vertex);
      if (from.y < to.y) edges_.push_back({{previous, vertex}, from, to});
      if (from.y > to.y) edges_.push_back({{vertex, previous}, to, from});
      tolerance_ = std::max(tolerance_, 1e-9 * glm::length(to));
      previous = vertex;
    }
    std::ranges::sort(edges_, {}, [](const SweepEdge& edge) { return edge.lower_end.y; });
  }

  void sweep_edges() {
    auto next_edge = edges_.begin();
    while (next_edge != edges_.end() || !active_edges_.empty()) {
      bottom_ = active_edges_.empty() ? next_edge->lower_end.y : top_;
      const auto old_count = std::ssize(active_edges_);
      for (; next_edge != edges_.end() && next_edge->lower_end.y <= bottom_; ++next_edge)
        active_edges_.push_back(&*next_edge);
      top_ = next_edge != edges_.end() ? next_edge->lower_end.y : active_edges_.front()->upper_end.y;
      for (const SweepEdge* edge : active_edges_) top_ = std::min(top_, edge->upper_end.y);
      for (SweepEdge* edge : active_edges_) edge->x_range = {edge->get_x_at(bottom_), edge->get_x_at(top_)};
      merge_new_edges(old_count);
      process_slab();

      const auto has_ended = [&](const SweepEdge* edge) { return edge->upper_end.y <= top_; };
      for (SweepEdge* edge : active_edges_) {
        if (has_ended(edge)) update_trapezoid(*edge, nullptr, top_);
      }
      std::erase_if(active_edges_, has_ended);
    }
  }

 private:
  // The old edges are sorted only to within `tolerance_`, which std::inplace_merge does not allow.
  void merge_new_edges(std::ptrdiff_t old_count) {
    std::vector<SweepEdge*> new_edges(active_edges_.begin() + old_count, active_edges_.end());
    std::ranges::sort(new_edges, {}, &SweepEdge::x_range);
    auto old_edge = active_edges_.rend() - old_count;
    for (auto output = active_edges_.rbegin(); !new_edges.empty(); ++output) {
      if (old_edge != active_edges_.rend() && (*old_edge)->x_range > new_edges.back()->x_range) {
        *output = *old_edge++;
      } else {
        *output = new_edges.back();
        new_edges.pop_back();
      }
    }
  }

  void process_slab() {
    for (std::size_t index = 0; index < active_edges_.size(); ++index) queue_crossing(index);
    // Order the edges that only touch at the bottom before emitting any trapezoid.
    while (!crossings_.empty() && crossings_.top().y <= bottom_ + tolerance_) process_next_crossing();
    for (std::size_t index = 0; index < active_edges_.size(); ++index) update_trapezoid_at(index, bottom_);
    for (double y = bottom_; !crossings_.empty();) {
      const EdgeCrossing next = crossings_.top();
      if (!process_next_crossing()) continue;
      if (next.y > y + tolerance_) y = next.y < top_ - tolerance_ ? next.y : top_;
      for (std::size_t index = std::max<std::size_t>(next.index, 1) - 1; index <= next.index + 1; ++index)
        update_trapezoid_at(index, y);
    }
  }

  [[nodiscard]] std::optional<EdgeCrossing> find_crossing(std::size_t index) const {
    if (index + 1 >= active_edges_.size()) return std::nullopt;
    const auto [left_bottom, left_top] = active_edges_[index]->x_range;
    const auto [right_bottom, right_top] = active_edges_[index + 1]->x_range;
    const double gap = std::max(right_bottom - left_bottom, 0.0);
    const double overlap = left_top - right_top;
    if (overlap <= tolerance_) return std::nullopt;
    return EdgeCrossing{glm::mix(bottom_, top_, gap / (gap + overlap)), index};
  }

  void queue_crossing(std::size_t index) {
    if (const auto crossing = find_crossing(index)) crossings_.push(*crossing);
  }

  // Pops the lowest crossing. Returns false if its edges are no longer adjacent.
  bool process_next_crossing() {
    const EdgeCrossing crossing = crossings_.top();
    crossings_.pop();
    if (find_crossing(crossing.index) != crossing) return false;
    if (remaining_crossings_-- == 0) {
      throw TooLargeError(
          fmt::format("a polygon crosses itself more than {} times, which is the limit for an OBJ\n"
                      "note: an SVG or PNG has no such limit",
                      format_count(max_crossings)));
    }
    std::swap(active_edges_[crossing.index], active_edges_[crossing.index + 1]);
    if (crossing.index > 0) queue_crossing(crossing.index - 1);
    queue_crossing(crossing.index + 1);
    return true;
  }

  void update_trapezoid_at(std::size_t index, double y) {
    const bool is_left_edge = index % 2 == 0 && index + 1 < active_edges_.size();
    update_trapezoid(*active_edges_[index], is_left_edge ? active_edges_[index + 1] : nullptr, y);
  }

  // A trapezoid stays open while its two edges are adjacent.
  void update_trapezoid(SweepEdge& left, const SweepEdge* right, double y) {
    if (left.paired_edge == right) return;
    if (const SweepEdge* old_edge = left.paired_edge) {
      plane_.add_nondegenerate_triangle(
          {left.get_point_at(left.trapezoid_bottom), old_edge->get_point_at(left.trapezoid_bottom),
           old_edge->get_point_at(y)},
          triangles_);
      plane_.add_nondegenerate_triangle(
          {left.get_point_at(left.trapezoid_bottom), old_edge->get_point_at(y), left.get_point_at(y)},
          triangles_);
    }
    left.paired_edge = right;
    left.trapezoid_bottom = y;
  }

  const ProjectionPlane& plane_;
  std::vector<Triangle>& triangles_;
  std::vector<SweepEdge> edges_;          // sorted by `lower_end.y`; none is horizontal
  std::vector<SweepEdge*> active_edges_;  // from left to right
  std::priority_queue<EdgeCrossing, std::vector<EdgeCrossing>, std::greater<>> crossings_;
  std::uint64_t remaining_crossings_;
  double bottom_ = 0;
  double top_ = 0;
  double tolerance_ = 0;
};

}  // namespace

std::vector<Triangle> triangulate(const Polygon& polygon) {
  std::vector<Triangle> triangles;
  const Vector normal = compute_normal(polygon);
  if (normal == Vector{}) return triangles;
  const ProjectionPlane plane(normal);
  if (is_convex(polygon, plane)) {
    for (std::size_t index = 2; index < polygon.size(); ++index) {
      plane.add_nondegenerate_triangle({polygon.front(), polygon[index - 1], polygon[index]}, triangles);
    }
  } else {
    TrapezoidSweep(polygon, plane, triangles).sweep_edges();
  }
  return triangles;
}

}  // namespace frond

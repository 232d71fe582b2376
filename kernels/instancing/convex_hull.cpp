#include "kernels/instancing/convex_hull.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace frond {
namespace {

constexpr std::size_t max_hull_vertices = 256;

double compute_cross_product(ComplexDouble first, ComplexDouble second) {
  return first.real() * second.imag() - first.imag() * second.real();
}

// Appends one half of Andrew's monotone chain to `vertices`, without its last point.
template <class Points>
void append_monotone_chain(const Points& points, std::vector<ComplexDouble>& vertices) {
  const std::size_t start = vertices.size();
  for (const ComplexDouble point : points) {
    while (vertices.size() >= start + 2 &&
           compute_cross_product(vertices.back() - vertices.end()[-2], point - vertices.back()) <= 0)
      vertices.pop_back();
    vertices.push_back(point);
  }
  vertices.pop_back();
}

}  // namespace

ConvexHull compute_convex_hull(std::vector<ComplexDouble> points) {
  const auto is_finite = [](ComplexDouble point) { return std::isfinite(std::norm(point)); };
  if (!std::ranges::all_of(points, is_finite)) return {{{NAN, NAN}}};
  if (points.size() < 3) return {std::move(points)};
  std::ranges::sort(points, {}, [](ComplexDouble point) { return std::pair(point.real(), point.imag()); });
  ConvexHull hull;
  append_monotone_chain(points, hull.vertices);
  append_monotone_chain(std::views::reverse(points), hull.vertices);

  // Each iteration removes the vertices within `tolerance` of their chord, but never two adjacent ones.
  for (double tolerance = 1e-9 * std::abs(points.back() - points.front());
       hull.vertices.size() > max_hull_vertices; tolerance *= 2) {
    std::vector<ComplexDouble> simplified{hull.vertices.front()};
    for (std::size_t index = 1; index < hull.vertices.size(); ++index) {
      const ComplexDouble chord = hull.vertices[(index + 1) % hull.vertices.size()] - simplified.back();
      const ComplexDouble vertex = hull.vertices[index] - simplified.back();
      const double projection = std::clamp((vertex * std::conj(chord)).real() / std::norm(chord), 0.0, 1.0);
      if (std::norm(vertex - projection * chord) <= tolerance * tolerance) ++index;
      if (index < hull.vertices.size()) simplified.push_back(hull.vertices[index]);
    }
    hull.vertices = std::move(simplified);
    hull.max_error += tolerance;
  }
  return hull;
}

}  // namespace frond

#include "render/mesh/polygon.hpp"

#include <cmath>
#include <complex>
#include <numbers>

namespace frond {

Polygon make_polygon(std::span<const Vertex> vertices) {
  Polygon polygon;
  polygon.reserve(vertices.size());
  for (const Vertex& vertex : vertices) {
    const Vector position(vertex.x, vertex.y, vertex.z);
    if (polygon.empty() || position != polygon.back()) polygon.push_back(position);
  }
  if (polygon.size() > 1 && polygon.back() == polygon.front()) polygon.pop_back();
  return polygon;
}

Polygon make_regular_polygon(Vector centre, Vector normal, double radius, std::size_t side_count) {
  const Vector not_parallel = std::abs(normal.x) < 0.9 ? Vector(1, 0, 0) : Vector(0, 1, 0);
  const Vector up = glm::normalize(glm::cross(normal, not_parallel));
  const Vector right = glm::cross(up, normal);
  // Cached, since consecutive calls usually have the same `side_count`.
  thread_local std::vector<std::complex<double>> unit_directions;
  if (unit_directions.size() != side_count) {
    unit_directions.resize(side_count);
    for (std::size_t index = 0; index < side_count; ++index)
      unit_directions[index] = std::polar(
          1.0, 2 * std::numbers::pi * static_cast<double>(index) / static_cast<double>(side_count));
  }
  Polygon polygon;
  polygon.reserve(side_count);
  for (const std::complex<double> direction : unit_directions)
    polygon.push_back(centre + radius * (direction.real() * right + direction.imag() * up));
  return polygon;
}

Vector compute_normal(const Polygon& polygon) {
  Vector area_sum{};
  Vector largest_area{};
  for (std::size_t index = 2; index < polygon.size(); ++index) {
    const Vector area = compute_area_vector(polygon.front(), polygon[index - 1], polygon[index]);
    area_sum += area;
    if (glm::dot(area, area) > glm::dot(largest_area, largest_area)) largest_area = area;
  }
  if (largest_area == Vector{}) return largest_area;
  // The signed areas of the two loops of a figure of eight cancel out.
  return glm::normalize(glm::length(area_sum) > 1e-3 * glm::length(largest_area) ? area_sum : largest_area);
}

}  // namespace frond

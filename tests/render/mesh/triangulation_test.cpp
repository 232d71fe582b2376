#include "render/mesh/triangulation.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace frond {
namespace {

// The area is signed: triangles with the opposite winding count as negative.
double compute_triangulated_area(const Polygon& polygon) {
  double area = 0;
  for (const auto& [a, b, c] : triangulate(polygon))
    area += glm::dot(glm::cross(b - a, c - a), compute_normal(polygon)) / 2;
  return area;
}

bool is_inside_polygon(std::span<const Vector> vertices, Vector point) {
  bool inside = false;
  Vector previous = vertices.back();
  for (const Vector& vertex : vertices) {
    if ((vertex.y > point.y) != (previous.y > point.y) &&
        point.x < glm::mix(previous.x, vertex.x, (point.y - previous.y) / (vertex.y - previous.y))) {
      inside = !inside;
    }
    previous = vertex;
  }
  return inside;
}

TEST(TriangulationTest, ConvexPolygonUsesOnlyOriginalVertices) {
  const Polygon hexagon = make_regular_polygon({1, 2, 3}, {0, 1, 0}, 1, 6);
  const std::vector<Triangle> triangles = triangulate(hexagon);
  ASSERT_EQ(triangles.size(), 4U);
  for (const Triangle& triangle : triangles) EXPECT_THAT(triangle, testing::IsSubsetOf(hexagon));
}

TEST(TriangulationTest, PreservesConcaveAreaInAnyPlaneAndWinding) {
  const Polygon comb{{0, 0, 0}, {3, 0, 0}, {3, 2, 0}, {2, 2, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}};
  for (const Vector normal :
       {Vector(0, 0, 1), Vector(0, 0, -1), Vector(1, 0, 0), glm::normalize(Vector(1, -2, 3))}) {
    const Polygon axes = make_regular_polygon({}, normal, 1, 4);
    Polygon rotated;
    for (const Vector& vertex : comb)
      rotated.push_back(vertex.x * axes[0] + vertex.y * axes[1] + 7.0 * normal);
    EXPECT_NEAR(compute_triangulated_area(rotated), 5, 1e-9);
    std::ranges::reverse(rotated);
    EXPECT_NEAR(compute_triangulated_area(rotated), 5, 1e-9);
  }
}

TEST(TriangulationTest, FillsBothLoopsOfSelfIntersectingPolygon) {
  EXPECT_NEAR(compute_triangulated_area({{0, 0, 0}, {2, 2, 0}, {2, 0, 0}, {0, 2, 0}}), 2, 1e-9);
}

TEST(TriangulationTest, DegeneratePolygonHasNoTriangles) {
  for (const Polygon& polygon : {Polygon{}, Polygon{{1, 1, 1}}, Polygon{{0, 0, 0}, {1, 1, 1}, {2, 2, 2}},
                                 Polygon{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}) {
    EXPECT_THAT(triangulate(polygon), testing::IsEmpty());
  }
}

// All long edges intersect at the centre, up to rounding error.
TEST(TriangulationTest, HandlesManyEdgesIntersectingAtOnePoint) {
  for (const std::size_t sector_count : {3U, 25U, 101U}) {
    const Polygon circle = make_regular_polygon({}, {0, 0, 1}, 1, 2 * sector_count);
    Polygon pinwheel;
    for (std::size_t sector = 0; sector < sector_count; ++sector) {
      const std::size_t first = sector * (sector_count + 1);
      pinwheel.insert(pinwheel.end(), {circle[first % circle.size()], circle[(first + 1) % circle.size()]});
    }
    const auto count = static_cast<double>(sector_count);
    EXPECT_NEAR(compute_triangulated_area(pinwheel), count * std::sin(std::numbers::pi / count) / 2, 1e-6)
        << sector_count;
  }
}

// On the coarse lattice, edges often touch, overlap and cross at vertices.
TEST(TriangulationTest, CoversEvenOddInteriorOfRandomPolygonsExactlyOnce) {
  std::mt19937 rng(1);
  std::uniform_real_distribution<double> unit_distribution(0, 1);
  for (std::size_t trial = 0; trial < 400; ++trial) {
    const double lattice = trial % 2 == 0 ? 5 : 1e6;
    Polygon polygon(3 + trial % 23);
    for (Vector& vertex : polygon)
      vertex = glm::round(Vector{unit_distribution(rng), unit_distribution(rng), 0} * lattice) / lattice;
    const std::vector<Triangle> triangles = triangulate(polygon);
    for (int sample = 0; sample < 200; ++sample) {
      const Vector point{unit_distribution(rng), unit_distribution(rng), 0};
      const auto coverage_count = std::ranges::count_if(
          triangles, [&](const Triangle& triangle) { return is_inside_polygon(triangle, point); });
      ASSERT_EQ(coverage_count, is_inside_polygon(polygon, point) ? 1 : 0) << "trial " << trial;
    }
  }
}

}  // namespace
}  // namespace frond

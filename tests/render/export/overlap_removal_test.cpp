#include "render/export/plotter/overlaps.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <random>

namespace frond {
namespace {

double compute_deduplicated_length(std::span<const PlotterEdge> edges) {
  double length = 0;
  for (const PlotterEdge& edge : remove_overlaps(edges, 0.25)) length += glm::distance(edge.from, edge.to);
  return length;
}

TEST(OverlapRemovalTest, KeepsEachIntervalOnceWithLastColour) {
  std::mt19937 rng(1);
  for (int trial = 0; trial < 200; ++trial) {
    const glm::dvec2 direction(std::cos(trial * 0.1), std::sin(trial * 0.1));
    std::vector<PlotterEdge> edges;
    std::vector<int> expected(30);
    for (std::uint8_t colour_id = 1; colour_id <= 8; ++colour_id) {
      const auto from = static_cast<int>(rng() % 31);
      const auto to = static_cast<int>(rng() % 31);
      edges.push_back({direction * (from * 10.0),
                       direction * (to * 10.0),
                       from < to ? direction : -direction,
                       {colour_id}});
      std::fill(expected.begin() + std::min(from, to), expected.begin() + std::max(from, to), colour_id);
    }
    std::vector<int> actual(30);
    for (const PlotterEdge& edge : remove_overlaps(edges, 0.25)) {
      const auto [from, to] =
          std::minmax({std::lround(glm::length(edge.from) / 10), std::lround(glm::length(edge.to) / 10)});
      for (long interval = from; interval < to; ++interval)
        actual[static_cast<std::size_t>(interval)] += edge.colour.red;
    }
    ASSERT_EQ(actual, expected) << trial;
  }
}

TEST(OverlapRemovalTest, PreservesLineOfEdgesShorterThanTolerance) {
  std::vector<PlotterEdge> edges(800);
  for (double x = 0; PlotterEdge & edge : edges) {
    edge = {{x, 0}, {x + 0.125, 0}, {1, 0}, {}};
    x += 0.125;
  }
  EXPECT_DOUBLE_EQ(compute_deduplicated_length(edges), 100);
  std::ranges::reverse(edges);
  EXPECT_DOUBLE_EQ(compute_deduplicated_length(edges), 100);
  edges.push_back({{0, 0}, {50, 0}, {1, 0}, {}});
  EXPECT_DOUBLE_EQ(compute_deduplicated_length(edges), 100);
}

TEST(OverlapRemovalTest, DropsOverhangShorterThanTolerance) {
  const std::vector<PlotterEdge> edges{{{-0.125, 0}, {10.125, 0}, {1, 0}, {}}, {{0, 0}, {10, 0}, {1, 0}, {}}};
  EXPECT_DOUBLE_EQ(compute_deduplicated_length(edges), 10);
}

}  // namespace
}  // namespace frond

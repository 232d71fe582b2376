#pragma once

#include <glm/vec2.hpp>
#include <span>
#include <vector>

#include "frond/types.hpp"

namespace frond {

// A line segment for a plotter, in SVG grid units.
struct PlotterEdge {
  glm::dvec2 from{};
  glm::dvec2 to{};
  glm::vec2 direction{};  // unit vector of either sign; more precise than `to - from`
  Colour colour;
};

// Returns the parts of `edges` that no later edge overlaps, in either direction. Lines within `tolerance` of
// each other count as collinear. Edges that only touch are not merged, which preserves every junction.
std::vector<PlotterEdge> remove_overlaps(std::span<const PlotterEdge> edges, double tolerance);

}  // namespace frond

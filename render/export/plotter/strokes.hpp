#pragma once

#include <span>
#include <vector>

#include "render/export/plotter/overlaps.hpp"
#include "render/export/svg_grid.hpp"

namespace frond {

// The points of a stroke, drawn without a pen lift. A closed stroke ends at its first point.
using Polyline = std::vector<GridPoint>;

// Joins the `edges` of `colour` into the minimum number of strokes, each edge once. End points within
// `tolerance` of each other are merged.
std::vector<Polyline> build_strokes(std::span<const PlotterEdge> edges, Colour colour, double tolerance);

// Orders `strokes` to reduce pen-up travel, starting from the image's corner. A stroke may be reversed, and a
// closed stroke may start at any point.
std::vector<Polyline> order_strokes(std::vector<Polyline> strokes);

}  // namespace frond

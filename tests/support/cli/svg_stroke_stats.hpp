#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "render/mesh/polygon.hpp"

namespace frond {

// Stroke statistics of the paths in an SVG page exported by frond, in millimetres from its top left corner.
struct StrokeStats {
  std::vector<Line> lines;
  std::size_t stroke_count = 0;
  double pen_up_distance = 0;  // total distance between strokes
  double length = 0;
  Bounds bounds;
  double first_stroke_width = 0;
};

StrokeStats measure_svg_strokes(const std::string& svg);

}  // namespace frond

#include "tests/support/cli/svg_stroke_stats.hpp"

#include <cstdlib>
#include <limits>

namespace frond {
namespace {

double parse_number_after(const std::string& svg, const std::string& prefix) {
  const std::size_t offset = svg.find(prefix);
  return offset == std::string::npos ? 0 : std::strtod(&svg[offset + prefix.size()], nullptr);
}

void accumulate_line(StrokeStats& stats, const Line& line) {
  const double gap = stats.lines.empty() ? 0 : glm::distance(stats.lines.back().to, line.from);
  if (stats.lines.empty() || gap > 0) ++stats.stroke_count;
  stats.pen_up_distance += gap;
  stats.length += glm::distance(line.from, line.to);
  stats.bounds = {to_point(glm::min(to_vector(stats.bounds.min), glm::min(line.from, line.to))),
                  to_point(glm::max(to_vector(stats.bounds.max), glm::max(line.from, line.to)))};
  stats.lines.push_back(line);
}

void parse_path_data(const char* data, double scale, StrokeStats& stats) {
  const auto read_number = [&] {
    char* end = nullptr;
    const double value = std::strtod(data, &end);
    data = end;
    return value;
  };
  Vector position{};
  Vector subpath_start{};
  for (char command = 0; *data != '"';) {
    if (*data >= 'a') command = *data++;
    Vector next_position = command == 'z' ? subpath_start : position;
    if (command != 'v' && command != 'z') next_position.x += read_number();
    if (command != 'h' && command != 'z') next_position.y += read_number();
    if (command == 'm') {
      subpath_start = next_position;
      command = 'l';
    } else {
      accumulate_line(stats, {position * scale, next_position * scale});
    }
    position = next_position;
  }
}

}  // namespace

StrokeStats measure_svg_strokes(const std::string& svg) {
  const double scale = parse_number_after(svg, " width=\"") / parse_number_after(svg, "viewBox=\"0 0 ");
  constexpr double infinity = std::numeric_limits<double>::infinity();
  StrokeStats stats;
  stats.bounds = {{infinity, infinity}, {-infinity, -infinity}};
  stats.first_stroke_width = scale * parse_number_after(svg, "stroke-width=\"");
  for (std::size_t offset = svg.find(" d=\""); offset != std::string::npos;
       offset = svg.find(" d=\"", offset + 1))
    parse_path_data(&svg[offset + 4], scale, stats);
  return stats;
}

}  // namespace frond

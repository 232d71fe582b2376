#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "render/export/svg_grid.hpp"
#include "render/export/text_buffer.hpp"

namespace frond {

inline constexpr std::string_view round_stroke_attributes =
    R"(stroke-linecap="round" stroke-linejoin="round")";

// For example "#16a0ff".
std::string format_hex_colour(Colour colour);

// Formats lines and polygons as <path> elements, one per text line, in the most compact path syntax.
class SvgPathWriter {
 public:
  // Clears the text and keeps its capacity. Must be called before any other method.
  void reset(const SvgGrid& grid);

  // Each starts a new path, and sets the style until the next call.
  void set_stroke(Colour colour, float width);
  void set_fill(Colour colour, bool is_even_odd);

  // If `from == to`, round caps produce a dot.
  void add_line(GridPoint from, GridPoint to);
  void add_polygon(std::span<const GridPoint> vertices);
  // For a continuous plotter stroke: keeps `points` in one path, up to the size limit of XML parsers.
  void add_polyline(std::span<const GridPoint> points);

  // Ends the current path, and returns all text since reset().
  std::string_view finish_path();

 private:
  struct Cursor {
    char* text = nullptr;
    GridPoint position;
    char implied_command = 0;

    void write_command(char command, std::int32_t number);
    void write_number(std::int32_t number, bool follows_number);
    void move_to(GridPoint point);
    void line_to(GridPoint point);
  };

  Cursor load_cursor(std::size_t line_count);
  void store_cursor(const Cursor& cursor);
  void write_line(GridPoint from, GridPoint to);

  TextBuffer text_;
  std::string path_prefix_;
  GridPoint origin_;
  Cursor cursor_;
  std::size_t lines_in_path_ = 0;
  std::size_t path_start_ = 0;
};

}  // namespace frond

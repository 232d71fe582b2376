#include "render/export/svg/path_writer.hpp"

#include <fmt/compile.h>

#include <array>
#include <charconv>
#include <iterator>

#include "render/view/colour_conversion.hpp"

namespace frond {
namespace {

// Viewers are slow on long paths, and libxml2, and so librsvg, rejects an attribute over 10 MB.
constexpr std::size_t max_lines_in_path = 4000;
constexpr std::size_t max_polyline_bytes = 8'000'000;

constexpr std::size_t max_number_size = 12;
constexpr std::size_t max_line_size = 4 * max_number_size + 2;

// Most numbers are small, and a lookup table avoids branches on their sign and length.
constexpr std::int32_t max_table_number = 1023;

auto make_number_tokens() noexcept {
  std::array<TextToken<8>, 2 * max_table_number + 1> table;
  for (std::int32_t number = -max_table_number; TextToken<8> & token : table) token.assign("", number++);
  return table;
}

const auto number_tokens = make_number_tokens();

}  // namespace

std::string format_hex_colour(Colour colour) { return fmt::format(FMT_COMPILE("#{:06x}"), pack_rgb(colour)); }

inline void SvgPathWriter::Cursor::write_number(std::int32_t number, bool follows_number) {
  *text = ' ';
  text += static_cast<int>(follows_number) & static_cast<int>(number >= 0);
  if (const auto table_index = static_cast<std::uint32_t>(number + max_table_number);
      table_index < number_tokens.size()) {
    text = number_tokens[table_index].copy_to(text);
  } else {
    text = std::to_chars(text, text + max_number_size, number).ptr;
  }
}

inline void SvgPathWriter::Cursor::write_command(char command, std::int32_t number) {
  const bool is_implied = command == implied_command;
  *text = command;
  text += static_cast<int>(!is_implied);
  write_number(number, is_implied);
  implied_command = command == 'm' ? 'l' : command;
}

// Positions are rounded before subtraction, so error does not accumulate along a path.
inline void SvgPathWriter::Cursor::move_to(GridPoint point) {
  write_command('m', point.x - position.x);
  write_number(point.y - position.y, true);
  position = point;
}

inline void SvgPathWriter::Cursor::line_to(GridPoint point) {
  const std::int32_t delta_x = point.x - position.x;
  const std::int32_t delta_y = point.y - position.y;
  if (delta_x == 0 || delta_y == 0) {
    write_command(delta_y == 0 ? 'h' : 'v', delta_x + delta_y);
  } else {
    write_command('l', delta_x);
    write_number(delta_y, true);
  }
  position = point;
}

// A local copy stays in registers, whereas a member would be reloaded after every byte written.
inline SvgPathWriter::Cursor SvgPathWriter::load_cursor(std::size_t line_count) {
  if (lines_in_path_ == 0) {
    path_start_ = text_.get_view().size();
    text_.append(path_prefix_);
    cursor_ = {.position = origin_};
  }
  lines_in_path_ += line_count;
  return {text_.reserve_bytes((line_count + 1) * max_line_size), cursor_.position, cursor_.implied_command};
}

inline void SvgPathWriter::store_cursor(const Cursor& cursor) {
  text_.commit_bytes(cursor.text);
  cursor_ = cursor;
}

inline void SvgPathWriter::write_line(GridPoint from, GridPoint to) {
  Cursor cursor = load_cursor(1);
  if (cursor.implied_command == 0 || from != cursor.position) cursor.move_to(from);
  cursor.line_to(to);
  store_cursor(cursor);
}

void SvgPathWriter::reset(const SvgGrid& grid) {
  text_.clear();
  path_prefix_ = "<path d=\"";
  origin_ = {-grid.get_inset().x, -grid.get_inset().y};
  lines_in_path_ = 0;
}

void SvgPathWriter::set_stroke(Colour colour, float width) {
  finish_path();
  path_prefix_.clear();
  fmt::format_to(std::back_inserter(path_prefix_),
                 FMT_COMPILE("<path stroke=\"{}\" stroke-width=\"{}\" d=\""), format_hex_colour(colour),
                 width);
}

void SvgPathWriter::set_fill(Colour colour, bool is_even_odd) {
  finish_path();
  path_prefix_.assign("<path fill=\"")
      .append(format_hex_colour(colour))
      .append(is_even_odd ? R"(" fill-rule="evenodd" d=")" : R"(" d=")");
}

void SvgPathWriter::add_line(GridPoint from, GridPoint to) {
  if (lines_in_path_ >= max_lines_in_path) finish_path();
  write_line(from, to);
}

void SvgPathWriter::add_polygon(std::span<const GridPoint> vertices) {
  if (lines_in_path_ + vertices.size() >= max_lines_in_path) finish_path();
  Cursor cursor = load_cursor(vertices.size());
  cursor.move_to(vertices.front());
  for (const GridPoint vertex : vertices.subspan(1)) cursor.line_to(vertex);
  *cursor.text++ = 'z';
  store_cursor({cursor.text, vertices.front(), 'z'});
}

void SvgPathWriter::add_polyline(std::span<const GridPoint> points) {
  if (lines_in_path_ + points.size() >= max_lines_in_path) finish_path();
  for (std::size_t index = 1; index < points.size(); ++index) {
    if (lines_in_path_ > 0 && text_.get_view().size() - path_start_ > max_polyline_bytes) finish_path();
    write_line(points[index - 1], points[index]);
  }
}

std::string_view SvgPathWriter::finish_path() {
  if (lines_in_path_ > 0) text_.append("\"/>\n");
  lines_in_path_ = 0;
  return text_.get_view();
}

}  // namespace frond

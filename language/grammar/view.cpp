#include "frond/camera.hpp"

#include <fmt/format.h>
#include <qd/dd_real.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <stdexcept>
#include <vector>

#include "frond/errors.hpp"
#include "language/source/decimal.hpp"

namespace frond {
namespace {

// Validates with parse_decimal, because QD's parser accepts "1e", "" and trailing text after an exponent.
dd_real parse_double_double(std::string_view text, std::string_view name) {
  const std::optional<double> double_value = parse_decimal<double>(text);
  if (!double_value) throw ArgumentError(fmt::format("{} of a view is a number, not '{}'", name, text));
  dd_real precise_value;
  const bool is_parsed = precise_value.read(std::string(text).c_str(), precise_value) == 0;
  // QD overflows on hundreds of digits; fall back to the double.
  return is_parsed && abs(precise_value - *double_value) <= 1e-15 * std::abs(*double_value) ? precise_value
                                                                                            : *double_value;
}

std::string format_double_double(const dd_real& value, double resolution) {
  const double magnitude = std::abs(to_double(value));
  if (magnitude < resolution) return "0";
  const int decimal_count = std::min(static_cast<int>(std::ceil(std::log10(magnitude / resolution))), 31);
  constexpr int max_double_decimals = 14;
  if (decimal_count <= max_double_decimals)
    return fmt::format("{:.{}g}", to_double(value), decimal_count + 1);
  return value.to_string(decimal_count, 0, std::ios_base::scientific);
}

}  // namespace

void View::translate_centre(Point offset) {
  const dd_real x = dd_real(centre.x, centre_low.x) + offset.x;
  const dd_real y = dd_real(centre.y, centre_low.y) + offset.y;
  centre = {x.x[0], y.x[0]};
  centre_low = {x.x[1], y.x[1]};
}

View parse_view(std::string_view text) {
  std::string compact_text(text);
  std::erase(compact_text, ' ');
  std::vector<std::string_view> fields;
  for (const auto field : std::views::split(compact_text, ','))
    fields.emplace_back(field.begin(), field.end());
  if (fields.size() != 3) throw ArgumentError(fmt::format("a view is X,Y,WIDTH, not '{}'", text));

  const dd_real x = parse_double_double(fields[0], "X");
  const dd_real y = parse_double_double(fields[1], "Y");
  const double width = to_double(parse_double_double(fields[2], "WIDTH"));
  if (width < min_view_width || width > max_view_width) {
    throw ArgumentError(fmt::format("WIDTH of a view is from {:g} to {:g}, not {}", min_view_width,
                                    max_view_width, fields[2]));
  }
  if (abs(x) > max_view_width || abs(y) > max_view_width)
    throw ArgumentError(fmt::format("X and Y of a view are within {:g} of the origin", max_view_width));
  return {{x.x[0], y.x[0]}, width, {x.x[1], y.x[1]}};
}

std::string format_view(const View& view) {
  const double resolution = view.width * 1e-6;
  return fmt::format("{},{},{:.7g}", format_double_double({view.centre.x, view.centre_low.x}, resolution),
                     format_double_double({view.centre.y, view.centre_low.y}, resolution), view.width);
}

}  // namespace frond

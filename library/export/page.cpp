#include "library/export/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <limits>
#include <optional>
#include <string>
#include <utility>

#include "language/source/decimal.hpp"
#include "render/view/validation.hpp"

namespace frond {
namespace {

constexpr double min_page_side_mm = 2;
constexpr double max_page_side_mm = 10'000;

constexpr auto paper_sizes = std::to_array<std::pair<std::string_view, Page>>({{"a0", {841, 1189}},
                                                                               {"a1", {594, 841}},
                                                                               {"a2", {420, 594}},
                                                                               {"a3", {297, 420}},
                                                                               {"a4", {210, 297}},
                                                                               {"a5", {148, 210}},
                                                                               {"a6", {105, 148}},
                                                                               {"letter", {215.9, 279.4}},
                                                                               {"legal", {215.9, 355.6}},
                                                                               {"tabloid", {279.4, 431.8}}});

std::string normalise_page_text(std::string_view text) {
  std::string normalised;
  for (const char character : text) {
    if (character != ' ')
      normalised += static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
  }
  return normalised;
}

// Millimetres per unit, for the unit suffix of `text`.
std::optional<double> find_unit_scale(std::string_view text) {
  if (text.ends_with("mm")) return 1;
  if (text.ends_with("cm")) return 10;
  if (text.ends_with("in")) return millimetres_per_inch;
  if (text.ends_with("pt")) return millimetres_per_inch / 72;
  return std::nullopt;
}

std::optional<double> try_parse_length(std::string_view text, double default_unit_scale) {
  const std::optional<double> unit_scale = find_unit_scale(text);
  if (unit_scale) text.remove_suffix(2);
  const auto number = parse_decimal<double>(text);
  if (!number || *number < 0) return std::nullopt;
  return *number * unit_scale.value_or(default_unit_scale);
}

std::optional<Page> try_parse_page(std::string_view text) {
  for (const auto& [name, page] : paper_sizes) {
    if (text == name || text == fmt::format("{}-portrait", name)) return page;
    if (text == fmt::format("{}-landscape", name)) return Page{page.height, page.width};
  }
  const std::size_t separator_index = text.find('x');
  const std::optional<double> unit_scale = find_unit_scale(text);
  if (separator_index == std::string_view::npos || !unit_scale) return std::nullopt;
  const std::optional<double> width = try_parse_length(text.substr(0, separator_index), *unit_scale);
  const std::optional<double> height = try_parse_length(text.substr(separator_index + 1), *unit_scale);
  if (!width || !height) return std::nullopt;
  return Page{*width, *height};
}

}  // namespace

void require_valid_page(const Page& page) {
  for (const double side : {page.width, page.height})
    require_in_range("a side of the page, in mm,", side, min_page_side_mm, max_page_side_mm);
  if (page.stroke_width)
    require_in_range("the stroke width, in mm,", *page.stroke_width,
                     std::numeric_limits<double>::denorm_min(), max_page_side_mm);
  if (page.margin >= 0 && std::min(page.width, page.height) - 2 * page.margin >= 1) return;
  throw ArgumentError(fmt::format("a margin of {:g} mm leaves nothing of a page of {:g} by {:g} mm",
                                  page.margin, page.width, page.height));
}

Page parse_page(std::string_view text) {
  std::optional<Page> page = try_parse_page(normalise_page_text(text));
  if (!page) {
    throw ArgumentError(fmt::format(
        "a page is A0 to A6, letter, legal or tabloid, perhaps with -landscape, or a size such as "
        "210x297mm or 8.5x11in, not '{}'",
        text));
  }
  const auto [short_side, long_side] = std::minmax(page->width, page->height);
  if (short_side < min_page_side_mm || long_side > max_page_side_mm)
    throw ArgumentError(fmt::format("a page's sides are from {} to {} mm, and those of '{}' are not",
                                    min_page_side_mm, max_page_side_mm, text));
  // The default margin is too wide for a very small page.
  page->margin = std::min(page->margin, short_side / 10);
  return *page;
}

double parse_length(std::string_view text) {
  const std::optional<double> length = try_parse_length(normalise_page_text(text), 1);
  if (length && *length <= max_page_side_mm) return *length;
  throw ArgumentError(fmt::format("a length is from 0 to {} mm, such as 12mm, 0.5in or 2pt, not '{}'",
                                  max_page_side_mm, text));
}

}  // namespace frond

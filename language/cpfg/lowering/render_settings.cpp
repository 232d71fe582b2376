#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "language/analysis/grammar_traits.hpp"
#include "language/cpfg/lowering/lowering.hpp"
#include "language/expression/constant_folding.hpp"

namespace frond::cpfg {
namespace {

// Models assume that adjacent indices have distinct colours, anywhere in the colour map.
constexpr auto contrasting_palette = std::to_array<Colour>({{46, 104, 52},
                                                            {206, 66, 44},
                                                            {44, 104, 178},
                                                            {222, 160, 32},
                                                            {134, 74, 164},
                                                            {32, 150, 150},
                                                            {204, 84, 140},
                                                            {120, 84, 50},
                                                            {124, 168, 48},
                                                            {232, 120, 40},
                                                            {84, 92, 108}});

std::vector<Colour> parse_colour_map(const std::string& colour_map) {
  std::vector<Colour> colours;
  const auto byte_at = [&](std::size_t offset) { return static_cast<std::uint8_t>(colour_map[offset]); };
  for (std::size_t offset = 0; offset < colour_map_bytes; offset += 3) {
    colours.push_back({byte_at(offset), byte_at(offset + 1), byte_at(offset + 2)});
  }
  return colours;
}

std::int32_t wrap_palette_index(std::int32_t index, const std::vector<Colour>& palette) {
  const auto size = static_cast<std::int32_t>(palette.size());
  return (index % size + size) % size;
}

void add_colours(const ViewSettings& view, const std::optional<std::string>& colour_map, Grammar& grammar,
                 RenderSettings& render_settings) {
  const bool changes_colour = sets_colours(grammar);
  std::vector<Colour>& palette = render_settings.palette;
  if (colour_map) {
    palette = parse_colour_map(*colour_map);
    render_settings.background = palette.front();
    if (!changes_colour)
      palette = {palette[static_cast<std::size_t>(wrap_palette_index(view.colour, palette))]};
  } else if (changes_colour) {
    palette.assign(contrasting_palette.begin(), contrasting_palette.end());
    std::ranges::rotate(
        palette, palette.end() - wrap_palette_index(view.colour, palette));  // the initial colour is green
  }
  if (changes_colour) grammar.initial_state.palette_index = view.colour;
  // In the other cases the palette itself depends on the initial colour.
  if (!changes_colour || !colour_map) grammar.setting_trees.erase(NumericSetting::initial_colour);
}

Orbit compute_orbit(const ViewSettings& view) {
  constexpr double radians_per_degree = std::numbers::pi / 180;
  const auto [x, y, z] = view.viewpoint - view.reference_point;
  return {std::atan2(x, z) / radians_per_degree, std::atan2(y, std::hypot(x, z)) / radians_per_degree};
}

}  // namespace

RenderSettings lower_render_settings(const ViewSettings& view, const std::optional<std::string>& colour_map,
                                     Grammar& grammar) {
  RenderSettings render_settings{.orbit = compute_orbit(view)};
  add_colours(view, colour_map, grammar, render_settings);
  if (!view.widths_are_pixels && view.scale != 0) {
    render_settings.width_unit = std::abs(view.scale);
    grammar.setting_trees[NumericSetting::width_unit] =
        ExpressionCompiler()
            .fold_operands(op_abs, make_constant_expression(
                                       view.scale, grammar.setting_trees[NumericSetting::initial_step]))
            .tree;
  }
  return render_settings;
}

}  // namespace frond::cpfg

#include "render/view/palette.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "render/view/contrast.hpp"

namespace frond {
namespace {

constexpr auto default_plant_palette = std::to_array<Colour>({{96, 66, 42},
                                                              {102, 82, 44},
                                                              {92, 104, 46},
                                                              {56, 122, 50},
                                                              {62, 134, 52},
                                                              {72, 146, 54},
                                                              {84, 156, 56},
                                                              {98, 166, 58},
                                                              {114, 176, 62},
                                                              {132, 186, 68}});
constexpr auto default_gradient_palette = std::to_array<Colour>(
    {{36, 46, 120}, {24, 120, 160}, {42, 168, 128}, {226, 178, 44}, {226, 98, 48}, {160, 36, 92}});
constexpr Colour dark_background_line_colour{226, 236, 222};

// Interpolates `stops` linearly into 256 colours.
std::vector<Colour> interpolate_gradient(std::span<const Colour> stops) {
  constexpr std::size_t gradient_size = 256;
  std::vector<Colour> gradient;
  for (std::size_t index = 0; index < gradient_size; ++index) {
    const double position = static_cast<double>(index * (stops.size() - 1)) / (gradient_size - 1);
    const Colour from = stops[static_cast<std::size_t>(position)];
    const Colour to = stops[static_cast<std::size_t>(std::ceil(position))];
    const auto mix_channel = [&](std::uint8_t Colour::*channel) {
      return static_cast<std::uint8_t>(
          std::lround(std::lerp(from.*channel, to.*channel, position - std::floor(position))));
    };
    gradient.push_back({mix_channel(&Colour::red), mix_channel(&Colour::green), mix_channel(&Colour::blue)});
  }
  return gradient;
}

bool is_dark(Colour colour) { return 2 * colour.red + 5 * colour.green + colour.blue < 8 * 110; }

// Adds one offset to all colours of a default `palette`, so that they stay distinct: the smallest that makes
// the first `used_count` visible on `background`.
void adapt_to_background(std::vector<Colour>& palette, std::size_t used_count, Colour background) {
  for (int magnitude = 0; magnitude < 256; ++magnitude) {
    for (const int offset : {magnitude, -magnitude}) {
      const auto is_visible = [&](Colour colour) {
        return compute_contrast(offset_channels(colour, offset), background) >= min_visible_contrast;
      };
      if (!std::ranges::all_of(std::span(palette).first(used_count), is_visible)) continue;
      for (Colour& colour : palette) colour = offset_channels(colour, offset);
      return;
    }
  }
}

}  // namespace

void assign_palette(const PrimitiveStream& primitives, const GeometryStats& stats,
                    const RenderSettings& settings, RenderParameters& parameters) {
  parameters.background_colour = settings.background.value_or(parameters.background_colour);
  const bool is_by_position = settings.colouring == Colouring::by_position;
  std::span<const Colour> colours = settings.palette;
  if (colours.empty())
    colours = is_by_position ? std::span<const Colour>(default_gradient_palette) : default_plant_palette;

  if (settings.colouring != Colouring::by_turtle) {
    parameters.palette = interpolate_gradient(colours);
    const double max_value = is_by_position ? stats.primitive_count - 1 : stats.max_palette_index;
    parameters.palette_mapping.mode = is_by_position ? layout::palette_by_position : layout::palette_by_index;
    parameters.palette_mapping.scale =
        static_cast<float>(static_cast<double>(parameters.palette.size()) / std::max(max_value, 1.0));
  } else if (!settings.palette.empty() || primitives.is_3d || stats.max_palette_index > 0) {
    parameters.palette.assign(colours.begin(), primitives.has_styles ? colours.end() : colours.begin() + 1);
    parameters.palette_mapping.mode = settings.palette.empty() ? layout::palette_clamp : layout::palette_wrap;
  } else if (is_dark(parameters.background_colour)) {
    parameters.palette = {dark_background_line_colour};
  }
  if (settings.palette.empty() && settings.background) {
    auto used_count = static_cast<double>(parameters.palette.size());
    if (settings.colouring == Colouring::by_turtle)
      used_count = std::min(used_count, stats.max_palette_index + 1);
    adapt_to_background(parameters.palette, static_cast<std::size_t>(used_count),
                        parameters.background_colour);
  }
  parameters.palette_mapping.palette_size = static_cast<std::uint32_t>(parameters.palette.size());
}

}  // namespace frond

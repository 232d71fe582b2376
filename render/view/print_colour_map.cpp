#include "render/view/print_colour_map.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>
#include <vector>

#include "render/view/colour_conversion.hpp"
#include "render/view/contrast.hpp"

namespace frond {
namespace {

constexpr Colour page_white{255, 255, 255};

bool is_invisible_on_white(Colour colour, Colour background) {
  const double contrast = compute_contrast(colour, page_white);
  return contrast < min_visible_contrast && contrast < compute_contrast(colour, background);
}

// Reflects the contrast with white about min_visible_contrast, scaled by `gain`, so that a gradient stays
// continuous. The contrast is capped at that of `colour` with `background`.
Colour darken_for_white_page(Colour colour, Colour background, double gain) {
  const double deficit = min_visible_contrast - compute_contrast(colour, page_white);
  const double target = std::min(min_visible_contrast + gain * deficit, compute_contrast(colour, background));
  int offset = 0;  // binary search for the largest insufficient offset
  for (int step = 128; step > 0; step /= 2) {
    if (compute_contrast(offset_channels(colour, -(offset + step)), page_white) < target) offset += step;
  }
  return offset_channels(colour, -(offset + 1));
}

std::vector<Colour> subsample_colours(std::span<const Colour> colours) {
  constexpr std::size_t max_count = 256;
  std::vector<Colour> samples;
  for (std::size_t index = 0; index < colours.size(); index += (colours.size() - 1) / max_count + 1)
    samples.push_back(colours[index]);
  return samples;
}

// Returns the gain that best separates the replacements from the `unchanged` colours; the first on a tie.
double choose_gain(const std::vector<Colour>& invisible, const std::vector<Colour>& unchanged,
                   Colour background) {
  return std::ranges::max(std::array{3.0, 4.0, 2.0, 5.0, 1.0}, {}, [&](double gain) {
    double separation = 0;
    for (const Colour colour : invisible) {
      const Colour replacement = darken_for_white_page(colour, background, gain);
      double min_contrast = min_visible_contrast;
      for (const Colour other : unchanged)
        min_contrast = std::min(min_contrast, compute_contrast(replacement, other));
      separation += min_contrast;
    }
    return separation;
  });
}

}  // namespace

PrintColourMap::PrintColourMap(std::span<const Colour> colours, Colour background) : background_(background) {
  std::vector<Colour> invisible;
  std::vector<Colour> unchanged;
  for (const Colour colour : colours)
    (is_invisible_on_white(colour, background) ? invisible : unchanged).push_back(colour);
  const double gain = choose_gain(subsample_colours(invisible), subsample_colours(unchanged), background);

  std::unordered_set<std::uint32_t> used_colours;
  for (const Colour colour : unchanged) used_colours.insert(pack_colour(colour));
  for (const Colour colour : invisible) {
    Colour replacement = darken_for_white_page(colour, background, gain);
    while (!used_colours.insert(pack_colour(replacement)).second && replacement != Colour{})
      replacement = offset_channels(replacement, -1);
    replacements_[pack_colour(colour)] = replacement;
  }
}

Colour PrintColourMap::get_replacement(Colour colour) const {
  const auto entry = replacements_.find(pack_colour(colour));
  return entry == replacements_.end() ? colour : entry->second;
}

Colour PrintColourMap::clamp_shade(Colour shade) const {
  return is_invisible_on_white(shade, background_) ? darken_for_white_page(shade, background_, 0) : shade;
}

}  // namespace frond

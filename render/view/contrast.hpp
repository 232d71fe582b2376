#pragma once

#include "frond/render_settings.hpp"

namespace frond {

// The minimum contrast at which a thin line is visible: that of #cecece with white.
inline constexpr double min_visible_contrast = 0.15;

// The distance in Oklab, from 0 for equal colours to 1 for black and white. Chroma has half weight, because
// the eye resolves it less finely.
double compute_contrast(Colour first, Colour second);

// Adds `offset` to red, green and blue, each clamped to 0..255. Preserves the hue.
Colour offset_channels(Colour colour, int offset);

}  // namespace frond

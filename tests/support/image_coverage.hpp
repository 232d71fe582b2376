#pragma once

#include <cstdint>
#include <vector>

#include "render/view/render_parameters.hpp"

// Foreground coverage of images. The last pixel of an image defines its background colour.
namespace frond {

// Whether the 3x3 neighbourhood of (x, y) contains a foreground pixel.
bool has_foreground_near(const Image& image, std::uint32_t x, std::uint32_t y);

// Counts the high-contrast pixels of `image` that have no foreground pixel near them in `other_image`.
std::size_t count_unmatched_pixels(const Image& image, const Image& other_image);

double count_covered_pixels(const Image& image);

// Returns the colour distance from `other_image` at each high-contrast pixel of `image`, in ascending order.
std::vector<int> compute_colour_errors(const Image& image, const Image& other_image);

}  // namespace frond

#include "tests/support/image_coverage.hpp"

#include <algorithm>
#include <cstdlib>

namespace frond {
namespace {

int compute_channel_distance(Colour first, Colour second) {
  return std::max({std::abs(first.red - second.red), std::abs(first.green - second.green),
                   std::abs(first.blue - second.blue)});
}

bool is_high_contrast(const Image& image, std::size_t index) {
  return compute_channel_distance(image.pixels[index], image.pixels.back()) > 105;
}

}  // namespace

bool has_foreground_near(const Image& image, std::uint32_t x, std::uint32_t y) {
  for (std::uint32_t row = std::max(y, 1U) - 1; row < std::min(y + 2, image.size.height); ++row) {
    for (std::uint32_t column = std::max(x, 1U) - 1; column < std::min(x + 2, image.size.width); ++column) {
      if (compute_channel_distance(image.pixels[row * image.size.width + column], image.pixels.back()) > 35)
        return true;
    }
  }
  return false;
}

std::size_t count_unmatched_pixels(const Image& image, const Image& other_image) {
  std::size_t unmatched_count = 0;
  for (std::uint32_t index = 0; index < image.pixels.size(); ++index) {
    if (is_high_contrast(image, index) &&
        !has_foreground_near(other_image, index % image.size.width, index / image.size.width))
      ++unmatched_count;
  }
  return unmatched_count;
}

double count_covered_pixels(const Image& image) {
  return static_cast<double>(std::ssize(image.pixels) -
                             std::ranges::count(image.pixels, image.pixels.back()));
}

std::vector<int> compute_colour_errors(const Image& image, const Image& other_image) {
  std::vector<int> errors;
  for (std::size_t index = 0; index < image.pixels.size(); ++index) {
    if (is_high_contrast(image, index))
      errors.push_back(compute_channel_distance(image.pixels[index], other_image.pixels[index]));
  }
  std::ranges::sort(errors);
  return errors;
}

}  // namespace frond

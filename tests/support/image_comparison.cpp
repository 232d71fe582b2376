#include "tests/support/image_comparison.hpp"

#include <fmt/format.h>
#include <png.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace frond {
namespace {

// Returns the maximum distance of `channel` in `image` from the range of values in the corresponding 3x3
// neighbourhood of `other_image`.
int compute_max_channel_excess(const Image& image, const Image& other_image, std::uint8_t Colour::*channel) {
  const auto [width, height] = image.size;
  int max_excess = 0;
  for (std::uint32_t y = 1; y + 1 < height; ++y) {
    for (std::uint32_t x = 1; x + 1 < width; ++x) {
      int min_value = 255;
      int max_value = 0;
      for (std::uint32_t neighbour = 0; neighbour < 9; ++neighbour) {
        const int value =
            other_image.pixels[(y + neighbour / 3 - 1) * width + x + neighbour % 3 - 1].*channel;
        min_value = std::min(min_value, value);
        max_value = std::max(max_value, value);
      }
      const int value = image.pixels[y * width + x].*channel;
      max_excess = std::max({max_excess, min_value - value, value - max_value});
    }
  }
  return max_excess;
}

// Returns the path of the saved file, or libpng's error message.
std::string save_debug_image(const Image& image) {
  static int saved_count = 0;
  const std::string path =
      fmt::format("{}frond-image-{}-{}.png", testing::TempDir(), getpid(), ++saved_count);
  png_image header{};
  header.version = PNG_IMAGE_VERSION;
  header.width = image.size.width;
  header.height = image.size.height;
  header.format = PNG_FORMAT_RGBA;
  const bool is_saved =
      png_image_write_to_file(&header, path.c_str(), 0, image.pixels.data(), 0, nullptr) != 0;
  return is_saved ? path : std::string(header.message);
}

}  // namespace

testing::AssertionResult check_images_similar(const Image& actual, const Image& expected) {
  if (actual.size != expected.size) return testing::AssertionFailure() << "the image sizes differ";
  for (const auto channel : {&Colour::red, &Colour::green, &Colour::blue}) {
    const int max_excess = std::max(compute_max_channel_excess(actual, expected, channel),
                                    compute_max_channel_excess(expected, actual, channel));
    double error_sum = 0;
    double foreground_count = 0;
    for (std::size_t index = 0; index < actual.pixels.size(); ++index) {
      error_sum += std::abs(actual.pixels[index].*channel - expected.pixels[index].*channel);
      foreground_count +=
          actual.pixels[index] != expected.pixels.front() || expected.pixels[index] != expected.pixels.front()
              ? 1
              : 0;
    }
    if (max_excess > 128 || error_sum > 32 * foreground_count)
      return testing::AssertionFailure()
             << "max channel excess " << max_excess << ", mean error " << error_sum / foreground_count
             << "; actual image " << save_debug_image(actual) << ", expected image "
             << save_debug_image(expected);
  }
  return testing::AssertionSuccess();
}

Image read_png(const std::filesystem::path& path) {
  png_image header{};
  header.version = PNG_IMAGE_VERSION;
  if (png_image_begin_read_from_file(&header, path.c_str()) != 0) {
    header.format = PNG_FORMAT_RGBA;
    Image image{{header.width, header.height},
                std::vector<Colour>(std::size_t{header.width} * header.height)};
    if (png_image_finish_read(&header, nullptr, image.pixels.data(), 0, nullptr) != 0) return image;
  }
  throw std::runtime_error(path.string() + ": " + header.message);
}

}  // namespace frond

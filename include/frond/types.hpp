#pragma once

// Value types that the rest of the API shares.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

namespace frond {

// The number of derivation steps. Generation 0 is the axiom.
using Generation = std::uint32_t;

inline constexpr Generation max_generations = 1'000'000;
inline constexpr std::size_t max_grammar_bytes = std::size_t{16} << 20;

inline constexpr std::uint64_t no_limit = std::numeric_limits<std::uint64_t>::max();

// In turtle units, unless stated otherwise: a step of length 1, with y up.
struct Point {
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const Point&) const = default;
  Point operator+(const Point& other) const { return {x + other.x, y + other.y, z + other.z}; }
  Point operator-(const Point& other) const { return *this + -other; }
  Point operator-() const { return {-x, -y, -z}; }
};

// An axis-aligned box.
struct Bounds {
  Point min;
  Point max;

  [[nodiscard]] Point get_centre() const {
    return {(min.x + max.x) / 2, (min.y + max.y) / 2, (min.z + max.z) / 2};
  }
  // The length of the longest side.
  [[nodiscard]] double get_extent() const { return std::max({max.x - min.x, max.y - min.y, max.z - min.z}); }
  // The largest magnitude of a coordinate.
  [[nodiscard]] double get_max_magnitude() const {
    return std::max({-min.x, -min.y, -min.z, max.x, max.y, max.z});
  }
  [[nodiscard]] Bounds translate(Point offset) const { return {min + offset, max + offset}; }
};

// An sRGB colour, and a 4-byte RGBA pixel.
struct Colour {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
  std::uint8_t alpha = 255;

  bool operator==(const Colour&) const = default;
};

inline constexpr std::uint32_t max_image_side = 32768;

// In pixels.
struct ImageSize {
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  bool operator==(const ImageSize&) const = default;
};

struct Image {
  ImageSize size;
  std::vector<Colour> pixels;  // row-major, from the top
};

// Receives the next bytes of an output. It may throw to cancel.
using ByteSink = std::function<void(std::string_view)>;

// Fills a buffer with the next bytes of a file, or throws. Returns the byte count, which is less than the
// buffer size only at the end of the file.
using ByteSource = std::function<std::size_t(std::span<char>)>;

}  // namespace frond

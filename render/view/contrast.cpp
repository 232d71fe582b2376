#include "render/view/contrast.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

namespace frond {
namespace {

double decode_srgb(std::uint8_t channel) {
  static const auto table = [] {
    std::array<double, 256> linear{};
    for (std::size_t index = 0; index < linear.size(); ++index) {
      const double encoded = static_cast<double>(index) / 255;
      linear[index] = encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
    }
    return linear;
  }();
  return table[channel];
}

// The matrices that define Oklab (Ottosson, 2020).
glm::dvec3 convert_to_oklab(Colour colour) {
  const glm::dvec3 rgb(decode_srgb(colour.red), decode_srgb(colour.green), decode_srgb(colour.blue));
  const glm::dvec3 lms(std::cbrt(glm::dot(rgb, {0.4122214708, 0.5363325363, 0.0514459929})),
                       std::cbrt(glm::dot(rgb, {0.2119034982, 0.6806995451, 0.1073969566})),
                       std::cbrt(glm::dot(rgb, {0.0883024619, 0.2817188376, 0.6299787005})));
  return {glm::dot(lms, {0.2104542553, 0.7936177850, -0.0040720468}),
          glm::dot(lms, {1.9779984951, -2.4285922050, 0.4505937099}),
          glm::dot(lms, {0.0259040371, 0.7827717662, -0.8086757660})};
}

}  // namespace

double compute_contrast(Colour first, Colour second) {
  return glm::length((convert_to_oklab(first) - convert_to_oklab(second)) * glm::dvec3(1, 0.5, 0.5));
}

Colour offset_channels(Colour colour, int offset) {
  const auto add_offset = [&](std::uint8_t channel) {
    return static_cast<std::uint8_t>(std::clamp(channel + offset, 0, 255));
  };
  return {add_offset(colour.red), add_offset(colour.green), add_offset(colour.blue)};
}

}  // namespace frond

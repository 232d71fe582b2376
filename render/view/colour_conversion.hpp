#pragma once

#include <bit>
#include <cstdint>
#include <glm/vec3.hpp>

#include "frond/types.hpp"

namespace frond {

// Returns the four bytes of `colour`, for use as a key.
inline std::uint32_t pack_colour(Colour colour) { return std::bit_cast<std::uint32_t>(colour); }

// Returns 0xrrggbb.
inline std::uint32_t pack_rgb(Colour colour) {
  return static_cast<std::uint32_t>(colour.red << 16 | colour.green << 8 | colour.blue);
}

// Channels range from 0 to 255.
inline glm::dvec3 get_channels(Colour colour) { return {colour.red, colour.green, colour.blue}; }
inline Colour make_colour(glm::vec<3, std::uint8_t> channels) { return {channels.x, channels.y, channels.z}; }

}  // namespace frond

#include "render/export/svg/shading.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>

#include "render/view/colour_conversion.hpp"
#include "render/view/render_parameters.hpp"

namespace frond {
namespace {

constexpr double shade_step = 2;
constexpr double axis_steps = 64;
constexpr Vector view_axis(0, 0, 1);

Vector compute_lit_colour(Colour colour, Vector normal) {
  return get_channels(apply_lighting(colour, to_point(normal)));
}

Colour quantise_shade(Vector shade) {
  return make_colour(glm::min(glm::round(shade / shade_step) * shade_step, 255.0));
}

// A tube or sphere in view space. `rim` samples its silhouette, at unit distance from its centre.
struct RoundSurface {
  std::span<const Vector> rim;
  Vector centre_normal;

  [[nodiscard]] Vector get_normal_at(Vector offset) const {
    return offset + std::sqrt(std::max(1 - glm::dot(offset, offset), 0.0)) * centre_normal;
  }

  [[nodiscard]] Vector find_highlight_offset() const {
    constexpr Colour grey{128, 128, 128};
    Vector brightest{};
    double max_brightness = compute_lit_colour(grey, centre_normal).y;
    for (const Vector& rim_point : rim) {
      for (const double fraction : {0.2, 0.4, 0.6}) {
        const double brightness = compute_lit_colour(grey, get_normal_at(fraction * rim_point)).y;
        if (brightness <= max_brightness) continue;
        max_brightness = brightness;
        brightest = fraction * rim_point;
      }
    }
    return brightest;
  }

  // The bands converge on the highlight. Each has the mean colour of the ring that the next leaves uncovered.
  [[nodiscard]] std::vector<ShadingBand> compute_bands(Colour colour, std::size_t band_count) const {
    const Vector highlight = band_count > 1 ? find_highlight_offset() : Vector{};
    const double ring_width = 1 / static_cast<double>(band_count);
    std::vector<ShadingBand> bands(band_count);
    for (std::size_t band = 0; band < band_count; ++band) {
      const double inset = static_cast<double>(band) * ring_width;
      Vector sum{};
      for (const Vector& rim_point : rim) {
        const double weight = 1 - glm::dot(rim_point, highlight);
        sum += weight * compute_lit_colour(
                            colour, get_normal_at(glm::mix(rim_point, highlight, inset + 0.45 * ring_width)));
      }
      bands[band] = {inset * highlight, 1 - inset, quantise_shade(sum / static_cast<double>(rim.size()))};
    }
    return bands;
  }
};

std::vector<ShadingBand> shade_tube(Colour colour, Vector axis, std::size_t band_count) {
  const Vector side = glm::normalize(glm::cross(axis, view_axis));
  const std::array rim{side, -side};
  return RoundSurface{rim, glm::normalize(glm::cross(side, axis))}.compute_bands(colour, band_count);
}

std::vector<ShadingBand> shade_sphere(Colour colour, std::size_t band_count) {
  static const Polygon rim = make_regular_polygon({}, view_axis, 1, 12);
  return RoundSurface{rim, view_axis}.compute_bands(colour, band_count);
}

}  // namespace

Colour shade_flat(Colour colour, Vector normal) { return quantise_shade(compute_lit_colour(colour, normal)); }

std::span<const ShadingBand> RoundShader::get_tube_bands(Colour colour, Vector axis, std::size_t band_count) {
  const double projected_length = std::sqrt(axis.x * axis.x + axis.y * axis.y);
  const auto quantise_component = [](double fraction) {
    return static_cast<std::int8_t>(std::lrint(fraction * axis_steps));
  };
  return get_cached_bands(
      {colour,
       {quantise_component(axis.x / projected_length), quantise_component(axis.y / projected_length),
        quantise_component(axis.z / glm::length(axis))},
       static_cast<std::uint8_t>(band_count)});
}

std::span<const ShadingBand> RoundShader::get_sphere_bands(Colour colour, std::size_t band_count) {
  return get_cached_bands({colour, {}, static_cast<std::uint8_t>(band_count)});
}

std::span<const ShadingBand> RoundShader::get_cached_bands(const CacheKey& key) {
  CacheEntry& entry = cache_[std::bit_cast<std::uint64_t>(key) * 0x9e3779b97f4a7c15 >> (64 - hash_bits)];
  if (entry.key == key) return entry.bands;
  const Vector projected_axis = Vector(key.axis[0], key.axis[1], 0) / axis_steps;
  const double axis_z = key.axis[2] / axis_steps;
  const Vector axis = projected_axis * std::sqrt(std::max(1 - axis_z * axis_z, 1e-4)) + axis_z * view_axis;
  entry = {key, projected_axis == Vector{} ? shade_sphere(key.colour, key.band_count)
                                           : shade_tube(key.colour, axis, key.band_count)};
  entry.bands.front().colour = parameters_.clamp_shade(entry.bands.front().colour);
  return entry.bands;
}

}  // namespace frond

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "frond/render_settings.hpp"
#include "render/mesh/polygon.hpp"
#include "render/view/render_parameters.hpp"

// Approximates 3D lighting with solid colours. Directions are in view space, with y up. Shades are quantised,
// so that more shapes share a path.
namespace frond {

// One of the successively narrower and brighter strokes that shade a round shape. Lengths are in radii.
struct ShadingBand {
  Vector offset{};
  double radius = 1;
  Colour colour;
};

Colour shade_flat(Colour colour, Vector normal);

// Returns bands, widest first, valid until the next call. Results are cached, since plants repeat directions
// and colours.
class RoundShader {
 public:
  explicit RoundShader(const RenderParameters& parameters) : parameters_(parameters) {}

  // `axis` must not be parallel to the view direction. It is quantised to about a degree.
  std::span<const ShadingBand> get_tube_bands(Colour colour, Vector axis, std::size_t band_count);
  std::span<const ShadingBand> get_sphere_bands(Colour colour, std::size_t band_count);

 private:
  struct CacheKey {
    Colour colour;
    std::array<std::int8_t, 3> axis{};  // projected x and y, then z; zero for a sphere
    std::uint8_t band_count = 0;

    bool operator==(const CacheKey&) const = default;
  };

  struct CacheEntry {
    CacheKey key;
    std::vector<ShadingBand> bands;
  };

  std::span<const ShadingBand> get_cached_bands(const CacheKey& key);

  static constexpr int hash_bits = 13;
  const RenderParameters& parameters_;
  std::vector<CacheEntry> cache_{std::size_t{1} << hash_bits};
};

}  // namespace frond

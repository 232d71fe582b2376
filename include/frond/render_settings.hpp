#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "frond/camera.hpp"

namespace frond {

// by_depth and by_position map the range from minimum to maximum onto the palette.
enum class Colouring : std::uint8_t { by_turtle, by_depth, by_position };

// How a scene is shown. `orbit` and `view` are the default camera.
struct RenderSettings {
  std::optional<double> width_unit{};          // the size of width 1, in steps
  std::optional<double> max_width_fraction{};  // otherwise: the widest line as a fraction of the scene's size
  double line_width = 1;                       // multiplies the resulting width
  std::vector<Colour> palette{};               // indices wrap; if empty, the default palette, which clamps
  std::optional<Colour> background{};
  Colouring colouring = Colouring::by_turtle;
  Orbit orbit{};
  std::optional<View> view{};  // default: the whole scene
  std::uint32_t samples_per_axis =
      4;  // of a pixel, 1 to 4, for a 3D or styled scene; not set by grammar files

  bool operator==(const RenderSettings&) const = default;
};

}  // namespace frond

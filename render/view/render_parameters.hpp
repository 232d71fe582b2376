#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "frond/camera.hpp"
#include "frond/render_settings.hpp"
#include "kernels/geometry/primitive_buffers.hpp"
#include "kernels/geometry/readback.hpp"
#include "kernels/runtime/layouts.h"
#include "render/view/shading.h"

namespace frond {

class PrintColourMap;

// The camera, line widths and colours of an image. Shared by the window and all exporters.
struct RenderParameters {
  Camera camera;                   // with a pivot
  Bounds bounds;                   // of all primitives, before the view transform
  Point origin{};                  // world-space origin of the primitives, `bounds` and `camera`
  double max_segment_length = 0;   // 0 if unknown
  double mean_segment_length = 1;  // in turtle units
  double line_width = 1;           // in pixels, for a relative width of 1
  std::vector<Colour> palette{{22, 46, 34}};
  layout::PaletteMapping palette_mapping{layout::palette_clamp, 1, 1};
  Colour background_colour{255, 255, 255};
  std::uint32_t samples_per_axis = 4;  // of a pixel, 1 to 4; only for the visibility rasteriser
  double max_relative_width = 1;
  bool is_simplified = false;  // a stroke may replace all geometry within a pixel of it
  std::shared_ptr<const PrintColourMap> print_colours{};  // set for a page that omits the background

  // For 3D primitives.
  [[nodiscard]] layout::ViewTransform get_view_transform() const;
  // In turtle units. On screen, a line is at least `min_line_width_pixels` wide.
  [[nodiscard]] double get_diameter(const Primitive& primitive) const;
  [[nodiscard]] Colour get_colour(const Primitive& primitive) const;
  // Keeps the lit colour of a surface that borders the page visible, if `print_colours` is set.
  [[nodiscard]] Colour clamp_shade(Colour shade) const;
};

inline constexpr double min_line_width_pixels = 0.6;

// Dark on white unless `settings` overrides it. The default line width follows the mean segment length.
// `stats` describes the primitives before the view transform.
RenderParameters make_render_parameters(const PrimitiveStream& primitives, const GeometryStats& stats,
                                        const RenderSettings& settings, const Camera& camera);

// Returns equivalent parameters for primitives whose coordinates are relative to `origin`.
RenderParameters shift_origin(RenderParameters parameters, Point origin);

// Whether all primitives are 2D lines of one width and colour.
bool has_uniform_style(const PrimitiveStream& primitives, const RenderParameters& parameters);

// Two-sided lighting of a 3D surface. `normal` is a unit vector in view space.
Colour apply_lighting(Colour colour, Point normal);

}  // namespace frond

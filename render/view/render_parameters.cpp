#include "render/view/render_parameters.hpp"

#include <algorithm>
#include <bit>

#include "kernels/geometry/view_transform.hpp"
#include "render/view/palette.hpp"
#include "render/view/print_colour_map.hpp"
#include "render/view/shading.h"

namespace frond {
namespace {

// Returns the width in pixels of a line of relative width 1.
double compute_line_width(const PrimitiveStream& primitives, const GeometryStats& stats,
                          const RenderSettings& settings, const RenderParameters& parameters) {
  const double pixels_per_unit = parameters.camera.get_pixels_per_unit();
  if (settings.width_unit) return *settings.width_unit * pixels_per_unit;
  if (stats.max_width == 0) return 1;

  const double extent_pixels = stats.bounds.get_extent() * pixels_per_unit;
  const double image_side = std::max(parameters.camera.size.width, parameters.camera.size.height);
  const bool is_tapered = stats.min_width < stats.max_width;
  // 3D tubes have a world-space width and scale with the zoom; 2D lines have a screen-space width. Tapered 2D
  // lines scale up to a limit, beyond which they would hide the detail.
  if (extent_pixels > 0 && (settings.max_width_fraction || is_tapered)) {
    const double reference_extent =
        primitives.is_3d ? extent_pixels : std::min(extent_pixels, is_tapered ? 8 * image_side : image_side);
    return settings.max_width_fraction.value_or(0.02) * reference_extent / stats.max_width;
  }
  // A quarter of the segment length keeps the gaps of a space-filling curve open. Lines under a pixel wide
  // only lose contrast.
  const double quarter_step = parameters.mean_segment_length * pixels_per_unit / 4;
  const double width = primitives.is_3d ? std::clamp(quarter_step, extent_pixels / 600, extent_pixels / 50)
                                        : std::clamp(quarter_step, image_side / 1200, image_side / 300);
  return std::max(width, 1.0) / stats.max_width;
}

}  // namespace

layout::ViewTransform RenderParameters::get_view_transform() const {
  return make_view_transform(camera.orbit, camera.pivot.value_or(Point{}));
}

double RenderParameters::get_diameter(const Primitive& primitive) const {
  return primitive.size_is_absolute ? primitive.size
                                    : primitive.size * line_width / camera.get_pixels_per_unit();
}

Colour RenderParameters::get_colour(const Primitive& primitive) const {
  const Colour colour =
      primitive.rgb
          ? *primitive.rgb
          : palette[layout::map_to_palette(palette_mapping, primitive.palette_index, primitive.index)];
  return print_colours ? print_colours->get_replacement(colour) : colour;
}

Colour RenderParameters::clamp_shade(Colour shade) const {
  return print_colours ? print_colours->clamp_shade(shade) : shade;
}

RenderParameters make_render_parameters(const PrimitiveStream& primitives, const GeometryStats& stats,
                                        const RenderSettings& settings, const Camera& camera) {
  RenderParameters parameters{.camera = camera,
                              .bounds = stats.bounds,
                              .max_segment_length = stats.max_line_length,
                              .samples_per_axis = settings.samples_per_axis,
                              .max_relative_width = stats.max_width};
  parameters.camera.pivot = camera.pivot.value_or(stats.bounds.get_centre());
  if (stats.total_length > 0) parameters.mean_segment_length = stats.total_length / stats.lines;
  parameters.line_width = settings.line_width * compute_line_width(primitives, stats, settings, parameters);
  assign_palette(primitives, stats, settings, parameters);
  return parameters;
}

RenderParameters shift_origin(RenderParameters parameters, Point origin) {
  parameters.camera.view.translate_centre(-origin);
  parameters.bounds = parameters.bounds.translate(-origin);
  parameters.camera.pivot = parameters.camera.pivot.value_or(Point{}) - origin;
  parameters.origin = origin;
  return parameters;
}

bool has_uniform_style(const PrimitiveStream& primitives, const RenderParameters& parameters) {
  return !primitives.has_styles && !primitives.is_3d && parameters.palette.size() == 1;
}

Colour apply_lighting(Colour colour, Point normal) {
  return std::bit_cast<Colour>(
      layout::compute_lit_colour(std::bit_cast<std::uint32_t>(colour), static_cast<float>(normal.x),
                                 static_cast<float>(normal.y), static_cast<float>(normal.z)));
}

}  // namespace frond

#pragma once

// Selects the geometry for one image: a scene's primitives or, with level of detail, only those nodes of its
// instance hierarchy that intersect the viewport and exceed a pixel. The host computes their transforms in
// extended precision, and the device expands them, so any generation renders at any zoom.

#include "render/view/scene_view.hpp"

namespace frond {

// The input of the rasteriser or the SVG writer for one image.
struct RenderInput {
  PrimitiveStream primitives;
  RenderParameters parameters;  // in the units of `primitives`, which may not be turtle units
  bool is_degraded = false;     // less detail than requested, to stay within a budget
};

// With level of detail, keeps the rasterisation cost proportional to the pixel count. 3D primitives stay in
// world space.
RenderInput prepare_raster_input(const Scene& scene, const RenderParameters& parameters);

// With level of detail, omits what is outside the view or smaller than `detail` pixels. With a `detail` of 0,
// throws TooManyPrimitivesError as soon as the visible lines are certain to exceed `max_lines`. 3D primitives
// are in view space.
RenderInput prepare_vector_input(const Scene& scene, const RenderParameters& parameters, double detail,
                                 std::uint64_t max_lines);

}  // namespace frond

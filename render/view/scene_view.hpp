#pragma once

#include "kernels/geometry/scene_geometry.hpp"
#include "render/view/render_parameters.hpp"

namespace frond {

RenderParameters make_render_parameters(const Scene& scene, const RenderSettings& settings,
                                        const Camera& camera);

// For a camera that fits `view_bounds` in an image of the default size.
RenderParameters make_default_render_parameters(const Scene& scene, const RenderSettings& settings,
                                                const Bounds& view_bounds);

// `view_bounds`, padded for the scene's widest line.
Bounds compute_stroke_bounds(const Scene& scene, const RenderSettings& settings, const Bounds& view_bounds);

// The magnitude at which a float has the same rounding error as the scene's coordinates.
double get_precision_magnitude(const Scene& scene, const Bounds& view_bounds);

}  // namespace frond

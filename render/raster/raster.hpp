#pragma once

#include <functional>
#include <span>

#include "kernels/geometry/primitive_buffers.hpp"
#include "kernels/runtime/device_context.hpp"
#include "render/view/render_parameters.hpp"

namespace frond {

// Renders into `image`, reusing its memory. Anti-aliased. 2D primitives are drawn in word order; 3D ones are
// lit and depth-tested, in the view space of the camera. Blocks.
void rasterise_image(DeviceContext& device, const PrimitiveStream& primitives,
                     const RenderParameters& parameters, Image& image);

// Like rasterise_image(), but calls `on_band` with bands of whole rows from the top, so that a large image is
// never wholly in memory.
void rasterise_in_bands(DeviceContext& device, const PrimitiveStream& primitives,
                        const RenderParameters& parameters,
                        const std::function<void(std::span<const Colour>)>& on_band);

}  // namespace frond

#pragma once

#include "frond/types.hpp"
#include "kernels/runtime/device_context.hpp"
#include "render/export/svg_grid.hpp"
#include "render/view/render_parameters.hpp"

namespace frond {

// Writes any primitives as paths with their own width and colour attributes. Blocks.
void write_svg_primitives(DeviceContext& device, const PrimitiveStream& primitives,
                          const RenderParameters& parameters, const SvgGrid& grid, const ByteSink& sink);

}  // namespace frond

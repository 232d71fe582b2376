#pragma once

#include "frond/types.hpp"
#include "kernels/runtime/device_context.hpp"
#include "render/export/svg_grid.hpp"
#include "render/view/render_parameters.hpp"

namespace frond {

// Writes 2D lines as paths without width or colour attributes, several times faster than
// write_svg_primitives(). Lines are clipped `clip_margin` outside the image. Blocks.
void write_svg_lines(DeviceContext& device, const PrimitiveStream& primitives,
                     const RenderParameters& parameters, const SvgGrid& grid, double clip_margin,
                     const ByteSink& sink);

}  // namespace frond

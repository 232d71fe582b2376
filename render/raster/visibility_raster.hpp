#pragma once

#include "render/raster/raster_uniforms.hpp"

namespace frond {

// Rasterises 2D or 3D primitives of any shape, width and colour.
void rasterise_visibility(DeviceContext& device, const PrimitiveStream& primitives,
                          const RenderParameters& parameters, const BandCallback& on_band);

}  // namespace frond

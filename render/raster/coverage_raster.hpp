#pragma once

#include "render/raster/raster_uniforms.hpp"

namespace frond {

// Rasterises 2D lines of one colour and one width, which must be at least a pixel.
void rasterise_coverage(DeviceContext& device, const PrimitiveStream& primitives,
                        const RenderParameters& parameters, const BandCallback& on_band);

}  // namespace frond

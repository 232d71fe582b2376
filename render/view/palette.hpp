#pragma once

#include "render/view/render_parameters.hpp"

namespace frond {

// Sets `background_colour`, `palette` and `palette_mapping` in `parameters`.
void assign_palette(const PrimitiveStream& primitives, const GeometryStats& stats,
                    const RenderSettings& settings, RenderParameters& parameters);

}  // namespace frond

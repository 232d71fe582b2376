#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "kernels/runtime/device_context.hpp"
#include "render/export/plotter/strokes.hpp"
#include "render/export/svg_grid.hpp"
#include "render/view/render_parameters.hpp"

namespace frond {

using PlotterLayerCallback = std::function<void(Colour pen, std::span<const Polyline> strokes)>;

// Calls `on_layer` for each of at most `max_pens` pens, with centre lines and outlines only: deduplicated,
// joined and ordered. Holds all edges in memory. Blocks.
void generate_plotter_layers(DeviceContext& device, const PrimitiveStream& primitives,
                             const RenderParameters& parameters, const SvgGrid& grid, std::size_t max_pens,
                             const PlotterLayerCallback& on_layer);

}  // namespace frond

#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "frond/types.hpp"
#include "kernels/geometry/primitive_buffers.hpp"
#include "kernels/runtime/device_context.hpp"
#include "render/view/page_layout.hpp"
#include "render/view/render_parameters.hpp"

namespace frond {

struct PlotterOptions {
  std::uint32_t pen_count = 1;
  double pen_width = 1;  // in pixels
};

struct SvgOptions {
  std::optional<PageLayout> page{};            // physical size, no background, strokes clipped to the page
  std::optional<Colour> omitted_background{};  // with `page`: colours visible on it stay visible on white
  std::optional<PlotterOptions> plotter{};
  std::string metadata{};  // XML
};

// librsvg rejects a file with more paths.
inline constexpr std::uint64_t max_loadable_paths = 1'000'000;

// Writes the visible primitives as paths, with collinear segments merged. 2D primitives are drawn in word
// order. 3D ones, which must be in view space, are shaded and drawn from back to front. `sink` may be called
// on other threads, one call at a time. Blocks. Returns the number of paths with their own style attributes,
// which is otherwise unbounded.
std::uint64_t write_svg(DeviceContext& device, const PrimitiveStream& primitives, RenderParameters parameters,
                        const SvgOptions& options, const ByteSink& sink);

}  // namespace frond

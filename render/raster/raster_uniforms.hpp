#pragma once

#include <cstdint>
#include <functional>

#include "kernels/runtime/device_context.hpp"
#include "render/raster/raster_layouts.h"
#include "render/view/render_parameters.hpp"

namespace frond {

// Receives the pixels of a band of whole rows. Bands arrive from top to bottom.
using BandCallback = std::function<void(const Buffer<Colour>&)>;

// Returns uniforms for the whole image, at `samples_per_axis` samples along each side of a pixel.
layout::RasterUniforms make_raster_uniforms(const RenderParameters& parameters,
                                            std::uint32_t samples_per_axis);

// Returns `size` zeros. `clear_kernel` is the rasteriser's clear_pixels, which on a CPU is faster than the
// driver's buffer fill.
template <class T>
Buffer<T> allocate_framebuffer(DeviceContext& device, const Kernel& clear_kernel, std::uint32_t size) {
  auto framebuffer = device.allocate<T>(size);
  device.launch_tiles(clear_kernel, size, {framebuffer, size});
  return framebuffer;
}

// The work-group count for kernels that start with is_idle_group().
inline std::uint64_t add_idle_groups(const LaunchConfig& launch_config, std::uint64_t group_count) {
  return launch_config.group_size == 1 ? group_count * layout::groups_per_core : group_count;
}

// The number of samples in the band of `uniforms` that one line may cover: the mean line on a CPU, the
// longest on a GPU.
double estimate_line_samples(const LaunchConfig& launch_config, const RenderParameters& parameters,
                             const layout::RasterUniforms& uniforms);

// The primitive count for one launch into the band of `uniforms`. Desktop drivers abort a launch that takes
// seconds.
std::uint64_t compute_primitives_per_launch(const LaunchConfig& launch_config,
                                            const RenderParameters& parameters,
                                            const layout::RasterUniforms& uniforms);

// Calls `launch` with uniforms for consecutive ranges of at most `launch_size` primitives of `slice`.
void for_each_launch(DeviceContext& device, layout::RasterUniforms uniforms,
                     const PrimitiveStream& primitives, const PrimitiveBuffers& slice,
                     std::uint64_t launch_size, const std::function<void(layout::RasterUniforms)>& launch);

}  // namespace frond

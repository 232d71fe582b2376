#include "kernels/runtime/launch_config.hpp"

#include <algorithm>
#include <bit>

#include "kernels/runtime/layouts.h"

namespace frond {

LaunchConfig choose_launch_config(const DeviceInfo& device) {
  if (device.kind == DeviceKind::cpu) {
    // A work-group of one runs as a serial loop, and needs no barriers.
    return {.group_size = 1,
            .run_length = 1024,
            .max_run_length = 4096,
            .staged_run_length = 1024,
            .saturating_groups = 16 * device.compute_units,
            .max_span_stores = 1 << 16,
            .min_chunk = 1024,
            .max_chunk = 4096,
            .unaligned_loads = true,
            .stores_programs = true,
            .min_instanced_symbols = 1 << 15,
            .min_lod_lines = 1 << 18,
            .max_host_steps = 1 << 20,
            .slice_symbols = 1 << 22,
            .max_launch_groups = std::uint64_t{2048} * device.compute_units,
            .cached_samples = 1 << 20};
  }
  // The bracket scan needs the most local memory per work-item.
  constexpr std::uint64_t local_bytes_per_item = layout::max_staged_bytes + 16;
  const std::uint64_t max_items =
      std::min({std::uint64_t{device.max_group_size}, device.local_memory_bytes / local_bytes_per_item,
                std::uint64_t{64}});
  return {.group_size = static_cast<std::uint32_t>(std::bit_floor(max_items)),
          .run_length = 8,
          .max_run_length = 32,
          .staged_run_length = 2,
          .saturating_groups = 32 * device.compute_units,
          .max_span_stores = 16,
          .min_chunk = 32,
          .max_chunk = 512,
          .unaligned_loads = false,
          .min_instanced_symbols = 1 << 20,
          .min_lod_lines = 1 << 22,
          .strokes_per_pixel = std::clamp(device.compute_units, 32U, 64U),
          .max_host_steps = 1 << 15,
          // A slice can need tens of bytes per symbol, and several slices are pending at once.
          .slice_symbols = std::min(std::uint64_t{device.compute_units} << 21, device.max_buffer_bytes / 128),
          .max_launch_groups = std::uint64_t{2048} * device.compute_units,
          .max_serial_steps = 1 << 16};
}

}  // namespace frond

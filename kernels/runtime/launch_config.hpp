#pragma once

#include <cstdint>
#include <optional>

#include "frond/device.hpp"

namespace frond {

// A typical ratio, used to size slices.
inline constexpr std::uint64_t typical_symbols_per_primitive = 4;

// How work is divided on a device. All values give the same words, and the same geometry to within rounding.
// Only the level of detail of an image depends on them.
struct LaunchConfig {
  std::uint32_t group_size = 1;         // a power of two, at most 256
  std::uint32_t run_length = 1;         // consecutive symbols or scan values per work-item
  std::uint32_t max_run_length = 1;     // for a long word with short successors
  std::uint32_t staged_run_length = 1;  // for long successors, whose offsets need local memory
  std::uint32_t saturating_groups = 1;  // work-groups needed to saturate the device
  std::uint32_t max_span_stores = 1;    // 16-byte stores per work-item in a scatter
  std::uint32_t min_chunk = 32;         // symbols per work-item in the bracket scan;
  std::uint32_t max_chunk = 32;         // both multiples of 32
  bool unaligned_loads = false;         // whether unaligned 16-byte loads are fast
  bool stores_programs = false;         // for a driver whose own cache lookup is slow
  bool fuse_generations = true;
  bool emulates_rounding = false;           // even if the device rounds division and sqrt correctly
  std::uint64_t min_instanced_symbols = 0;  // shorter words are interpreted without instancing

  std::uint64_t min_lod_lines = 0;            // smaller scenes are cached whole, without LOD
  std::uint32_t strokes_per_pixel = 32;       // the LOD budget
  std::uint64_t max_host_steps = 0;           // a pass with fewer interpreter steps runs on the host
  std::uint64_t slice_symbols = 1 << 22;      // longer words are streamed in slices
  std::uint64_t max_launch_groups = 1 << 12;  // larger launches are split, to bound their duration
  // The limits per launch of one work-item's interpreter steps, and of one work-group's polygon edges. Only
  // GPU drivers have a timeout.
  std::optional<std::uint64_t> max_serial_steps{};
  std::uint32_t max_launch_edges = 1 << 21;

  std::uint32_t band_samples = 1 << 25;    // a larger image is rasterised in bands
  std::uint32_t cached_samples = 1 << 25;  // as is one above this, if it has few primitives

  [[nodiscard]] std::uint64_t get_slice_primitives() const {
    return (slice_symbols + typical_symbols_per_primitive - 1) / typical_symbols_per_primitive;
  }

  // The symbols or scan values per work-group.
  [[nodiscard]] std::uint32_t get_tile_size() const { return group_size * run_length; }
};

LaunchConfig choose_launch_config(const DeviceInfo& device);

constexpr std::uint64_t divide_up(std::uint64_t count, std::uint64_t divisor) {
  return count / divisor + (count % divisor == 0 ? 0 : 1);
}

// The part size that divides `count` evenly into the fewest parts of at most `max_size`.
constexpr std::uint64_t get_even_part_size(std::uint64_t count, std::uint64_t max_size) {
  return count == 0 ? 0 : divide_up(count, divide_up(count, max_size));
}

}  // namespace frond

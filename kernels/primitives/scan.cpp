#include "kernels/primitives/scan.hpp"

#include <algorithm>

#include "kernels/runtime/programs.hpp"

namespace frond {

void scan_exclusive(DeviceContext& device, const Buffer<std::uint64_t>& values, std::uint64_t row_count,
                    Stage stage) {
  const std::uint64_t row_size = values.size() / row_count;
  const LaunchConfig& launch_config = device.get_launch_config();
  // One long tile is faster than two more launches.
  const std::uint64_t single_tile_run = divide_up(row_size, launch_config.group_size);
  const auto run_length =
      static_cast<std::uint32_t>(single_tile_run <= 2 * std::uint64_t{launch_config.max_run_length}
                                     ? std::max<std::uint64_t>(single_tile_run, 1)
                                     : launch_config.run_length);
  const std::uint64_t tiles_per_row =
      divide_up(row_size, std::uint64_t{run_length} * launch_config.group_size);
  const std::uint64_t tiles = tiles_per_row * row_count;

  Buffer<std::uint64_t> tile_offsets;
  if (tiles_per_row > 1) {
    tile_offsets = device.allocate<std::uint64_t>(tiles);
    device.launch({get_core_program(), "sum_tiles", stage}, tiles,
                  {values, row_size, tiles_per_row, run_length, tile_offsets});
    scan_exclusive(device, tile_offsets, row_count, stage);
  }
  device.launch({get_core_program(), "scan_tiles", stage}, tiles,
                {values, row_size, tiles_per_row, run_length, tile_offsets});
}

}  // namespace frond

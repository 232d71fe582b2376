#include "kernels/primitives/rewrite.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "kernels/primitives/scan.hpp"
#include "kernels/runtime/programs.hpp"

namespace frond {
namespace {

bool has_short_successors(const SuccessorTable& table) { return table.max_length <= 64; }

std::uint32_t choose_run_length(const LaunchConfig& launch_config, const KeyRange& keys,
                                const SuccessorTable& table, std::uint32_t max_run_length) {
  // The local memory of scatter.cl is sized for this run length.
  if (!has_short_successors(table)) return launch_config.staged_run_length;
  const std::uint64_t ideal_length =
      std::bit_floor(keys.size / launch_config.saturating_groups / launch_config.group_size);
  return std::min(static_cast<std::uint32_t>(std::clamp<std::uint64_t>(ideal_length, launch_config.run_length,
                                                                       launch_config.max_run_length)),
                  max_run_length);
}

}  // namespace

Rewrite::Rewrite(DeviceContext& device, KeyRange keys, SuccessorTable table, std::uint32_t max_run_length)
    : device_(&device), keys_(std::move(keys)), table_(std::move(table)) {
  pass_.word_start = keys_.start;
  pass_.word_size = keys_.size;
  pass_.table_start = table_.start;
  pass_.run_length = choose_run_length(device.get_launch_config(), keys_, table_, max_run_length);
  pass_.tile_count =
      divide_up(keys_.size, std::uint64_t{pass_.run_length} * device.get_launch_config().group_size);
  pass_.key_bytes = keys_.key_bytes;
}

void Rewrite::count() { count_with({get_core_program(), "count", Stage::count}, {}); }

void Rewrite::count_with(const Kernel& kernel, const Arguments& extra_arguments) {
  tile_offsets_ = device_->allocate<std::uint64_t>(pass_.tile_count + 1);
  launch(kernel, tile_offsets_.size(), extra_arguments);
}

void Rewrite::scan() { frond::scan_exclusive(*device_, tile_offsets_, 1, Stage::scan); }

void Rewrite::count_and_scan() {
  constexpr std::uint64_t max_serial_tiles = 8;
  if (pass_.tile_count > max_serial_tiles || device_->is_profiling()) {
    count();
    scan();
    return;
  }
  tile_offsets_ = device_->allocate<std::uint64_t>(pass_.tile_count + 1);
  launch({get_core_program(), "count_and_scan_serial", Stage::count}, 1, {});
}

std::uint64_t Rewrite::read_total() const { return device_->read_one(tile_offsets_, pass_.tile_count); }

Buffer<Symbol> Rewrite::scatter(const Buffer<Symbol>& text, std::uint64_t output_size, OutputWindow window) {
  auto output = device_->allocate<Symbol>(window.size);
  pass_.output_size = output_size;
  if (has_short_successors(table_)) {
    launch_by_tile({get_core_program(), "scatter_short", Stage::scatter}, {text, output});
  } else {
    launch_by_span({get_core_program(), "scatter", Stage::scatter}, output_size, window, sizeof(Symbol),
                   {text, output});
  }
  return output;
}

void Rewrite::launch_by_tile(const Kernel& kernel, const Arguments& extra_arguments) const {
  launch(kernel, pass_.tile_count, extra_arguments);
}

void Rewrite::launch_by_span(const Kernel& kernel, std::uint64_t output_size, OutputWindow window,
                             std::size_t element_bytes, const Arguments& extra_arguments) {
  // Long spans amortise finding and staging their tiles, but there must be enough spans to saturate the
  // device, and to bound the tiles per span.
  const LaunchConfig& launch_config = device_->get_launch_config();
  if (window.size == 0) return;
  const std::uint64_t min_group_count = std::max<std::uint64_t>(
      launch_config.saturating_groups, pass_.tile_count / (output_size / window.size) / 16);
  const std::uint64_t elements_per_store = launch_config.group_size * (16 / element_bytes);
  const std::uint64_t stores = divide_up(window.size, min_group_count * elements_per_store);
  pass_.output_size = output_size;
  pass_.span_size = std::clamp<std::uint64_t>(stores, 1, launch_config.max_span_stores) * elements_per_store;
  pass_.window_start = window.start;
  pass_.window_end = window.start + window.size;
  launch(kernel, divide_up(window.size, pass_.span_size), extra_arguments);
}

void Rewrite::launch(const Kernel& kernel, std::uint64_t group_count,
                     const Arguments& extra_arguments) const {
  device_->launch(kernel, group_count,
                  concatenate({pass_, keys_.buffer, table_.successors, tile_offsets_}, extra_arguments));
}

}  // namespace frond

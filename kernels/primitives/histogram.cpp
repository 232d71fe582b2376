#include "kernels/primitives/histogram.hpp"

#include <algorithm>
#include <bit>

#include "kernels/runtime/layouts.h"
#include "kernels/runtime/programs.hpp"

namespace frond {

SymbolHistogram compute_histogram(DeviceContext& device, const Buffer<Symbol>& word,
                                  std::size_t alphabet_size) {
  if (word.empty()) return SymbolHistogram(alphabet_size);
  const LaunchConfig& launch_config = device.get_launch_config();
  const std::uint64_t symbols_per_load = std::uint64_t{16} * launch_config.group_size;
  constexpr std::uint64_t max_span = std::uint64_t{1} << 30;  // keeps a group's counts within 32 bits
  const std::uint64_t span =
      std::min(divide_up(word.size(), symbols_per_load * launch_config.saturating_groups) * symbols_per_load,
               max_span);
  const std::uint64_t groups = divide_up(word.size(), span);
  const auto symbols = static_cast<std::uint32_t>(alphabet_size);
  const std::uint32_t replica_count = std::min(32U, std::bit_floor(layout::histogram_bin_count / symbols));

  const auto group_counts = device.allocate<std::uint32_t>(groups * symbols);
  const auto totals = device.allocate<std::uint64_t>(symbols);
  device.launch({get_core_program(), "histogram_groups", Stage::histogram}, groups,
                {word, word.size(), span, symbols, replica_count, group_counts});
  device.launch({get_core_program(), "histogram_totals", Stage::histogram}, symbols,
                {group_counts, groups, totals});
  return device.read_all(totals);
}

}  // namespace frond

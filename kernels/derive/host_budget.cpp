#include "kernels/derive/host_budget.hpp"

#include <algorithm>
#include <optional>

namespace frond {
namespace {

// Opening a device takes as long as some 10^8 interpreter steps. So until it is open, the host also runs long
// passes, up to that total. From half of it on, the device opens in the background.
constexpr std::uint64_t min_long_pass_steps = 1 << 15;
constexpr std::uint64_t device_opening_steps = 1 << 27;
// Only a word that grows at its ends gets this large on the host. Memory limits are known once the device is
// open.
constexpr std::uint64_t max_word_bytes = 1 << 29;
constexpr std::uint64_t max_word_bytes_before_opening = 1 << 25;

}  // namespace

HostRewriter::Limits HostBudget::get_limits() const {
  const std::optional<std::uint64_t> max_steps = device_.get_max_host_steps();
  if (device_.is_open())
    return {*max_steps, std::min(max_word_bytes, device_.get_info().max_buffer_bytes / 8)};
  return {max_steps.value_or(device_opening_steps - std::min(long_pass_steps_, device_opening_steps)),
          max_word_bytes_before_opening};
}

void HostBudget::add_pass(std::uint64_t step_count) {
  if (device_.is_open() || step_count < min_long_pass_steps) return;
  long_pass_steps_ += step_count;
  if (long_pass_steps_ > device_opening_steps / 2) device_.prepare_in_background();
}

}  // namespace frond

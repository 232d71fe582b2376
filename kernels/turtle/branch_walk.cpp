#include "kernels/turtle/branch_walk.hpp"

#include <algorithm>
#include <utility>

#include "kernels/primitives/links.hpp"
#include "kernels/runtime/layouts.h"
#include "kernels/turtle/turtle_layouts.h"

namespace frond {

void walk_branches(DeviceContext& device, const Buffer<Symbol>& word,
                   const BracketScanOperator& scan_operator, std::uint64_t branch_count,
                   BracketCheck bracket_check, BracketCarry& carry) {
  BracketCarry next{{}, carry.depth, carry.has_next_slice};
  const Links links = link_symbols(device, word, scan_operator.roles, {.ends = true}, bracket_check,
                                   scan_operator.stage, &next);
  require_linkable(next.depth);
  next.stack = carry.has_next_slice ? device.allocate<std::byte>((next.depth + 1) * scan_operator.state_bytes)
                                    : Buffer<std::byte>();
  device.copy(carry.stack, 0, std::min(carry.stack.size(), next.stack.size()), next.stack, 0);
  const auto first_depth = static_cast<std::uint32_t>(carry.depth);
  const std::uint64_t queue_bytes =
      (branch_count + 1) * (sizeof(layout::BranchStart) + scan_operator.state_bytes);
  Buffer<std::byte> branches;
  for (std::uint32_t count = 1; count > 0;) {
    Buffer<std::byte> queue = device.allocate<std::byte>(queue_bytes);
    const auto queue_size = device.allocate_zeros<std::uint32_t>(1);
    device.launch_items(
        {scan_operator.program, "walk_branches", scan_operator.stage}, count,
        concatenate({word, scan_operator.roles, static_cast<std::uint32_t>(word.size()), links.ends, branches,
                     count, queue, queue_size, first_depth, carry.stack, next.stack},
                    scan_operator.arguments));
    count = device.read_one(queue_size, 0);
    branches = std::move(queue);
  }
  carry = next;
}

void add_branch_walk_memory(MemoryEstimate& estimate, std::uint64_t word_size, std::uint64_t branch_count,
                            std::size_t state_bytes) {
  estimate.add_buffer(word_size, LinkRequest{.ends = true}.get_bytes_per_symbol());
  const std::uint64_t branch_bytes = sizeof(layout::BranchStart) + state_bytes;
  estimate.add_arrays(branch_count, 2 * branch_bytes, branch_bytes);
}

}  // namespace frond

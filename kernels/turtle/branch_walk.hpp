#pragma once

#include <cstdint>

#include "kernels/primitives/bracket_scan.hpp"

namespace frond {

// Like scan_brackets, for an operator that is not associative and whose program ends in branch_walk.cl.
// `branch_count` is the number of opening brackets. Blocks after each launch.
void walk_branches(DeviceContext& device, const Buffer<Symbol>& word,
                   const BracketScanOperator& scan_operator, std::uint64_t branch_count,
                   BracketCheck bracket_check, BracketCarry& carry);

// Adds the memory that walk_branches needs beyond one bracket scan.
void add_branch_walk_memory(MemoryEstimate& estimate, std::uint64_t word_size, std::uint64_t branch_count,
                            std::size_t state_bytes);

}  // namespace frond

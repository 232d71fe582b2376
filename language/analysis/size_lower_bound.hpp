#pragma once

#include <cstdint>

#include "language/grammar/grammar.hpp"

namespace frond {

// Both counts saturate.
struct SizeLowerBound {
  std::uint64_t symbol_count = 0;
  std::uint64_t segment_count = 0;
};

// A lower bound on the size of `generation` over all selections of productions. It may be very loose.
SizeLowerBound compute_size_lower_bound(const Grammar& grammar, Generation generation);

}  // namespace frond

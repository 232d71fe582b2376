#pragma once

#include <cstdint>

#include "frond/types.hpp"

namespace frond {

// Counts saturate: this value means 2^64 - 1 or more.
inline constexpr std::uint64_t saturated_count = no_limit;

constexpr std::uint64_t saturating_add(std::uint64_t left, std::uint64_t right) {
  return __builtin_add_overflow(left, right, &left) ? saturated_count : left;
}

constexpr std::uint64_t saturating_multiply(std::uint64_t left, std::uint64_t right) {
  return __builtin_mul_overflow(left, right, &left) ? saturated_count : left;
}

}  // namespace frond

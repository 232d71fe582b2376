#pragma once

// The OpenCL C functions that the shared headers call, for the host.

#include <algorithm>
#include <cfloat>
#include <climits>
#include <cmath>
#include <numbers>

#include "kernels/runtime/layouts.h"

namespace frond::layout {

// NOLINTBEGIN(misc-unused-using-decls): the shared headers use them.
using std::ceil, std::floor, std::round, std::trunc, std::fabs, std::fmod, std::fmin, std::fmax;
using std::exp, std::log, std::pow, std::isinf, std::min, std::max;
// NOLINTEND(misc-unused-using-decls)

inline float divide_exactly(float dividend, float divisor) { return dividend / divisor; }
inline float sqrt_exactly(float value) { return std::sqrt(value); }

// sin(pi * (half_turns + quarter_turns / 2)), which is exact at right angles. Requires |half_turns| <= 2.
inline float compute_shifted_sine(float half_turns, int quarter_turns) {
  if (std::isnan(half_turns)) return half_turns;
  const int nearest = static_cast<int>(2.0 * half_turns + 8.5) - 8;
  const double radians = (half_turns - nearest / 2.0) * std::numbers::pi;
  const int quadrant = (nearest + quarter_turns) & 3;
  const double magnitude = quadrant % 2 == 0 ? std::sin(radians) : std::cos(radians);
  return static_cast<float>(quadrant < 2 ? magnitude : 0 - magnitude);
}

inline float sinpi(float half_turns) { return compute_shifted_sine(half_turns, 0); }
inline float cospi(float half_turns) { return compute_shifted_sine(half_turns, 1); }
inline float asinpi(double value) { return static_cast<float>(std::asin(value) / std::numbers::pi); }
inline float acospi(double value) { return static_cast<float>(std::acos(value) / std::numbers::pi); }
inline float atanpi(double value) { return static_cast<float>(std::atan(value) / std::numbers::pi); }
inline float atan2pi(double y, double x) { return static_cast<float>(std::atan2(y, x) / std::numbers::pi); }

inline void atomic_min(uint* target, uint value) { *target = std::min(*target, value); }

}  // namespace frond::layout

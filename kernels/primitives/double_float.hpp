#pragma once

#include "kernels/runtime/layouts.h"

namespace frond {

// Two double-floats, in the layout that df_unpack reads.
inline layout::float4 pack_double_floats(double x, double y) {
  // GCC 12's vectoriser drops a pair of conversions from double to float and back, and the low parts with it.
  const volatile auto high_x = static_cast<float>(x);
  const volatile auto high_y = static_cast<float>(y);
  return {{high_x, high_y, static_cast<float>(x - high_x), static_cast<float>(y - high_y)}};
}

}  // namespace frond

#pragma once

#include <cstdint>

#include "kernels/runtime/device_context.hpp"

namespace frond {

// Replaces each of the `row_count` equal rows of `values` by its exclusive prefix sum, modulo 2^64.
// Asynchronous.
void scan_exclusive(DeviceContext& device, const Buffer<std::uint64_t>& values, std::uint64_t row_count,
                    Stage stage);

}  // namespace frond

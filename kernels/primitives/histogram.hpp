#pragma once

#include <cstddef>

#include "kernels/runtime/device_context.hpp"
#include "language/grammar/symbol.hpp"

namespace frond {

// Counts each symbol of `word`. Blocks.
SymbolHistogram compute_histogram(DeviceContext& device, const Buffer<Symbol>& word,
                                  std::size_t alphabet_size);

}  // namespace frond

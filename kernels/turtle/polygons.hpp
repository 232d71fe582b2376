#pragma once

#include <array>
#include <cstdint>

#include "kernels/runtime/device_context.hpp"
#include "language/analysis/growth_matrix.hpp"
#include "language/grammar/grammar.hpp"

namespace frond {

// The indices at which the turtle writes vertices. Empty for a word without polygons.
struct PolygonLayout {
  Buffer<std::array<std::uint32_t, 2>> vertex_slots;  // see polygons.cl
  Buffer<std::uint64_t> starts;
  std::uint64_t vertex_count = 0;
  std::uint32_t max_polygon_size = 0;  // as in PrimitiveBuffers
};

// `histogram` is that of `word`. Blocks. Throws GrammarError unless every polygon is opened and closed.
PolygonLayout compute_polygon_layout(DeviceContext& device, const Grammar& grammar,
                                     const Buffer<Symbol>& word, const SymbolHistogram& histogram);

}  // namespace frond

#pragma once

#include "kernels/derive/derivation.hpp"
#include "kernels/geometry/primitive_buffers.hpp"
#include "kernels/turtle/command_table.hpp"

namespace frond {

// With the grammar, this determines the primitives and their slices.
struct GeometryOptions {
  DerivationOptions derivation;  // the word is always interpreted
  TurtleOptions turtle{};
  std::uint64_t max_primitives = no_limit;  // each polygon vertex counts too

  bool operator==(const GeometryOptions&) const = default;
};

// Derives the word and runs the turtle over it, or expands instances where that is faster. Calls `on_slice`
// with each non-empty slice of primitives, which the device may still be writing. Holds only the word's
// slices, its open brackets and one polygon. Returns and throws as Derivation::stream_word does. Also throws
// TooManyPrimitivesError, and GrammarError for an unmatched brace.
std::uint64_t stream_geometry(DeviceContext& device, const Grammar& grammar, GeometryOptions options,
                              const PrimitiveSliceCallback& on_slice);

// The same primitives as one slice.
PrimitiveBuffers generate_geometry(DeviceContext& device, const Grammar& grammar, GeometryOptions options);

// The memory for the primitives as one slice. Requires has_growth_matrix(grammar).
MemoryEstimate estimate_geometry_memory(const Grammar& grammar, Generation generation,
                                        const TurtleOptions& options, const LaunchConfig& launch_config);

}  // namespace frond

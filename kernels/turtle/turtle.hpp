#pragma once

#include <span>

#include "kernels/geometry/heading.hpp"
#include "kernels/geometry/primitive_buffers.hpp"
#include "kernels/primitives/bracket_scan.hpp"
#include "kernels/primitives/word.hpp"
#include "kernels/turtle/command_table.hpp"

namespace frond {

// The turtle's state between two slices of a word.
struct TurtleCarry {
  BracketCarry turtle;
  BracketCarry mirror;
};

// Runs the turtle over `word`, whose histogram is given. Blocks and throws like scan_brackets and
// compute_polygon_layout.
PrimitiveBuffers interpret_word(DeviceContext& device, const Grammar& grammar, const Word& word,
                                const SymbolHistogram& histogram, const TurtleOptions& options,
                                TurtleCarry* carry = nullptr);

// Returns the turtle's pose before each symbol, as a segment along its unit forward vector. `transforms` is
// indexed by symbol. Requires matching brackets.
Buffer<Segment> compute_poses(DeviceContext& device, const Grammar& grammar, const TurtleOptions& options,
                              const Buffer<Symbol>& word, std::span<const RigidTransform2d> transforms,
                              BracketCarry& carry);

// Adds the memory that interpret_word allocates for a word with this histogram.
void add_turtle_memory(MemoryEstimate& estimate, const LaunchConfig& launch_config, const Grammar& grammar,
                       const TurtleOptions& options, const SymbolHistogram& histogram);

// Throws TooLargeError, naming `generation`, unless interpreting a word with this histogram fits in memory.
void require_turtle_memory(const DeviceContext& device, const Grammar& grammar, const TurtleOptions& options,
                           std::uint32_t stride, const SymbolHistogram& histogram, Generation generation);

}  // namespace frond

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/runtime/device_context.hpp"
#include "kernels/runtime/memory_estimate.hpp"
#include "language/grammar/symbol.hpp"

namespace frond {

class UnmatchedBracketError : public Error {
 public:
  UnmatchedBracketError() : Error("the word has an unmatched ']'") {}
};

// An operator of the bracket scan, with its arguments.
struct BracketScanOperator {
  Program program;  // the operator's source, followed by bracket_scan.cl
  std::size_t state_bytes;
  Stage stage;
  Buffer<std::uint8_t> roles;  // by symbol
  Arguments arguments;         // its SCAN_PARAMETERS
};

// The state of a bracket scan between two slices of a word.
struct BracketCarry {
  Buffer<std::byte> stack;  // the state at each open bracket, then the current state; initially empty
  std::uint64_t depth = 0;
  bool has_next_slice = false;
};

enum class BracketCheck : std::uint8_t { unnecessary, required };

// Scans `word` with `scan_operator`, restoring the state at each closing bracket. Blocks only for a long
// word, a carry, or a bracket check, which throws UnmatchedBracketError for an unmatched closing bracket.
void scan_brackets(DeviceContext& device, const Buffer<Symbol>& word,
                   const BracketScanOperator& scan_operator, BracketCheck bracket_check,
                   BracketCarry* carry = nullptr);

// Adds the memory of scan_brackets, for a nesting depth that is typical of plants. The scan itself throws
// TooLargeError if the brackets nest too deeply for the device.
void add_bracket_scan_memory(MemoryEstimate& estimate, const LaunchConfig& launch_config,
                             std::uint64_t word_size, std::size_t state_bytes);

}  // namespace frond

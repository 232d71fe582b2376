#pragma once

#include <cstdint>
#include <vector>

namespace frond {

// An index into Grammar::alphabet.
using Symbol = std::uint8_t;
using Symbols = std::vector<Symbol>;

// The number of occurrences of each symbol in a word (its Parikh vector).
using SymbolHistogram = std::vector<std::uint64_t>;

}  // namespace frond

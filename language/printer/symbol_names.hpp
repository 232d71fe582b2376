#pragma once

#include <span>
#include <string>
#include <vector>

#include "language/grammar/grammar.hpp"
#include "language/printer/expression_printer.hpp"

namespace frond::printer {

// The names that the output uses for the symbols of an alphabet.
struct SymbolNames {
  std::vector<std::string> by_symbol;
  std::string declarations;  // the modules:, turtle:, printed: and ignore: lines
};

// A symbol keeps its name if the reader accepts it. `avoid_punctuation` also renames the characters that have
// another meaning in some positions.
SymbolNames choose_symbol_names(std::span<const SymbolInfo> alphabet, bool avoid_punctuation,
                                ExpressionPrinter& expression_printer);

}  // namespace frond::printer

#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "language/cpfg/preprocessor/source_text.hpp"
#include "language/expression/constant_folding.hpp"

namespace frond::cpfg {

struct Scope {
  NoteList& notes;
  std::vector<std::u32string> parameters{};  // of the production, from left to right
  ExpressionCompiler compiler{};
  std::size_t code_size = 0;  // instructions and uniform nodes so far
};

// Parses the longest expression at `cursor`.
FoldedExpression parse_expression(Cursor& cursor, Scope& scope);

}  // namespace frond::cpfg

#pragma once

#include "language/cpfg/preprocessor/macro_table.hpp"
#include "language/cpfg/preprocessor/source_text.hpp"

namespace frond::cpfg {

// Evaluates the expression of an `#if` or `#elif` line with C's integer operators.
bool evaluate_condition(Cursor condition, MacroTable& macros);

}  // namespace frond::cpfg

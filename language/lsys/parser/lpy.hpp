#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "language/grammar/grammar.hpp"
#include "language/lsys/parser/module_name_lexer.hpp"
#include "language/lsys/parser/statement_table.hpp"

namespace frond::lsys {

// Symbols that are turtle commands in `.lsys` but not in L-Py.
inline constexpr std::u32string_view lpy_inert_symbols = U"G$\"'`#";

// Whether `line` is a call such as "context().turtle.setAngleIncrement(45)".
bool is_lpy_context_call(const SourceSpan& line);

// Applies L-Py semantics to `statements`: takes the angle from a setAngleIncrement call, gives all
// productions one rank so that the first match applies, and makes each successor "*" empty. Throws
// GrammarError for any other line of Python.
void adapt_lpy_statements(StatementTable& statements);

// Throws GrammarError for a predefined module such as "Frame", which would be parsed as single-letter
// symbols.
void reject_lpy_modules(const StatementTable& statements, const ModuleNameLexer& lexer);

// Applies L-Py's default angle, generation count and decomposition depth where the model sets none.
void apply_lpy_defaults(const StatementTable& statements, Grammar& grammar, std::vector<std::string>& notes);

// Notes the symbols of an L-Py model that `.lsys` draws differently. For text that only resembles an L-Py
// model, notes that L-Py's default angle does not apply.
void note_lpy_differences(const StatementTable& statements, const Grammar& grammar,
                          std::vector<std::string>& notes);

// Throws GrammarError for "A: produce B", whose keyword would be parsed as single-letter symbols.
void reject_produce_statements(const StatementTable& statements, const ModuleNameLexer& lexer);

}  // namespace frond::lsys

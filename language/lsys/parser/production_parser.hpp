#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "language/grammar/grammar.hpp"
#include "language/lsys/parser/statement_table.hpp"
#include "language/lsys/parser/turtle_table.hpp"
#include "language/lsys/parser/word_parser.hpp"

namespace frond::lsys {

// As in the book, a production with a context has priority over one without.
inline constexpr std::uint8_t context_rank = 0;
inline constexpr std::uint8_t context_free_rank = 1;

// A production with the source position of each of its symbols.
struct ParsedProduction {
  Production production;
  ProductionSection section = ProductionSection::productions;
  std::string description;  // "the rule for 'A'"
  ModuleTokens left;
  ModuleTokens predecessor;
  ModuleTokens right;
  ModuleTokens successor;
  // Source spans, because the syntax trees of a long word need several times the memory.
  std::vector<SourceSpan> selection_texts;  // the condition and the weight, if any
  std::vector<SourceSpan> argument_texts;   // of the successor
  std::vector<std::u32string_view> parameter_names;
  bool has_weight_as_parameter = false;  // as in "A(0.5) -> B"
};

// Parses the productions of all sections, in source order.
std::vector<ParsedProduction> parse_productions(const StatementTable& statements,
                                                const TurtleTable& turtle_table, WordParser& word_parser,
                                                ExpressionScope& scope);

// Returns the productions of `section` in selection order. Unless the grammar is literal, throws GrammarError
// for a production that an earlier one always shadows, and inserts a complement production after each sole
// weighted match.
std::vector<Production> lower_productions(std::span<const ParsedProduction> productions,
                                          ProductionSection section, const WordParser& word_parser,
                                          const DialectOptions& dialect_options);

}  // namespace frond::lsys

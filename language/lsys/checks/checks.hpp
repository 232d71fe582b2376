#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "language/grammar/grammar.hpp"
#include "language/lsys/parser/production_parser.hpp"
#include "language/lsys/parser/statement_table.hpp"

namespace frond::lsys {

// Sets `is_ignored` on the symbols of `alphabet` that `ignore:` or `consider:` excludes from context
// matching.
void flag_ignored_symbols(const StatementTable& statements, const WordParser& word_parser,
                          std::vector<SymbolInfo>& alphabet);

// Throws GrammarError for a context that has an ignored symbol, or a bracket that cannot match.
void check_contexts(const StatementTable& statements, std::span<const ParsedProduction> productions,
                    const Grammar& grammar);

// Explains why a production for `expected` does not match `actual`, a symbol of the same name on `line`.
std::string describe_parameter_mismatch(const SymbolInfo& expected, const SymbolInfo& actual,
                                        std::uint32_t line);

// Throws GrammarError for a parameter count that is invalid for the turtle command or that prevents a module
// from matching its productions, and for a multi-symbol predecessor that no word can contain. Notes the first
// decimal comma that gives a turtle command a second parameter.
void check_parameter_counts(const ModuleTokens& axiom, std::span<const ParsedProduction> productions,
                            const WordParser& word_parser, std::span<const SymbolInfo> alphabet,
                            std::vector<std::string>& notes);

// Notes the first production that requires a symbol or neighbour which is unreachable from the axiom, or else
// the first interpretation production whose successor would be rewritten at a greater `depth`. Assumes that
// all conditions are true and all weights positive.
void note_unreachable_productions(const StatementTable& statements, const ModuleTokens& axiom,
                                  std::span<const ParsedProduction> productions, const Grammar& grammar,
                                  std::vector<std::string>& notes);

// Returns a diagnostic for the first symbol that can reach the turtle and is a command in other programs but
// not in frond.
std::optional<Diagnostic> find_unsupported_command(const ModuleTokens& axiom,
                                                   std::span<const ParsedProduction> productions,
                                                   const Grammar& grammar, const TurtleTable& turtle_table,
                                                   std::span<const SymbolEntry> symbol_entries);

// Returns a note on the first production whose nearest context symbol can never be adjacent to its
// predecessor. Assumes that any production can apply in any generation, so there are no false positives.
std::optional<std::string> find_impossible_context(std::span<const ParsedProduction> productions,
                                                   const Grammar& grammar);

// Notes the first production whose condition is false regardless of `grammar.constants`, or that is
// unweighted and whose condition implies that of an earlier production with the same left side, as "x > 5"
// implies "x > 0".
void note_shadowed_conditions(std::span<const ParsedProduction> productions, const Grammar& grammar,
                              std::vector<std::string>& notes);

// Throws GrammarError for a ']', '{' or '}' that can never be matched, and notes a '[' that can never be
// closed. Pairs that are split across productions depend on the generation, so the turtle checks them.
void check_brackets(const ModuleTokens& axiom, std::span<const ParsedProduction> productions,
                    const Grammar& grammar, std::vector<std::string>& notes);

}  // namespace frond::lsys

#pragma once

#include <span>
#include <string>
#include <vector>

#include "language/grammar/grammar.hpp"
#include "language/grammar/parse_result.hpp"
#include "language/lsys/parser/module_name_lexer.hpp"
#include "language/lsys/parser/production_parser.hpp"
#include "language/lsys/parser/statement_table.hpp"
#include "language/lsys/parser/turtle_table.hpp"
#include "language/lsys/parser/word_parser.hpp"

namespace frond::lsys {

// Returns the value of the axiom key or, without one, the last unkeyed line above the productions. Notes each
// other unkeyed line, unless it is clearly a title.
SourceSpan select_axiom(const StatementTable& statements, const ModuleNameLexer& lexer,
                        std::vector<std::string>& notes);

// These note the first quoted successor, and the first successor with " | ", which is alternation in BNF.
void note_quoted_successor(const StatementTable& statements, std::vector<std::string>& notes);
void note_alternation_bar(const StatementTable& statements, const ModuleNameLexer& lexer,
                          std::vector<std::string>& notes);

// Throws GrammarError for a single-letter key that could be a production ("n=5" where n is a symbol), and for
// a production that could be a key ("d=90").
void reject_ambiguous_single_letter_keys(const StatementTable& statements, const ModuleNameLexer& lexer,
                                         const SourceSpan& axiom);

// Notes that the "(50)" of "X -> F[+X]F (50)" is parsed as a parameter, if no predecessor has parameters.
void note_trailing_number(const StatementTable& statements, const ModuleNameLexer& lexer,
                          std::vector<std::string>& notes);

// Builds the alphabet of `result.grammar`, whose axiom and productions must be set, with each symbol's turtle
// command. Infers commands that the text leaves unspecified, which may add interpretation productions, and
// lists the assumptions in one note.
void infer_turtle_commands(const StatementTable& statements, const TurtleTable& turtle_table,
                           WordParser& word_parser, ParseResult& result);

// Returns the SymbolInfo that `name` has when no key overrides its command.
SymbolInfo make_default_symbol_info(std::u32string_view name);

// An inert symbol has no turtle command and occurs in no predecessor or context. Notes the first prose word,
// number, punctuation character and wrong-case letter that consists of inert symbols, and the first homoglyph
// of a Latin symbol.
void note_inert_symbols(const ModuleTokens& axiom, std::span<const ParsedProduction> productions,
                        const WordParser& word_parser, const TurtleTable& turtle_table,
                        std::span<const SymbolInfo> alphabet, std::vector<std::string>& notes);

// Notes the first angle that appears to be in radians: the `angle` setting, or the argument of a rotation or
// a trigonometric function.
void note_radian_angles(const StatementTable& statements, const ParsedWord& axiom,
                        std::span<const ParsedProduction> productions, std::span<const SymbolInfo> alphabet,
                        std::vector<std::string>& notes);

// Notes "Angle 6" in text that resembles the body of a Fractint entry, where it means 360/6 degrees.
void note_fractint_angle(const StatementTable& statements, std::vector<std::string>& notes);

}  // namespace frond::lsys

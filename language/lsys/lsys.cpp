#include "language/lsys/lsys.hpp"

#include <span>
#include <utility>

#include "language/lsys/checks/checks.hpp"
#include "language/lsys/heuristics/heuristics.hpp"
#include "language/lsys/parser/defines.hpp"
#include "language/lsys/parser/lpy.hpp"
#include "language/lsys/parser/production_parser.hpp"
#include "language/lsys/parser/settings.hpp"
#include "language/lsys/parser/statement_table.hpp"
#include "language/lsys/parser/turtle_table.hpp"
#include "language/lsys/parser/word_parser.hpp"
#include "language/lsys/text/normalisation.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::lsys {
namespace {

ParsedWord parse_axiom(const SourceSpan& text, WordParser& word_parser, ExpressionScope& scope,
                       Grammar& grammar) {
  scope.owner_description = "the axiom";
  ParsedWord axiom = word_parser.parse_word(std::span(&text, 1), scope);
  grammar.axiom = to_symbols(axiom.modules);
  grammar.axiom_arguments = std::move(axiom.arguments);
  grammar.axiom_position = text.position;
  return axiom;
}

}  // namespace

ParseResult parse_grammar(std::string_view bytes, const ConstantValues& constant_overrides) {
  ParseResult result;
  const std::u32string text = normalise_text(decode_text(bytes), result.notes);
  const StatementTable statements = build_statement_table(text);
  result.notes.insert(result.notes.end(), statements.notes.begin(), statements.notes.end());
  WordParser word_parser(statements);
  if (!statements.is_literal) reject_produce_statements(statements, word_parser.get_lexer());
  if (statements.is_lpy) reject_lpy_modules(statements, word_parser.get_lexer());

  Grammar& grammar = result.grammar;
  const SourceSpan axiom_text = select_axiom(statements, word_parser.get_lexer(), result.notes);
  reject_ambiguous_single_letter_keys(statements, word_parser.get_lexer(), axiom_text);
  note_quoted_successor(statements, result.notes);

  ExpressionScope scope;
  grammar.constants = evaluate_defines(statements, constant_overrides, scope);
  read_settings(statements, scope, grammar, result.render_settings);
  if (statements.is_lpy) apply_lpy_defaults(statements, grammar, result.notes);
  const ParsedWord axiom = parse_axiom(axiom_text, word_parser, scope, grammar);
  const TurtleTable turtle_table = read_turtle_table(statements, word_parser.get_lexer(), scope);
  const std::vector<ParsedProduction> productions =
      parse_productions(statements, turtle_table, word_parser, scope);
  const auto lower_section = [&](ProductionSection section) {
    return lower_productions(productions, section, word_parser, grammar.dialect_options);
  };
  grammar.productions = lower_section(ProductionSection::productions);
  grammar.decomposition = lower_section(ProductionSection::decomposition);
  grammar.interpretation = lower_section(ProductionSection::interpretation);
  grammar.uniforms = std::move(scope.compiler.uniforms);
  infer_turtle_commands(statements, turtle_table, word_parser, result);
  flag_ignored_symbols(statements, word_parser, grammar.alphabet);

  // Checks the limit again, because complement productions and bracket turns add to the count.
  if (grammar.productions.size() + grammar.decomposition.size() + grammar.interpretation.size() >
      max_productions) {
    throw GrammarError({{}, format_production_limit_error()});
  }
  check_contexts(statements, productions, grammar);
  if (!statements.is_literal) {
    if (!turtle_table.contains(U"|")) note_alternation_bar(statements, word_parser.get_lexer(), result.notes);
    note_trailing_number(statements, word_parser.get_lexer(), result.notes);
    check_parameter_counts(axiom.modules, productions, word_parser, grammar.alphabet, result.notes);
    note_unreachable_productions(statements, axiom.modules, productions, grammar, result.notes);
    note_shadowed_conditions(productions, grammar, result.notes);
    check_brackets(axiom.modules, productions, grammar, result.notes);
    note_inert_symbols(axiom.modules, productions, word_parser, turtle_table, grammar.alphabet, result.notes);
    note_radian_angles(statements, axiom, productions, grammar.alphabet, result.notes);
    note_list_commas(statements, result.notes);
    note_fractint_angle(statements, result.notes);
    note_lpy_differences(statements, grammar, result.notes);
    if (!grammar.undrawable_reason)
      grammar.undrawable_reason = find_unsupported_command(axiom.modules, productions, grammar, turtle_table,
                                                           word_parser.get_symbol_entries());
  }
  check_colouring(statements, grammar);
  check_second_heading(turtle_table, grammar);
  apply_printed_names(statements, word_parser, grammar.alphabet);
  return result;
}

}  // namespace frond::lsys

#include "language/lsys/parser/production_parser.hpp"

#include <fmt/format.h>

#include <span>
#include <utility>

#include "language/analysis/grammar_traits.hpp"
#include "language/source/decimal.hpp"

namespace frond::lsys {
namespace {

bool extract_weight_as_parameter(ProductionText& text, const ModuleNameLexer& lexer) {
  const SourceSpan name = lexer.peek_name(text.predecessor);
  const SourceSpan parameter_list = text.predecessor.subspan(name.size()).trim_spaces();
  if (parameter_list.peek(0) != U'(' || !parameter_list.text.ends_with(U')') ||
      parameter_list.contains_any(U","))
    return false;
  const SourceSpan number = parameter_list.first(parameter_list.size() - 1).subspan(1).trim_spaces();
  if (!parse_number(number.text)) return false;
  text.set_weight(number);
  text.predecessor = name;
  return true;
}

Expression parse_condition(const SourceSpan& text, ExpressionScope& scope) {
  if (const auto number = parse_number(text.text); number && *number != 0 && *number != 1) {
    text.throw_error(
        "a number before the arrow is a condition, and always true; a weight follows the successor");
  }
  return compile_expression(text, scope);
}

Expression parse_weight(const SourceSpan& text, ExpressionScope& scope) {
  Expression weight = compile_expression(text, scope);
  if (const float value = get_constant(weight).value_or(0); value < 0) {
    text.throw_error(fmt::format("{} has a negative weight, {}", scope.owner_description, value));
  }
  return weight;
}

bool closes_branch(std::u32string_view name, const TurtleTable& turtle_table) {
  const auto entry = turtle_table.find(name);
  return entry == turtle_table.end() ? name == U"]" || name == U")" : entry->second.command == Command::pop;
}

std::uint32_t compute_exact_close_mask(const ParsedProduction& parsed, const TurtleTable& turtle_table,
                                       const WordParser& word_parser) {
  constexpr std::uint32_t max_closing_count = 32;
  std::uint32_t mask = 0;
  std::uint32_t closing_count = 0;
  for (const ModuleTokens* pattern : {&parsed.left, &parsed.predecessor, &parsed.right}) {
    for (const ModuleToken& token : *pattern) {
      const bool is_closing_bracket =
          pattern == &parsed.right && closes_branch(word_parser.get_name(token.symbol), turtle_table);
      if (token.is_exact && (!is_closing_bracket || closing_count >= max_closing_count)) {
        token.throw_error(
            fmt::format("'=' may follow only a right context's first {} closing brackets; separate rules "
                        "with ';' or a new line",
                        max_closing_count));
      }
      if (token.is_exact) mask |= 1U << closing_count;
      if (is_closing_bracket) ++closing_count;
    }
  }
  return mask;
}

ParsedProduction parse_production(ProductionText text, const TurtleTable& turtle_table,
                                  WordParser& word_parser, ExpressionScope& scope) {
  ParsedProduction parsed;
  parsed.section = text.section;
  parsed.has_weight_as_parameter = extract_weight_as_parameter(text, word_parser.get_lexer());
  parsed.description = "the rule for " + quote_text(text.predecessor.text);
  scope.owner_description = parsed.description;

  parsed.left = word_parser.parse_pattern(text.left, scope);
  parsed.predecessor = word_parser.parse_pattern(text.predecessor, scope);
  parsed.right = word_parser.parse_pattern(text.right, scope);
  const std::size_t max_module_count =
      word_parser.get_lexer().is_literal() ? max_predecessor_modules : max_predecessor_size;
  if (parsed.predecessor.size() > max_module_count)
    parsed.predecessor[max_module_count].throw_error(
        fmt::format("a predecessor may have {} symbols", max_module_count));

  Production& production = parsed.production;
  production = {.predecessor = parsed.predecessor.front().symbol,
                .successor = {},
                .position = text.predecessor.position,
                .predecessor_tail = to_symbols(std::span(parsed.predecessor).subspan(1)),
                .left_context = to_symbols(parsed.left),
                .right_context = to_symbols(parsed.right),
                .exact_close_mask = compute_exact_close_mask(parsed, turtle_table, word_parser)};
  production.rank = text.rank.value_or(has_context(production) ? context_rank : context_free_rank);

  if (text.condition)
    production.condition = parse_condition(parsed.selection_texts.emplace_back(*text.condition), scope);
  ParsedWord successor = word_parser.parse_word(text.successor, scope);
  parsed.successor = std::move(successor.modules);
  parsed.argument_texts = std::move(successor.argument_texts);
  production.successor = to_symbols(parsed.successor);
  production.arguments = std::move(successor.arguments);
  if (text.weight) production.weight = parse_weight(parsed.selection_texts.emplace_back(*text.weight), scope);
  parsed.parameter_names = std::exchange(scope.parameters, {});
  return parsed;
}

}  // namespace

std::vector<ParsedProduction> parse_productions(const StatementTable& statements,
                                                const TurtleTable& turtle_table, WordParser& word_parser,
                                                ExpressionScope& scope) {
  std::vector<ParsedProduction> productions;
  productions.reserve(statements.productions.size());
  for (const ProductionText& text : statements.productions)
    productions.push_back(parse_production(text, turtle_table, word_parser, scope));
  return productions;
}

}  // namespace frond::lsys

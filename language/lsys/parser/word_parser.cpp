#include "language/lsys/parser/word_parser.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "language/source/decimal.hpp"

namespace frond::lsys {
namespace {

constexpr const char* parenthesis_brackets_error =
    "'constants' makes parentheses brackets, so there can be no parameters; take '( )' off that line";

bool starts_with_number(const SourceSpan& text) {
  return is_digit(text.peek(0)) || (text.peek(0) == U'.' && is_digit(text.peek(1)));
}

// `rest` must start at the '('. Advances it past the matching ')'.
std::vector<SourceSpan> consume_parameters(SourceSpan& rest) {
  const std::size_t close_offset = rest.find_outside_parentheses(U")", 1);
  if (close_offset == npos) rest.throw_error("this '(' is never closed on its line");
  SourceSpan list = rest.first(close_offset).subspan(1);
  rest = rest.subspan(close_offset + 1);
  std::vector<SourceSpan> parameters;
  for (bool has_more = !list.trim_spaces().empty(); has_more;) {
    const SourceSpan parameter = list.first(list.find_outside_parentheses(U","));
    if (parameters.size() == max_parameters) {
      parameter.throw_error(fmt::format("too many parameters: a module may have {}", max_parameters));
    }
    parameters.push_back(parameter.trim_spaces());
    has_more = parameter.size() < list.size();
    list = list.subspan(parameter.size() + 1);
  }
  return parameters;
}

// "F -> FF (0.5)" is an informal notation for a weight.
void reject_trailing_fraction(const SourceSpan& line) {
  const std::size_t open_offset = line.text.rfind(U" (");
  if (open_offset == npos || !line.text.ends_with(U')')) return;
  const SourceSpan inside = line.first(line.size() - 1).subspan(open_offset + 2);
  const std::size_t slash_offset = inside.text.find(U'/');
  const auto numerator = parse_number(inside.first(slash_offset).trim_spaces().text);
  const auto denominator =
      slash_offset == npos ? 1.0 : parse_number(inside.subspan(slash_offset + 1).trim_spaces().text);
  if (!numerator || !denominator || *numerator <= 0 || *numerator >= *denominator) return;
  line.subspan(open_offset + 1)
      .throw_error(
          "this could be a weight or a parameter; write ': 0.5' for one, or drop the space for the other");
}

// "F -> FF 50%" is an informal notation for a weight.
void reject_trailing_percentage(const SourceSpan& line) {
  const std::size_t space_offset = line.text.rfind(U' ');
  if (space_offset == npos || !line.text.ends_with(U'%')) return;
  const SourceSpan number = line.first(line.size() - 1).subspan(space_offset + 1);
  if (!is_digit(number.peek(0)) || !parse_number(number.text)) return;
  number.throw_error(
      "this could be a weight or symbols; write ': 0.5' for one, or drop the space for the other");
}

// Returns the digits around a comma in `line` that separates two `arguments`, as in "F(x*0,5)", or an empty
// span.
SourceSpan find_decimal_comma(const SourceSpan& line, std::span<const SourceSpan> arguments) {
  constexpr std::u32string_view digits = U"0123456789";
  for (std::size_t index = 1; index < arguments.size(); ++index) {
    const SourceSpan& left = arguments[index - 1];
    const SourceSpan& right = arguments[index];
    const std::size_t integer_start = left.text.find_last_not_of(digits) + 1;  // npos wraps to 0
    const SourceSpan fraction = right.first(right.text.find_first_not_of(digits));
    if (integer_start == left.size() || fraction.empty() || left.get_offset(right) != left.size() + 1)
      continue;
    const char32_t before = left.peek(integer_start - 1);
    if (before == U'.' || before == U'_' || is_letter(before) || right.peek(fraction.size()) == U'.')
      continue;
    return line.first(line.get_offset(right) + fraction.size())
        .subspan(line.get_offset(left) + integer_start);
  }
  return {};
}

void declare_parameter(const SourceSpan& name, ExpressionScope& scope) {
  if (name.empty() || get_identifier_length(name) != name.size()) {
    name.throw_error(fmt::format(
        "expected a parameter's name, not {}; to test its value, add a condition such as ': x == 1'",
        quote_text(name.text)));
  }
  if (std::ranges::count(scope.parameters, name.text) > 0)
    name.throw_error(fmt::format("this rule declares {} twice", quote_text(name.text)));
  if (scope.parameters.size() == max_rule_variables) {
    name.throw_error(fmt::format("too many parameters: a rule may declare {}", int{max_rule_variables}));
  }
  scope.parameters.push_back(name.text);
}

void check_parenthesis(const SourceSpan& rest, const ModuleNameLexer& lexer) {
  if (!lexer.has_parenthesis_brackets()) {
    rest.throw_error(fmt::format(
        "this {} belongs to no symbol's parameters; for parentheses as brackets, add 'constants: ( )'",
        quote_text(rest.first(1).text)));
  }
  if (rest.peek(0) != U'(') return;
  const SourceSpan inside = rest.subspan(rest.text.find_first_not_of(U" -", 1));
  if (starts_with_number(inside) && !lexer.is_active_symbol(inside.peek(0)))
    rest.throw_error(parenthesis_brackets_error);
}

void check_symbol(const SourceSpan& rest, const ModuleNameLexer& lexer) {
  const char32_t character = rest.peek(0);
  if (character == U'(' || character == U')') check_parenthesis(rest, lexer);
  if (character == U':')
    rest.throw_error(
        "':' cannot be a symbol; a weight ends its rule, and each key and rule needs a line of its own");
  if (character == U'.' && starts_with_number(rest))
    rest.throw_error("a fraction within a word; weights follow a ':', and parameters go in parentheses");
  if (character == U'=' || character == U'→' || rest.text.starts_with(U"->"))
    rest.throw_error("an arrow within a word; separate rules with ';' or a new line");
  if (character == U'—')
    rest.throw_error("this long dash may stand for '-' or '--'; type the one that is meant");
}

struct ModuleText {
  SourceSpan name;
  std::vector<SourceSpan> parameters;
};

ModuleText consume_module(SourceSpan& rest, const ModuleNameLexer& lexer) {
  check_symbol(rest, lexer);
  ModuleText text{lexer.peek_name(rest), {}};
  rest = rest.subspan(text.name.size());
  if (!lexer.has_parenthesis_brackets() && rest.trim_spaces().peek(0) == U'(') {
    rest = rest.trim_spaces();
    text.parameters = consume_parameters(rest);
  }
  return text;
}

}  // namespace

Symbols to_symbols(std::span<const ModuleToken> modules) {
  Symbols symbols(modules.size());
  std::ranges::transform(modules, symbols.begin(), &ModuleToken::symbol);
  return symbols;
}

ParsedWord WordParser::parse_word(std::span<const SourceSpan> lines, ExpressionScope& scope) {
  ParsedWord word;
  const char32_t sole_character =
      lines.size() == 1 && lines.front().size() == 1 ? lines.front().peek(0) : U' ';
  if (is_one_of(sole_character, U"ελ∅") && !lexer_.is_active_symbol(sole_character)) return word;
  for (const SourceSpan& line : lines) {
    lexer_.reject_inline_comment(line);
    lexer_.reject_undeclared_in_word(line);
    reject_trailing_fraction(line);
    reject_trailing_percentage(line);
    if (&line != lines.data()) lexer_.reject_prose(line);
    parse_line(line, scope, word);
  }
  return word;
}

void WordParser::parse_line(const SourceSpan& line, ExpressionScope& scope, ParsedWord& word) {
  bool is_in_braces = false;
  for (SourceSpan rest = line.trim_spaces(); !rest.empty();) {
    if (is_one_of(rest.peek(0), U"{}")) is_in_braces = rest.peek(0) == U'{';
    if (is_in_braces && is_one_of(rest.peek(0), U",=") && rest.peek(1) != U'(') {
      rest.throw_error("tables and statement blocks ('{ ... }') are not supported; braces enclose a polygon");
    }
    const auto [name, parameters] = consume_module(rest, lexer_);
    word.modules.push_back({intern_symbol(name, parameters.size()), name.position});
    for (const SourceSpan& parameter : parameters) {
      word.argument_texts.push_back(parameter);
      word.arguments.push_back(compile_expression(parameter, scope));
    }
    SourceSpan& decimal_comma = symbol_entries_[word.modules.back().symbol].decimal_comma;
    if (decimal_comma.empty()) decimal_comma = find_decimal_comma(line, parameters);
    const bool has_leading_space = rest.peek(0) == U' ';
    rest = rest.trim_spaces();
    if (has_leading_space) lexer_.reject_prose(rest);
  }
}

ModuleTokens WordParser::parse_pattern(const SourceSpan& pattern, ExpressionScope& scope) {
  lexer_.reject_undeclared_in_pattern(pattern);
  if (const std::size_t open_offset = pattern.text.find(U'(', 1);
      open_offset != npos && lexer_.has_parenthesis_brackets()) {
    pattern.subspan(open_offset).throw_error(parenthesis_brackets_error);
  }
  ModuleTokens modules;
  for (SourceSpan rest = pattern; !rest.empty(); rest = rest.trim_spaces()) {
    const auto [name, parameters] = consume_module(rest, lexer_);
    modules.push_back({intern_symbol(name, parameters.size()), name.position});
    for (const SourceSpan& parameter : parameters) declare_parameter(parameter, scope);
    modules.back().is_exact = rest.peek(0) == U'=';
    if (modules.back().is_exact) rest = rest.subspan(1);
  }
  return modules;
}

Symbol WordParser::intern_symbol(const SourceSpan& name, std::size_t parameter_count) {
  const auto [entry, is_new] =
      symbols_.try_emplace({name.text, parameter_count}, static_cast<Symbol>(symbol_entries_.size()));
  if (is_new) symbol_entries_.push_back({name, static_cast<std::uint8_t>(parameter_count)});
  if (symbol_entries_.size() > max_alphabet_size)
    name.throw_error(fmt::format("too many different symbols: a grammar may have {}", max_alphabet_size));
  return entry->second;
}

Symbols WordParser::find_symbols(std::u32string_view name) const {
  Symbols symbols;
  for (auto entry = symbols_.lower_bound({name, 0}); entry != symbols_.end() && entry->first.first == name;
       ++entry) {
    symbols.push_back(entry->second);
  }
  return symbols;
}

}  // namespace frond::lsys

#include "language/lsys/syntax/expression_parser.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <ranges>
#include <utility>

#include "language/expression/builtin_functions.hpp"
#include "language/expression/constant_folding.hpp"
#include "language/lsys/syntax/numbers.hpp"
#include "language/source/decimal.hpp"

namespace frond::lsys {
namespace {

constexpr std::size_t max_parser_nesting = 100;
constexpr std::size_t max_instruction_count = 1000;

constexpr auto prefix_operators =
    std::to_array<Operator>({{U"-", op_negate, 7}, {U"!", op_not, 7}, {U"+", no_operation, 7}});

constexpr auto infix_operators = std::to_array<Operator>({
    {U"||", op_or, 1},
    {U"|", op_or, 1},
    {U"&&", op_and, 2},
    {U"&", op_and, 2},
    {U"==", op_equal, 3, Associativity::none},
    {U"=", op_equal, 3, Associativity::none},
    {U"!=", op_not_equal, 3, Associativity::none},
    {U"<>", op_not_equal, 3, Associativity::none},
    {U"≠", op_not_equal, 3, Associativity::none},
    {U"<=", op_less_equal, 4, Associativity::none},
    {U"≤", op_less_equal, 4, Associativity::none},
    {U"<", op_less, 4, Associativity::none},
    {U">=", op_greater_equal, 4, Associativity::none},
    {U"≥", op_greater_equal, 4, Associativity::none},
    {U">", op_greater, 4, Associativity::none},
    {U"+", op_add, 5},
    {U"-", op_subtract, 5},
    {U"*", op_multiply, 6},
    {U"×", op_multiply, 6},
    {U"/", op_divide, 6},
    {U"%", op_remainder, 6},
    {U"^", op_power, 8, Associativity::right},
});

constexpr OperatorTable operator_table{
    .prefix_operators = prefix_operators, .infix_operators = infix_operators, .counts_infix_nesting = false};

// Also accepts accented Latin, Greek and Cyrillic letters.
bool is_identifier_start(char32_t character) {
  return is_letter(character) || (character >= U'À' && character <= U'ԯ' && !is_one_of(character, U"×÷"));
}

std::size_t get_number_length(const SourceSpan& text) {
  const std::size_t mantissa_length = text.first(text.text.find_first_not_of(U"0123456789.")).size();
  if (mantissa_length == 0 || !is_one_of(text.peek(mantissa_length), U"eE")) return mantissa_length;
  std::size_t end = mantissa_length + (is_one_of(text.peek(mantissa_length + 1), U"+-") ? 2 : 1);
  if (!is_digit(text.peek(end))) return mantissa_length;
  while (is_digit(text.peek(end))) ++end;
  return end;
}

std::string format_owner_suffix(const ExpressionScope& scope) {
  return scope.owner_description.empty() ? "" : ", in " + scope.owner_description;
}

class LsysExpressionParser final : public ExpressionParser {
 public:
  LsysExpressionParser(const SourceSpan& text, const ExpressionScope& scope)
      : ExpressionParser(operator_table), source_(text.trim_spaces()), rest_(source_), scope_(scope) {}

  SyntaxTree parse_all() && {
    SyntaxTree tree = parse_tree();
    if (!rest_.empty()) throw_expected_error("an operator");
    return tree;
  }

 private:
  [[nodiscard]] char32_t peek(std::size_t distance) const override { return rest_.peek(distance); }
  void skip(std::size_t count) override { rest_ = rest_.subspan(count).trim_spaces(); }
  [[nodiscard]] std::size_t get_offset() const override { return source_.size() - rest_.size(); }

  // The whole expression is the first level, and a prefix operator starts the next one.
  void check_nesting(std::size_t depth) const override {
    if (depth + (is_one_of(peek(0), U"+-!") ? 2 : 1) > max_parser_nesting)
      throw_error(
          fmt::format("this expression is nested too deeply: it may have {} levels", max_parser_nesting));
  }

  [[noreturn]] void throw_error(const std::string& message) const override { rest_.throw_error(message); }
  [[noreturn]] void throw_missing_token_error(std::u32string_view token) const override {
    throw_expected_error(token == U":" ? "the ':' of '?:'" : quote_text(token));
  }

  [[noreturn]] void throw_expected_error(std::string_view expected) const {
    if (rest_.peek(0) == U'{') rest_.throw_error("tables and statement blocks ('{ ... }') are not supported");
    if (rest_.peek(0) == U',' && is_digit(rest_.peek(1)))
      rest_.throw_error(decimal_comma_error + format_owner_suffix(scope_));
    if (rest_.empty() && source_.text.ends_with(U'%'))
      source_.throw_error(
          fmt::format("'%' is a remainder{}; write a percentage as a number, such as 0.5 for 50%",
                      format_owner_suffix(scope_)));
    rest_.throw_error(fmt::format("expected {}{}{}", expected,
                                  rest_.empty() ? "" : ", not " + quote_text(rest_.text),
                                  format_owner_suffix(scope_)));
  }

  SyntaxNode parse_primary(std::size_t depth) override {
    if (const SourceSpan digits = rest_.first(get_number_length(rest_)); !digits.empty()) {
      const auto number = parse_number(digits.text);
      if (!number)
        throw_error(
            fmt::format("{} is not a finite number{}", quote_text(digits.text), format_owner_suffix(scope_)));
      skip(digits.size());
      accept_token(U"°");
      return {.number = *number};
    }
    const SourceSpan name = rest_.first(get_identifier_length(rest_));
    if (name.empty()) throw_expected_error("a number or a name");
    skip(name.size());
    return accept_token(U"(") ? parse_call(name, depth) : resolve_name(name);
  }

  SyntaxNode parse_call(const SourceSpan& name, std::size_t depth) {
    if (!is_builtin_function(name.text))
      name.throw_error(
          fmt::format("unknown function {}{}", quote_text(name.text), format_owner_suffix(scope_)));
    std::size_t argument_count = 0;
    while (!accept_token(U")")) {
      if (argument_count++ > 0 && !accept_token(U",")) throw_expected_error("',' or ')'");
      parse_conditional(depth + 1);
    }
    return make_call_node(name, argument_count);
  }

  [[nodiscard]] SyntaxNode resolve_name(const SourceSpan& name) const {
    const auto& parameters = scope_.parameters;
    if (const auto found = std::ranges::find(parameters, name.text); found != parameters.end())
      return {op_variable, static_cast<std::uint32_t>(found - parameters.begin())};
    if (const auto found = scope_.constants.find(name.text); found != scope_.constants.end())
      return found->second;
    if (name.text == U"pi" || name.text == U"π") return {.number = std::numbers::pi};
    if (name.text == U"generation") return {op_generation};
    throw_unknown_name_error(name);
  }

  [[noreturn]] void throw_unknown_name_error(const SourceSpan& name) const {
    const std::string quoted_name = quote_text(name.text);
    if (is_builtin_function(name.text))
      name.throw_error(fmt::format("{} is a function, so it needs parentheses", quoted_name));
    if (scope_.owner_description.empty()) name.throw_error(fmt::format("unknown name {}", quoted_name));
    if (scope_.parameters.empty()) {
      const bool could_be_branch = scope_.constants.empty() && is_upper(name.peek(0));
      name.throw_error(
          fmt::format("unknown name {}; {} declares no parameters, and no 'define:' gives it{}", quoted_name,
                      scope_.owner_description,
                      could_be_branch ? "; for parentheses as brackets, add 'constants: ( )'" : ""));
    }
    const auto declared_names = std::views::transform(scope_.parameters, quote_text);
    name.throw_error(fmt::format("unknown parameter {}; {} declares {}", quoted_name,
                                 scope_.owner_description, fmt::join(declared_names, ", ")));
  }

  SourceSpan source_;
  SourceSpan rest_;
  const ExpressionScope& scope_;
};

// `text` must be trimmed.
FoldedExpression fold_expression(const SourceSpan& text, const ExpressionScope& scope,
                                 ExpressionCompiler& compiler) {
  const auto fold_node = [&](const SyntaxNode& node, std::span<FoldedExpression> operands) {
    FoldedExpression folded = node.kind == NodeKind::call
                                  ? lower_builtin_call(node, operands, compiler, text.subspan(node.begin))
                                  : compiler.fold_node(node, operands);
    if (folded.code.size() > max_instruction_count)
      text.throw_error(fmt::format("this expression is too long: it may have {} values and operations",
                                   max_instruction_count));
    return folded;
  };
  auto result = reduce_tree<FoldedExpression>(parse_expression(text, scope), fold_node);
  if (!result.is_finite) {
    text.throw_error(fmt::format("{}{} is not finite{}", result.constant ? "" : "a constant part of ",
                                 quote_text(text.text), format_owner_suffix(scope)));
  }
  if (compute_stack_depth(result.code) > max_expression_depth) {
    text.throw_error(fmt::format("this expression is nested too deeply: its stack may hold at most {} values",
                                 int{max_expression_depth}));
  }
  return result;
}

}  // namespace

const OperatorTable& get_operator_table() { return operator_table; }

std::size_t get_identifier_length(const SourceSpan& text) {
  if (!is_identifier_start(text.peek(0))) return 0;
  std::size_t length = 1;
  while (is_identifier_start(text.peek(length)) || is_one_of(text.peek(length), U"_0123456789₀₁₂₃₄₅₆₇₈₉"))
    ++length;
  return length;
}

SyntaxTree parse_expression(const SourceSpan& text, const ExpressionScope& scope) {
  return LsysExpressionParser(text, scope).parse_all();
}

Expression compile_expression(const SourceSpan& text, ExpressionScope& scope) {
  return scope.compiler.emit_code(fold_expression(text.trim_spaces(), scope, scope.compiler));
}

Uniform evaluate_constant(const SourceSpan& text, const ExpressionScope& scope) {
  ExpressionCompiler compiler;
  FoldedExpression folded = fold_expression(text.trim_spaces(), scope, compiler);
  if (!folded.constant)
    text.throw_error("this must be constant, so it cannot use 'generation' or a random number");
  return {std::move(folded.tree), *folded.constant};
}

}  // namespace frond::lsys

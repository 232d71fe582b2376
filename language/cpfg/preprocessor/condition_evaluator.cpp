#include "language/cpfg/preprocessor/condition_evaluator.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "language/expression/constant_folding.hpp"
#include "language/source/source_span.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::cpfg {
namespace {

// nullopt after a division by zero or an overflow, which is an error only if the result depends on it.
using ConditionValue = std::optional<std::int64_t>;

constexpr auto condition_prefix_operators = std::to_array<Operator>(
    {{U"-", op_negate, 11}, {U"!", op_not, 11}, {U"~", no_operation, 11}, {U"+", no_operation, 11}});

constexpr auto condition_infix_operators = std::to_array<Operator>({
    {U"||", op_or, 1},
    {U"&&", op_and, 2},
    {U"|", no_operation, 3},
    {U"^", no_operation, 4},
    {U"&", no_operation, 5},
    {U"==", op_equal, 6},
    {U"!=", op_not_equal, 6},
    {U"<<", no_operation, 8},
    {U">>", no_operation, 8},
    {U"<=", op_less_equal, 7},
    {U">=", op_greater_equal, 7},
    {U"<", op_less, 7},
    {U">", op_greater, 7},
    {U"+", op_add, 9},
    {U"-", op_subtract, 9},
    {U"*", op_multiply, 10},
    {U"/", op_divide, 10},
    {U"%", op_remainder, 10},
});

constexpr OperatorTable condition_operator_table{condition_prefix_operators, condition_infix_operators};

ConditionValue evaluate_integer_infix(const Operator& infix, std::int64_t left, std::int64_t right) {
  if (infix.operation != no_operation) {
    // A double is exact for every result that fits in 32 bits.
    const double result =
        fold_constant(infix.operation, static_cast<double>(left), static_cast<double>(right));
    return std::isfinite(result) ? ConditionValue(static_cast<std::int64_t>(result)) : std::nullopt;
  }
  if (infix.spelling == U"|") return left | right;
  if (infix.spelling == U"^") return left ^ right;
  if (infix.spelling == U"&") return left & right;
  if (right < 0 || right > 31) return std::nullopt;
  return infix.spelling == U"<<" ? left << right : left >> right;
}

ConditionValue evaluate_integer_node(const SyntaxNode& node, std::span<const ConditionValue> operands) {
  if (operands.empty()) return static_cast<std::int64_t>(node.number);
  if (!operands[0]) return std::nullopt;
  const std::int64_t first = *operands[0];
  if (node.operation == op_select) return operands[first != 0 ? 1 : 2];
  if (node.operation == op_not) return static_cast<std::int64_t>(first == 0);
  if (operands.size() == 1) return node.operation == op_negate ? -first : ~first;
  if (node.operation == (first == 0 ? op_and : op_or)) return static_cast<std::int64_t>(first != 0);
  if (!operands[1]) return std::nullopt;
  const ConditionValue result =
      evaluate_integer_infix(condition_infix_operators.at(node.index), first, *operands[1]);
  return result && std::abs(*result) <= INT32_MAX ? result : std::nullopt;
}

double parse_integer_literal(Cursor& cursor) {
  std::size_t length = 0;
  while (is_hex_digit(cursor.peek(length)) || is_one_of(cursor.peek(length), U"xX.")) ++length;
  const std::string digits = to_utf8(to_u32string(cursor.get_remaining().first(length)));
  const bool is_hex = digits.starts_with("0x") || digits.starts_with("0X");
  const int base = digits.starts_with('0') ? 8 : 10;
  const char* const end = digits.data() + digits.size();
  std::int32_t number = 0;
  const auto [parse_end, error] =
      std::from_chars(digits.data() + (is_hex ? 2 : 0), end, number, is_hex ? 16 : base);
  if (error != std::errc{} || parse_end != end)
    cursor.throw_expected_error("a 32-bit integer in this condition");
  cursor.skip(length);
  return number;
}

class ConditionParser final : public CursorExpressionParser {
 public:
  using CursorExpressionParser::CursorExpressionParser;

 private:
  // A name that remains after macro expansion is 0.
  SyntaxNode parse_primary(std::size_t /*depth*/) override {
    return {.number = get_cursor().consume_identifier().empty() ? parse_integer_literal(get_cursor()) : 0};
  }
};

// Replaces each `defined NAME` with 1 or 0, before macro expansion.
SourceText replace_defined_operators(Cursor cursor, const MacroTable& macros) {
  SourceText text;
  while (!cursor.is_at_end()) {
    const CharacterSpan start = cursor.get_remaining();
    const std::u32string word = cursor.consume_identifier();
    if (word != U"defined") {
      if (word.empty()) cursor.skip(1);
      text.insert(text.end(), start.begin(), start.end() - std::ssize(cursor.get_remaining()));
      continue;
    }
    const bool is_parenthesised = cursor.consume(U"(");
    const std::u32string name = cursor.expect_identifier("a macro's name");
    if (is_parenthesised) cursor.expect(U")");
    text.push_back({macros.is_defined(name) ? U'1' : U'0', start.front().location});
    text.push_back({U' ', start.front().location});
  }
  return text;
}

}  // namespace

bool evaluate_condition(Cursor condition, MacroTable& macros) {
  SourceText text;
  macros.expand_text(replace_defined_operators(condition, macros), text);
  Cursor cursor(text, condition.get_location());
  const auto value = reduce_tree<ConditionValue>(
      ConditionParser(condition_operator_table, cursor, "a condition").parse_tree(), evaluate_integer_node);
  cursor.expect_end();
  if (!value) condition.get_location().throw_error("this condition divides by zero, or overflows 32 bits");
  return *value != 0;
}

}  // namespace frond::cpfg

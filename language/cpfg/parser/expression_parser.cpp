#include "language/cpfg/parser/expression_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "language/cpfg/preprocessor/limits.hpp"
#include "language/expression/builtin_functions.hpp"
#include "language/source/source_span.hpp"

namespace frond::cpfg {
namespace {

constexpr auto prefix_operators =
    std::to_array<Operator>({{U"-", op_negate, 8}, {U"!", op_not, 8}, {U"+", no_operation, 8}});

constexpr auto infix_operators = std::to_array<Operator>({
    {U"||", op_or, 1},
    {U"&&", op_and, 2},
    {U"==", op_equal, 3},
    {U"!=", op_not_equal, 3},
    {U"<>", op_not_equal, 3},
    {U"<=", op_less_equal, 4},
    {U">=", op_greater_equal, 4},
    {U"<", op_less, 4},
    {U">", op_greater, 4},
    {U"+", op_add, 5},
    {U"-", op_subtract, 5},
    {U"*", op_multiply, 6},
    {U"/", op_divide, 6},
    {U"%", op_remainder, 6},
    {U"^", op_power, 7},
    {.spelling = U"=", .error_message = "cpfg writes this operator '=='"},
    {.spelling = U"&", .error_message = "cpfg writes this operator '&&'"},
    {.spelling = U"|", .error_message = "cpfg writes this operator '||'"},
});

constexpr OperatorTable operator_table{prefix_operators, infix_operators};

constexpr auto builtin_functions = std::to_array<std::u32string_view>(
    {U"sin", U"cos", U"tan", U"asin", U"acos", U"atan", U"sqrt", U"exp", U"log", U"floor", U"ceil", U"fabs",
     U"sign", U"trunc", U"ran", U"nran"});

class CpfgExpressionParser final : public CursorExpressionParser {
 public:
  CpfgExpressionParser(Cursor& cursor, const Scope& scope)
      : CursorExpressionParser(operator_table, cursor, "an expression"), scope_(scope) {}

 private:
  SyntaxNode parse_primary(std::size_t depth) override {
    Cursor& cursor = get_cursor();
    const SourceLocation location = cursor.get_location();
    if (cursor.peek() == U'{') location.throw_error("statement blocks are not supported");
    if (cursor.peek() == U'"')
      location.throw_error("strings are not supported: frond draws no '@L' and runs no '@S'");
    if (const auto number = cursor.consume_number()) return {.number = *number};

    const std::u32string name = cursor.expect_identifier("a value");
    if (cursor.peek() == U'[')
      location.throw_error(fmt::format("arrays such as {} are not supported", quote_text(name)));
    return cursor.consume(U"(") ? parse_call(name, location, depth) : resolve_variable(name, location);
  }

  SyntaxNode parse_call(const std::u32string& name, const SourceLocation& location, std::size_t depth) {
    if (std::ranges::count(builtin_functions, name) == 0) {
      location.throw_error(fmt::format("the function {} is not supported{}", quote_text(name),
                                       name == U"abs" ? "; cpfg calls it 'fabs'" : ""));
    }
    const std::size_t argument_count = name == U"nran" ? 2 : 1;
    for (std::size_t count = 1; count <= argument_count; ++count) {
      parse_conditional(depth + 1);
      get_cursor().expect(count < argument_count ? U"," : U")");
    }
    return make_call_node({name, location.get_model_position()}, argument_count);
  }

  [[nodiscard]] SyntaxNode resolve_variable(const std::u32string& name,
                                            const SourceLocation& location) const {
    const std::vector<std::u32string>& parameters = scope_.parameters;
    if (std::ranges::count(parameters, name) > 1)
      location.throw_error(quote_text(name) + " names more than one parameter");
    if (const auto found = std::ranges::find(parameters, name); found != parameters.end())
      return {op_variable, static_cast<std::uint32_t>(found - parameters.begin())};
    if (name == U"Q") return {op_generation};
    scope_.notes.add_note(fmt::format("{} on {} is not defined, and is 0 as in cpfg", quote_text(name),
                                      location.format_line()));
    return {.number = 0};
  }

  const Scope& scope_;
};

// Whether `expression` is a parameter, optionally under negation or abs. In cpfg such a value is a float, and
// any other is a double.
bool is_float_parameter(const FoldedExpression& expression) {
  return !expression.constant && expression.code.front().operation == op_variable &&
         std::all_of(expression.code.begin() + 1, expression.code.end(), [](const Instruction& instruction) {
           return instruction.operation == op_negate || instruction.operation == op_abs;
         });
}

Operation mirror_comparison(Operation comparison) {
  if (comparison == op_less) return op_greater;
  if (comparison == op_greater) return op_less;
  if (comparison == op_less_equal) return op_greater_equal;
  return comparison == op_greater_equal ? op_less_equal : comparison;
}

// A double constant that is not representable as a float equals no parameter, so the comparison is rewritten
// for the nearest float.
FoldedExpression lower_comparison(Operation comparison, FoldedExpression& left, FoldedExpression& right,
                                  ExpressionCompiler& compiler) {
  if (left.constant && is_float_parameter(right))
    return lower_comparison(mirror_comparison(comparison), right, left, compiler);
  if (is_float_parameter(left) && right.constant && right.is_finite &&
      static_cast<float>(*right.constant) != *right.constant) {
    if (comparison == op_equal || comparison == op_not_equal)
      return make_constant_expression(comparison == op_equal ? 0 : 1);
    const bool is_less_comparison = comparison == op_less || comparison == op_less_equal;
    const Operation if_rounded_up = is_less_comparison ? op_less : op_greater_equal;
    const Operation if_rounded_down = is_less_comparison ? op_less_equal : op_greater;
    comparison = static_cast<float>(*right.constant) > *right.constant ? if_rounded_up : if_rounded_down;
  }
  return compiler.fold_operands(comparison, std::move(left), std::move(right));
}

// Expresses cpfg's semantics in frond's operations. `cursor` is at the start of the node's text.
FoldedExpression lower_node(const SyntaxNode& node, std::span<FoldedExpression> operands,
                            const Cursor& cursor, ExpressionCompiler& compiler) {
  const Operation operation = node.operation;
  if (node.kind == NodeKind::call) return lower_builtin_call(node, operands, compiler, {});
  if (operation == op_number) return make_constant_expression(node.number, cursor.peek_constant_tree());
  if (operation >= op_less && operation <= op_not_equal)
    return lower_comparison(operation, operands[0], operands[1], compiler);
  if (operation == op_trunc)  // rounds halves up
    return compiler.fold_operands(op_floor,
                                  compiler.fold_operands(op_add, operands[0], make_constant_expression(0.5)));
  if (operation == op_remainder) {
    for (FoldedExpression& operand : operands) operand = compiler.fold_operands(op_trunc, std::move(operand));
  }
  if (operation == op_divide || operation == op_remainder)  // a divisor of 0 becomes 1
    operands[1] = compiler.fold_operands(op_add, operands[1], compiler.fold_operands(op_not, operands[1]));
  return compiler.fold_node(node, operands);
}

}  // namespace

FoldedExpression parse_expression(Cursor& cursor, Scope& scope) {
  const Cursor start = cursor;
  const SourceLocation location = start.get_location();
  const auto get_cursor_at = [&](std::size_t offset) {
    Cursor advanced = start;
    advanced.skip(offset);
    return advanced;
  };
  const auto lower_and_check_size = [&](const SyntaxNode& node, std::span<FoldedExpression> operands) {
    FoldedExpression lowered = lower_node(node, operands, get_cursor_at(node.begin), scope.compiler);
    if (lowered.code.size() > max_expression_size && node.operation != op_negate &&
        node.operation != op_not) {
      get_cursor_at(node.end).get_location().throw_error(
          fmt::format("an expression may have {} values and operations", max_expression_size));
    }
    return lowered;
  };
  const std::size_t previous_uniform_count = scope.compiler.uniforms.size();
  auto expression =
      reduce_tree<FoldedExpression>(CpfgExpressionParser(cursor, scope).parse_tree(), lower_and_check_size);
  if (!expression.is_finite)
    location.throw_error(expression.constant ? "this value is not finite"
                                             : "a constant part of this value is not finite");
  if (compute_stack_depth(expression.code) > max_expression_depth) {
    location.throw_error(
        fmt::format("an expression may have {} intermediate values at once", int{max_expression_depth}));
  }
  scope.code_size += std::max({expression.code.size(), expression.tree.size(), std::size_t{1}});
  for (const Uniform& uniform : std::span(scope.compiler.uniforms).subspan(previous_uniform_count))
    scope.code_size += uniform.tree.size();
  if (scope.code_size > max_code_size) {
    location.throw_error(fmt::format("a model may have {} values and operations", max_code_size));
  }
  return expression;
}

}  // namespace frond::cpfg

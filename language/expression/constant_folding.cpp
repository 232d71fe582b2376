#include "language/expression/constant_folding.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <numbers>
#include <stdexcept>

namespace frond {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

double to_truth_value(bool is_true) { return is_true ? 1 : 0; }

// Exact at multiples of 90 degrees, although `radians_per_degree` is inexact.
double compute_sine_degrees(double degrees) {
  const double reduced_degrees = std::fmod(degrees, 360);
  return std::fmod(reduced_degrees, 180) == 0 ? 0 : std::sin(reduced_degrees * radians_per_degree);
}

// Reduces modulo 360 first, because adding 90 to a large angle would be lost to rounding.
double compute_cosine_degrees(double degrees) { return compute_sine_degrees(std::fmod(degrees, 360) + 90); }

double fold_unary_constant(Operation operation, double value) {
  switch (operation) {
    case op_negate:
      return -value;
    case op_not:
      return to_truth_value(value == 0);
    case op_abs:
      return std::abs(value);
    case op_sign:
      return to_truth_value(value > 0) - to_truth_value(value < 0);
    case op_floor:
      return std::floor(value);
    case op_ceil:
      return std::ceil(value);
    case op_round:
      return std::round(value);
    case op_trunc:
      return std::trunc(value) + 0.0;  // never -0
    case op_sqrt:
      return std::sqrt(value);
    case op_exp:
      return std::exp(value);
    case op_log:
      return std::log(value);
    case op_log2:
      return std::log2(value);
    case op_log10:
      return std::log10(value);
    case op_sin:
      return compute_sine_degrees(value);
    case op_cos:
      return compute_cosine_degrees(value);
    case op_tan:
      return compute_sine_degrees(value) / compute_cosine_degrees(value);
    case op_asin:
      return std::asin(value) / radians_per_degree;
    case op_acos:
      return std::acos(value) / radians_per_degree;
    case op_atan:
      return std::atan(value) / radians_per_degree;
    default:
      throw std::logic_error("fold_unary_constant: operation is not unary");
  }
}

// Bounds the trees that a lowering doubles at each nesting level. A larger one is folded to a literal.
constexpr std::size_t max_uniform_nodes = 4096;

double evaluate_constants(Operation operation, std::span<const FoldedExpression> operands) {
  const double first = *operands[0].constant;
  if (operation == op_select) return *operands[first != 0 ? 1 : 2].constant;
  return operands.size() == 1 ? fold_unary_constant(operation, first)
                              : fold_constant(operation, first, *operands[1].constant);
}

// Returns the tree of `operation` on constant `operands`, or an empty tree if all of them are literals.
SyntaxTree merge_trees(Operation operation, std::span<FoldedExpression> operands) {
  if (std::ranges::all_of(operands, [](const FoldedExpression& operand) { return operand.tree.empty(); }))
    return {};
  for (FoldedExpression& operand : operands) {
    if (operand.tree.empty()) operand.tree.push_back({.number = *operand.constant});
  }
  SyntaxTree tree = std::move(operands.front().tree);
  for (const FoldedExpression& operand : operands.subspan(1))
    tree.insert(tree.end(), operand.tree.begin(), operand.tree.end());
  if (operation == op_negate && tree.back().operation == op_negate) {
    tree.pop_back();
  } else {
    tree.push_back({.operation = operation, .operand_count = get_operand_count(operation)});
  }
  return tree.size() > max_uniform_nodes ? SyntaxTree() : std::move(tree);
}

// Whether `condition` depends on named constants, and has the same truth value as a float.
bool is_uniform_condition(const FoldedExpression& condition) {
  return !condition.tree.empty() && condition.is_finite &&
         (static_cast<float>(*condition.constant) != 0) == (*condition.constant != 0);
}

}  // namespace

bool fits_float(double value) { return std::abs(value) <= std::numeric_limits<float>::max(); }

double fold_constant(Operation operation, double left, double right) {
  switch (operation) {
    case op_add:
      return left + right;
    case op_subtract:
      return left - right;
    case op_multiply:
      return left * right;
    case op_divide:
      return left / right;
    case op_remainder:
      return std::fmod(left, right);
    case op_power:
      return std::pow(left, right);
    case op_atan2:
      return std::atan2(left, right) / radians_per_degree;
    case op_min:
      return std::fmin(left, right);
    case op_max:
      return std::fmax(left, right);
    case op_less:
      return to_truth_value(left < right);
    case op_less_equal:
      return to_truth_value(left <= right);
    case op_greater:
      return to_truth_value(left > right);
    case op_greater_equal:
      return to_truth_value(left >= right);
    case op_equal:
      return to_truth_value(left == right);
    case op_not_equal:
      return to_truth_value(left != right);
    case op_and:
      return to_truth_value(left != 0 && right != 0);
    case op_or:
      return to_truth_value(left != 0 || right != 0);
    default:
      throw std::logic_error("fold_constant: operation is not binary");
  }
}

FoldedExpression make_constant_expression(double value, SyntaxTree tree) {
  return {.constant = value, .tree = std::move(tree), .is_finite = fits_float(value)};
}

FoldedExpression ExpressionCompiler::fold_operation(Operation operation,
                                                    std::span<FoldedExpression> operands) {
  if (std::ranges::all_of(operands,
                          [](const FoldedExpression& operand) { return operand.constant.has_value(); })) {
    const double value = evaluate_constants(operation, operands);
    return make_constant_expression(value, merge_trees(operation, operands));
  }
  if (const std::optional<double> condition = operands[0].constant; condition && operation == op_select) {
    if (!is_uniform_condition(operands[0])) return std::move(operands[*condition != 0 ? 1 : 2]);
    // The unselected branch stays for other values of the constants, and cannot affect this result.
    operands[*condition != 0 ? 2 : 1].is_finite = true;
  }
  FoldedExpression result{.is_finite = std::ranges::all_of(operands, &FoldedExpression::is_finite)};
  for (FoldedExpression& operand : operands)
    std::ranges::copy(emit_code(std::move(operand)), std::back_inserter(result.code));
  result.code.push_back({operation});
  return result;
}

FoldedExpression ExpressionCompiler::fold_node(const SyntaxNode& node, std::span<FoldedExpression> operands) {
  if (!operands.empty()) return fold_operation(node.operation, operands);
  if (node.operation == op_number) return make_constant_expression(node.number);
  if (node.operation == op_uniform) return make_constant_expression(node.number, {node});
  return {.code = {{node.operation, node.index}}};
}

Expression ExpressionCompiler::emit_code(FoldedExpression expression) {
  if (!expression.constant) return std::move(expression.code);
  const double value = *expression.constant;
  const float number = fits_float(value) ? static_cast<float>(value) : std::numeric_limits<float>::infinity();
  if (expression.tree.empty()) return {{op_number, 0, number}};
  uniforms.push_back({std::move(expression.tree), value});
  return {{op_uniform, static_cast<std::uint32_t>(uniforms.size() - 1), number}};
}

Expression normalise_condition(Expression condition) {
  if (condition.size() == 1 && condition.front().operation == op_number)
    condition.front().number = condition.front().number != 0 ? 1 : 0;
  return condition;
}

std::uint8_t get_operand_count(Operation operation) {
  if (operation == op_select) return 3;
  if (operation >= first_binary_op) return 2;
  return operation >= first_unary_op ? 1 : 0;
}

std::uint32_t compute_stack_depth(const Expression& code) {
  std::uint32_t depth = 0;
  std::uint32_t peak_depth = 0;
  for (const Instruction& instruction : code) {
    depth = depth + 1 - get_operand_count(instruction.operation);
    peak_depth = std::max(peak_depth, depth);
  }
  return peak_depth;
}

}  // namespace frond

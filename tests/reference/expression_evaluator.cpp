#include "tests/reference/expression_evaluator.hpp"

#include <cmath>
#include <numbers>
#include <stdexcept>

#include "kernels/derive/selection/random.h"

namespace frond::reference {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

double to_number(bool value) { return value ? 1 : 0; }
double to_radians(double degrees) { return std::fmod(degrees, 360) * radians_per_degree; }

float evaluate_leaf(const Instruction& instruction, const EvaluationScope& scope) {
  switch (instruction.operation) {
    case op_variable:
      return scope.variables.at(instruction.index);
    case op_generation:
      return static_cast<float>(scope.generation);
    case op_random:
      return layout::compute_random_fraction(scope.random_key, scope.position, instruction.index);
    default:
      return instruction.number;
  }
}

// A double has more than twice the precision of a float, so rounding these results to float gives the
// correctly rounded value.
double compute_unary_result(Operation operation, double x) {
  switch (operation) {
    case op_negate:
      return -x;
    case op_not:
      return to_number(x == 0);
    case op_abs:
      return std::abs(x);
    case op_sign:
      return to_number(x > 0) - to_number(x < 0);
    case op_floor:
      return std::floor(x);
    case op_ceil:
      return std::ceil(x);
    case op_round:
      return std::round(x);
    case op_trunc:
      return std::trunc(x) + 0.0;
    case op_sqrt:
      return std::sqrt(x);
    case op_exp:
      return std::exp(x);
    case op_log:
      return std::log(x);
    case op_log2:
      return std::log2(x);
    case op_log10:
      return std::log10(x);
    case op_sin:
      return std::sin(to_radians(x));
    case op_cos:
      return std::cos(to_radians(x));
    case op_tan:
      return std::tan(to_radians(x));
    case op_asin:
      return std::asin(x) / radians_per_degree;
    case op_acos:
      return std::acos(x) / radians_per_degree;
    case op_atan:
      return std::atan(x) / radians_per_degree;
    default:
      throw std::logic_error("not a unary operation");
  }
}

double compute_binary_result(Operation operation, double x, double y) {
  switch (operation) {
    case op_add:
      return x + y;
    case op_subtract:
      return x - y;
    case op_multiply:
      return x * y;
    case op_divide:
      return x / y;
    case op_remainder:
      return std::fmod(x, y);
    case op_power:
      return std::pow(x, y);
    case op_atan2:
      return std::atan2(x, y) / radians_per_degree;
    case op_min:
      return std::fmin(x, y);
    case op_max:
      return std::fmax(x, y);
    case op_less:
      return to_number(x < y);
    case op_less_equal:
      return to_number(x <= y);
    case op_greater:
      return to_number(x > y);
    case op_greater_equal:
      return to_number(x >= y);
    case op_equal:
      return to_number(x == y);
    case op_not_equal:
      return to_number(x != y);
    case op_and:
      return to_number(x != 0 && y != 0);
    case op_or:
      return to_number(x != 0 || y != 0);
    default:
      throw std::logic_error("not a binary operation");
  }
}

struct StackValue {
  float number = 0;
  bool is_inexact = false;
};

bool is_result_inexact(Operation operation, StackValue left, StackValue right) {
  if (operation == op_and || operation == op_or) {
    for (const StackValue operand : {left, right}) {
      if (!operand.is_inexact && (operand.number != 0) == (operation == op_or)) return false;
    }
  }
  return left.is_inexact || right.is_inexact;
}

}  // namespace

float run_bytecode(const Expression& expression, const EvaluationScope& scope,
                   SourcePosition source_position) {
  constexpr auto exact_limit = static_cast<float>(max_exact_integer);
  std::array<StackValue, max_expression_depth> stack{};
  std::size_t depth = 0;
  bool follows_constant = false;
  for (const Instruction& instruction : expression) {
    const Operation operation = instruction.operation;
    if (operation < first_unary_op) {
      stack.at(depth++) = {evaluate_leaf(instruction, scope)};
    } else if (operation < first_binary_op) {
      stack[depth - 1].number = static_cast<float>(compute_unary_result(operation, stack[depth - 1].number));
    } else if (operation < op_select) {
      const StackValue right = stack[--depth];
      StackValue& left = stack[depth - 1];
      left.is_inexact = is_result_inexact(operation, left, right);
      if (operation == op_remainder && !scope.allows_inexact_remainders) {
        left.is_inexact |= std::abs(left.number) > exact_limit ||
                           (!follows_constant && std::abs(right.number) > exact_limit);
      }
      left.number = static_cast<float>(compute_binary_result(operation, left.number, right.number));
    } else {
      depth -= 2;
      const StackValue condition = stack[depth - 1];
      stack[depth - 1] = condition.number != 0 ? stack[depth] : stack[depth + 1];
      stack[depth - 1].is_inexact |= condition.is_inexact;
    }
    follows_constant = instruction.get_constant().has_value();
  }
  if (stack[0].is_inexact) throw GrammarError({source_position, "a remainder has an operand beyond 2^24"});
  if (!std::isfinite(stack[0].number)) throw GrammarError({source_position, "a value is not finite"});
  return stack[0].number;
}

}  // namespace frond::reference

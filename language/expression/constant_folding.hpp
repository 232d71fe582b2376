#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "language/expression/expression.hpp"
#include "language/expression/syntax_tree.hpp"

namespace frond {

// A subexpression after constant folding: either `code` or `constant`, which keeps double precision until it
// is combined with a non-constant operand.
struct FoldedExpression {
  Expression code{};
  std::optional<double> constant{};
  SyntaxTree tree{};      // of `constant`, if it depends on named constants
  bool is_finite = true;  // whether each constant part that can affect the result passes fits_float
};

// Whether `value` is finite when converted to float.
bool fits_float(double value);

FoldedExpression make_constant_expression(double value, SyntaxTree tree = {});

// Evaluates a binary `operation` in double.
double fold_constant(Operation operation, double left, double right);

// Builds the code of one grammar's expressions.
struct ExpressionCompiler {
  std::vector<Uniform> uniforms;
  std::uint32_t random_call_count = 0;

  // These apply an operation to `operands`, which they move from, and fold it if those are constant.
  FoldedExpression fold_operation(Operation operation, std::span<FoldedExpression> operands);
  FoldedExpression fold_node(const SyntaxNode& node, std::span<FoldedExpression> operands);
  template <class... Operands>
  FoldedExpression fold_operands(Operation operation, Operands... operands) {
    std::array list{std::move(operands)...};
    return fold_operation(operation, list);
  }

  // Appends to `uniforms` if `expression` is one. A constant that fails fits_float becomes +infinity.
  Expression emit_code(FoldedExpression expression);
};

// Maps a literal `condition` to 1 or 0, so that equivalent ones compare equal. Returns any other unchanged.
Expression normalise_condition(Expression condition);

std::uint8_t get_operand_count(Operation operation);

// Returns the maximum number of values on the stack while `code` is evaluated.
std::uint32_t compute_stack_depth(const Expression& code);

}  // namespace frond

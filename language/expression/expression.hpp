#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

#include "language/expression/operations.h"
#include "language/expression/syntax_tree.hpp"

namespace frond {

struct Instruction {
  Operation operation = op_number;
  // op_variable: the parameter's index in the production's left side, from left to right.
  // op_random: the call site's ID; 1-based and unique within a grammar.
  // op_uniform: the index in Grammar::uniforms.
  std::uint32_t index = 0;
  float number = 0;  // op_number: the literal. op_uniform: the uniform's value, rounded.

  // NOLINTNEXTLINE(readability-implicit-bool-conversion): the compiler writes the comparison.
  auto operator<=>(const Instruction&) const = default;

  // The value of a literal or a uniform; nullopt for any other instruction.
  [[nodiscard]] std::optional<float> get_constant() const {
    return operation == op_number || operation == op_uniform ? std::optional(number) : std::nullopt;
  }
};

// Postfix code with constants folded and a stack depth of at most max_expression_depth. Devices evaluate
// every instruction, in float; only the result must be finite. Empty if the expression is absent.
using Expression = std::vector<Instruction>;

// A subexpression that depends on named constants, and on no parameter, generation or random number.
struct Uniform {
  SyntaxTree tree;  // of operations on numbers and named constants
  double value = 0;
};

// The value of an `expression` that is one literal or uniform; otherwise nullopt.
inline std::optional<float> get_constant(const Expression& expression) {
  return expression.size() == 1 ? expression.front().get_constant() : std::nullopt;
}

// Replaces each op_uniform with an op_number, so that the code can be run, or compared by value.
inline Expression bind_uniforms(Expression expression) {
  for (Instruction& instruction : expression) {
    if (instruction.operation == op_uniform) instruction = {op_number, 0, instruction.number};
  }
  return expression;
}

}  // namespace frond

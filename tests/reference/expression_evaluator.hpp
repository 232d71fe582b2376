#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "language/grammar/grammar.hpp"

namespace frond::reference {

// The inputs of an expression.
struct EvaluationScope {
  Generation generation = 0;
  std::uint64_t random_key = 0;
  bool allows_inexact_remainders = false;
  std::uint64_t position = 0;
  std::array<float, max_rule_variables> variables{};
};

// Throws a GrammarError at `source_position` if the result is not finite or depends on an inexact remainder.
float run_bytecode(const Expression& expression, const EvaluationScope& scope,
                   SourcePosition source_position);

// Like run_bytecode, with an inline fast path for literals, which most weights and many arguments are.
inline float evaluate_expression(const Expression& expression, const EvaluationScope& scope,
                                 SourcePosition source_position) {
  const std::optional<float> constant = get_constant(expression);
  return constant && std::isfinite(*constant) ? *constant : run_bytecode(expression, scope, source_position);
}

}  // namespace frond::reference

// Expression opcodes. Included by both the host code and the kernels.
#ifndef FROND_LANGUAGE_OPERATIONS_H
#define FROND_LANGUAGE_OPERATIONS_H

#ifdef __cplusplus
namespace frond {
#endif

// Ordered by operand count. Angles are in degrees; true is 1 and false is 0.
enum Operation {
  op_number,
  op_variable,
  op_generation,  // the one being derived: 0 in the axiom, the last in interpretation
  op_random,      // uniformly distributed in [0, 1)
  op_uniform,     // depends only on named constants; replaced by op_number before a kernel runs

  op_negate,
  op_not,
  op_abs,
  op_sign,
  op_floor,
  op_ceil,
  op_round,  // rounds halves away from zero
  op_trunc,
  op_sqrt,
  op_exp,
  op_log,
  op_log2,  // log2 and log10 are exact for integer powers of the base
  op_log10,
  op_sin,
  op_cos,
  op_tan,
  op_asin,
  op_acos,
  op_atan,

  op_add,
  op_subtract,
  op_multiply,
  op_divide,
  op_remainder,  // with the sign of the dividend
  op_power,
  op_atan2,
  op_min,
  op_max,
  op_less,
  op_less_equal,
  op_greater,
  op_greater_equal,
  op_equal,
  op_not_equal,
  op_and,
  op_or,

  op_select,  // condition, then, else

  first_unary_op = op_negate,
  first_binary_op = op_add
};

enum { max_expression_depth = 16, max_rule_variables = 48, max_context_nesting = 8 };

// Beyond this magnitude a float skips integers, so a remainder would have meaningless digits.
enum { max_exact_integer = 1 << 24 };

#ifdef __cplusplus
}  // namespace frond
#endif

#endif

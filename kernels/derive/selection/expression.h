// expression: interprets the bytecode of expressions for a batch, so that editing a production never needs
// the OpenCL compiler.
#ifndef FROND_EXPRESSION_H
#define FROND_EXPRESSION_H

#ifdef __cplusplus
#include "kernels/derive/selection/batch.h"
#include "kernels/derive/selection/random.h"

namespace frond::layout {
#endif

// NOLINTBEGIN(modernize-*,readability-implicit-bool-conversion): this is also OpenCL C.

// fmod is slow, and most angles do not need it. Reducing first keeps right angles exact and large angles
// accurate.
SHARED float to_half_turns(float degrees) {
  return divide_exactly(fabs(degrees) < 360 ? degrees : fmod(degrees, 360.0F), 180);
}

// Small integer powers use repeated multiplication, so they are exact where possible, on every device.
SHARED float compute_power(float base, float exponent) {
  if (exponent != floor(exponent) || fabs(exponent) > 64) return pow(base, exponent);
  float product = 1;
  for (uint remaining = (uint)fabs(exponent); remaining != 0; remaining /= 2, base *= base) {
    if (remaining % 2 == 1) product *= base;
  }
  return exponent < 0 ? divide_exactly(1, product) : product;
}

// Exact for an integer power of `base`; otherwise floor(log2(8192)) would be 12.
SHARED float compute_logarithm(float value, float base, float log_of_base) {
  const float exponent = divide_exactly(log(value), log_of_base);
  const float whole = round(exponent);
  return fabs(whole) <= 64 && compute_power(base, whole) == value ? whole : exponent;
}

// The operations that call the maths library. Those with one operand ignore `right`.
SHARED float apply_function(uint operation, float left, float right) {
  switch (operation) {
    case op_floor:
      return floor(left);
    case op_ceil:
      return ceil(left);
    case op_round:
      return round(left);
    case op_trunc:
      return trunc(left) + 0.0F;  // never -0
    case op_exp:
      return exp(left);
    case op_log:
      return log(left);
    case op_log2:
    case op_log10:
      return compute_logarithm(left, operation == op_log2 ? 2 : 10,
                               operation == op_log2 ? 0.69314718F : 2.30258509F);
    case op_sin:
      return sinpi(to_half_turns(left));
    case op_cos:
      return cospi(to_half_turns(left));
    case op_tan:
      return divide_exactly(sinpi(to_half_turns(left)), cospi(to_half_turns(left)));
    case op_asin:
      return asinpi(left) * 180;
    case op_acos:
      return acospi(left) * 180;
    case op_atan:
      return atanpi(left) * 180;
    case op_atan2:
      return atan2pi(left, right) * 180;
    case op_remainder:
      return fmod(left, right);
    case op_min:
      return fmin(left, right);
    case op_max:
      return fmax(left, right);
    default:
      return compute_power(left, right);
  }
}

// One case of execute_instruction: a loop that a compiler can vectorise.
#define FOR_OPERATION(operation, value)                 \
  case operation:                                       \
    FOR_EACH_LANE(batch) result[lane] = (float)(value); \
    break

SHARED void execute_instruction(const Pass* pass, const Batch* batch, PackedInstruction instruction,
                                const float* left, const float* right, const Register* registers,
                                float* __restrict result) {
  switch (instruction.operation) {
    FOR_OPERATION(op_generation, pass->uniforms.generation);
    FOR_OPERATION(op_random,
                  compute_random_fraction(pass->uniforms.random_key, batch->first + batch->offsets[lane],
                                          instruction.operand));
    FOR_OPERATION(op_number, instruction.number);
    FOR_OPERATION(op_negate, -left[lane]);
    FOR_OPERATION(op_not, left[lane] == 0);
    FOR_OPERATION(op_abs, fabs(left[lane]));
    FOR_OPERATION(op_sign, (left[lane] > 0) - (left[lane] < 0));
    FOR_OPERATION(op_sqrt, sqrt_exactly(left[lane]));
    FOR_OPERATION(op_add, left[lane] + right[lane]);
    FOR_OPERATION(op_subtract, left[lane] - right[lane]);
    FOR_OPERATION(op_multiply, left[lane] * right[lane]);
    FOR_OPERATION(op_divide, divide_exactly(left[lane], right[lane]));
    FOR_OPERATION(op_less, left[lane] < right[lane]);
    FOR_OPERATION(op_less_equal, left[lane] <= right[lane]);
    FOR_OPERATION(op_greater, left[lane] > right[lane]);
    FOR_OPERATION(op_greater_equal, left[lane] >= right[lane]);
    FOR_OPERATION(op_equal, left[lane] == right[lane]);
    FOR_OPERATION(op_not_equal, left[lane] != right[lane]);
    FOR_OPERATION(op_and, (left[lane] != 0) & (right[lane] != 0));
    FOR_OPERATION(op_or, (left[lane] != 0) | (right[lane] != 0));
    FOR_OPERATION(op_select, registers[instruction.operand][lane] != 0 ? left[lane] : right[lane]);
    default:
      FOR_EACH_LANE(batch) {
        result[lane] =
            batch->is_active[lane] ? apply_function(instruction.operation, left[lane], right[lane]) : 0;
      }
  }
}

// Evaluates the expression at `*program_counter`, and advances that to the next expression. Returns the last
// instruction, whose result register holds the value.
SHARED PackedInstruction evaluate_expression(const Pass* pass, uint production_index, const Batch* batch,
                                             uint* program_counter, Register* registers) {
  PackedInstruction instruction;
  do {
    instruction = pass->code[(*program_counter)++];
    if (instruction.operation == op_variable || instruction.operation == op_require_exact) break;
    const bool is_left_immediate = instruction.left == immediate_register;
    const bool is_right_immediate = instruction.right == immediate_register;
#if BATCHES
    if (is_left_immediate || is_right_immediate)
      FOR_EACH_LANE(batch) registers[immediate_register][lane] = instruction.number;
    execute_instruction(pass, batch, instruction, registers[instruction.left], registers[instruction.right],
                        registers, registers[instruction.result]);
#else
    // `registers` is in memory, so its accesses stay out of the divergent switch.
    const float left = is_left_immediate ? instruction.number : registers[instruction.left][0];
    const float right = is_right_immediate ? instruction.number : registers[instruction.right][0];
    float result;
    execute_instruction(pass, batch, instruction, &left, &right, registers, &result);
    registers[instruction.result][0] = result;
#endif
  } while (instruction.output == 0);

  uint is_inexact = 0;
  uint is_not_finite = 0;
  if (instruction.operation == op_require_exact)
    FOR_EACH_LANE(batch) is_inexact |= batch->is_active[lane] & (registers[instruction.left][lane] != 0);
  if (instruction.result >= immediate_register) FOR_EACH_LANE(batch)
  is_not_finite |= batch->is_active[lane] & !(fabs(registers[instruction.result][lane]) <= FLT_MAX);
  if (is_inexact | is_not_finite)
    report_fault(pass, production_index, is_inexact ? fault_inexact_remainder : fault_not_finite);
  return instruction;
}

// NOLINTEND(modernize-*,readability-implicit-bool-conversion)

#ifdef __cplusplus
}  // namespace frond::layout
#endif

#endif

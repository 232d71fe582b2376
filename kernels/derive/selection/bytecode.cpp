#include "kernels/derive/selection/bytecode.hpp"

#include <bit>

namespace frond {
namespace {

std::size_t count_operands(Operation operation) {
  if (operation < first_binary_op) return operation < first_unary_op ? 0 : 1;
  return operation < op_select ? 2 : 3;
}

std::uint64_t get_temporary_bit(std::uint32_t register_index) {
  return register_index < layout::immediate_register
             ? 0
             : std::uint64_t{1} << (register_index - layout::immediate_register);
}

}  // namespace

std::uint64_t BytecodeWriter::append_expression(const Expression& expression, std::uint32_t output_slot) {
  std::uint64_t variables = 0;
  std::size_t depth = 0;
  live_temporaries_ = 1;
  for (const Instruction& instruction : expression) {
    if (instruction.operation == op_variable) variables |= std::uint64_t{1} << instruction.index;
    depth = depth + 1 - count_operands(instruction.operation);
    Value& result = stack_.at(depth) = lower_instruction(instruction, &stack_.at(depth));
    live_temporaries_ = result.live_temporaries = stack_[depth - 1].live_temporaries |
                                                  get_temporary_bit(result.operand.index) |
                                                  get_temporary_bit(result.is_inexact.index);
  }
  const Operand value = emit_load(stack_[1].operand);
  if (!stack_[1].is_inexact.is_immediate()) {
    append_instruction(layout::op_require_exact, value.index, stack_[1].is_inexact, value, 0);
  } else if (value.index < layout::immediate_register) {
    append_instruction(op_variable, value.index, value, value, 0);
  }
  code_.back().output = output_slot + 1;
  return variables;
}

BytecodeWriter::Value BytecodeWriter::lower_instruction(const Instruction& instruction,
                                                        const Value* operands) {
  const Operation operation = instruction.operation;
  constexpr Operand unused{.index = 0};
  if (instruction.get_constant()) return {{.number = instruction.number}};
  if (operation == op_variable) return {{instruction.index}};
  if (operation < first_unary_op) return {emit_instruction(operation, unused, unused, instruction.index)};
  if (operation < first_binary_op)
    return {emit_instruction(operation, operands[0].operand, unused), operands[0].is_inexact};
  if (operation < op_select) {
    const bool is_exact = operation != op_remainder && operands[0].is_inexact.is_immediate() &&
                          operands[1].is_inexact.is_immediate();
    const Operand is_inexact = is_exact ? Operand{} : emit_inexactness(operation, operands[0], operands[1]);
    return {emit_instruction(operation, operands[0].operand, operands[1].operand), is_inexact};
  }
  const std::uint32_t condition = emit_load(operands[0].operand).index;
  Operand is_inexact = operands[0].is_inexact;
  if (!operands[1].is_inexact.is_immediate() || !operands[2].is_inexact.is_immediate())
    is_inexact = emit_or(
        is_inexact, emit_instruction(op_select, operands[1].is_inexact, operands[2].is_inexact, condition));
  return {emit_instruction(op_select, operands[1].operand, operands[2].operand, condition), is_inexact};
}

BytecodeWriter::Operand BytecodeWriter::emit_inexactness(Operation operation, const Value& left,
                                                         const Value& right) {
  Operand is_inexact = emit_or(left.is_inexact, right.is_inexact);
  if ((operation == op_and || operation == op_or) && !is_inexact.is_immediate()) {
    // An exact operand that decides the result makes the other irrelevant.
    for (const Value* value : {&left, &right}) {
      const Operand is_undecided =
          emit_instruction(operation == op_and ? op_not_equal : op_equal, value->operand, {});
      is_inexact = emit_instruction(op_and, is_inexact, emit_or(value->is_inexact, is_undecided));
    }
  }
  if (operation != op_remainder || allows_inexact_remainders_) return is_inexact;
  const auto add_check = [&](Operand operand) {
    const Operand magnitude = emit_instruction(op_abs, operand, {.index = 0});
    is_inexact = emit_or(is_inexact, emit_instruction(op_greater, magnitude, {.number = max_exact_integer}));
  };
  add_check(left.operand);
  // A constant divisor cannot have lost digits, and one that is larger than the dividend has no effect.
  if (!right.operand.is_immediate()) add_check(right.operand);
  return is_inexact;
}

// An immediate operand must be 0.
BytecodeWriter::Operand BytecodeWriter::emit_or(Operand left, Operand right) {
  if (left.is_immediate()) return right;
  return right.is_immediate() ? left : emit_instruction(op_or, left, right);
}

// Returns a register that holds `operand`.
BytecodeWriter::Operand BytecodeWriter::emit_load(Operand operand) {
  if (!operand.is_immediate()) return operand;
  return emit_instruction(op_number, {0, operand.number}, {0, operand.number});
}

BytecodeWriter::Operand BytecodeWriter::emit_instruction(Operation operation, Operand left, Operand right,
                                                         std::uint32_t operand) {
  // An instruction holds one number.
  if (right.is_immediate()) left = emit_load(left);
  const auto result =
      static_cast<std::uint32_t>(layout::immediate_register + std::countr_one(live_temporaries_));
  live_temporaries_ |= get_temporary_bit(result);
  append_instruction(operation, result, left, right, operand);
  return {result};
}

void BytecodeWriter::append_instruction(std::uint32_t operation, std::uint32_t result, Operand left,
                                        Operand right, std::uint32_t operand) {
  code_.emplace_back() = {static_cast<std::uint8_t>(operation),
                          static_cast<std::uint8_t>(result),
                          static_cast<std::uint8_t>(left.index),
                          static_cast<std::uint8_t>(right.index),
                          left.is_immediate() ? left.number : right.number,
                          operand,
                          0};
}

}  // namespace frond

#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/derive/selection/selection_layouts.h"
#include "language/expression/expression.hpp"

namespace frond {

// Lowers postfix expressions to the three-address code that expression.h interprets.
class BytecodeWriter {
 public:
  BytecodeWriter(std::vector<layout::PackedInstruction>& code, bool allows_inexact_remainders)
      : code_(code), allows_inexact_remainders_(allows_inexact_remainders) {}

  // Appends `expression`, whose value is for parameter slot `output_slot` of a successor. Returns a mask of
  // the variables that it reads.
  std::uint64_t append_expression(const Expression& expression, std::uint32_t output_slot = 0);

 private:
  // A register, or a number if that is `immediate_register`.
  struct Operand {
    std::uint32_t index = layout::immediate_register;
    float number = 0;

    [[nodiscard]] bool is_immediate() const { return index == layout::immediate_register; }
  };

  // An entry of the postfix stack. Both branches of `?:`, `&&` and `||` are evaluated, so an inexact
  // remainder is a fault only if the result depends on it; `is_inexact` tracks that, and is usually the
  // immediate 0.
  struct Value {
    Operand operand;
    Operand is_inexact{};
    std::uint64_t live_temporaries = 0;  // including those of the entries below
  };

  Value lower_instruction(const Instruction& instruction, const Value* operands);
  Operand emit_inexactness(Operation operation, const Value& left, const Value& right);
  void append_instruction(std::uint32_t operation, std::uint32_t result, Operand left, Operand right,
                          std::uint32_t operand);
  Operand emit_or(Operand left, Operand right);
  Operand emit_load(Operand operand);
  Operand emit_instruction(Operation operation, Operand left, Operand right, std::uint32_t operand = 0);

  std::vector<layout::PackedInstruction>& code_;
  bool allows_inexact_remainders_;
  // Entry 0 is a sentinel, which reserves the immediate register.
  std::array<Value, max_expression_depth + 1> stack_{Value{{}, {}, 1}};
  std::uint64_t live_temporaries_ = 0;  // bit k: register immediate_register + k
};

}  // namespace frond

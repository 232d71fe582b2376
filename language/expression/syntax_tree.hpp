#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "language/expression/operations.h"

namespace frond {

enum class NodeKind : std::uint8_t {
  operation,  // a leaf, an operator, or a function that is one Operation
  call        // a built-in function that is lowered to several operations
};

struct SyntaxNode {
  Operation operation = op_number;
  // op_variable and op_random: as in Instruction. op_uniform: the index in Grammar::constants. An operator:
  // its index in the dialect's table. A call: the function's index.
  std::uint32_t index = 0;
  double number = 0;  // the value of op_number and op_uniform
  std::uint8_t operand_count = 0;
  NodeKind kind = NodeKind::operation;
  // The subtree's source span with its trailing blanks, as offsets from the start of the expression.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

// The nodes in post-order, so that a tree of any depth is traversed and destroyed without recursion.
using SyntaxTree = std::vector<SyntaxNode>;

// Returns the root's value. `visitor(node, operands)` computes a node's value, and may move from `operands`.
template <class Value>
Value reduce_tree(const SyntaxTree& tree, const auto& visitor) {
  std::vector<Value> stack;
  for (const SyntaxNode& node : tree) {
    Value value = visitor(node, std::span(stack).last(node.operand_count));
    stack.resize(stack.size() - node.operand_count);
    stack.push_back(std::move(value));
  }
  return std::move(stack.back());
}

}  // namespace frond

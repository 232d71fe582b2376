#include "language/expression/parser.hpp"

#include <algorithm>
#include <utility>

namespace frond {
namespace {

SyntaxNode make_operator_node(const Operator* entry, std::span<const Operator> operators,
                              std::uint8_t operand_count) {
  return {.operation = entry->operation,
          .index = static_cast<std::uint32_t>(entry - operators.data()),
          .operand_count = operand_count};
}

}  // namespace

SyntaxTree ExpressionParser::parse_tree() {
  parse_conditional(0);
  return std::move(tree_);
}

void ExpressionParser::parse_conditional(std::size_t depth) {
  const std::size_t begin = get_offset();
  parse_infix(1, depth);
  if (!accept_token(operator_table_.then_spelling)) return;
  parse_conditional(depth + 1);
  if (!accept_token(operator_table_.else_spelling)) throw_missing_token_error(operator_table_.else_spelling);
  parse_conditional(depth + 1);
  append_node({.operation = op_select, .operand_count = 3}, begin);
}

void ExpressionParser::parse_infix(int min_precedence, std::size_t depth) {
  const std::size_t begin = get_offset();
  parse_operand(depth);
  int previous_precedence = 0;
  while (const Operator* infix = find_operator(operator_table_.infix_operators)) {
    if (!infix->error_message.empty()) throw_error(std::string(infix->error_message));
    if (infix->precedence < min_precedence) return;
    if (infix->associativity == Associativity::none && infix->precedence == previous_precedence)
      throw_error("comparisons do not chain; write 'a < b && b < c'");
    previous_precedence = infix->precedence;
    skip(infix->spelling.size());
    const bool is_right_associative = infix->associativity == Associativity::right;
    parse_infix(is_right_associative ? infix->precedence : infix->precedence + 1,
                is_right_associative || operator_table_.counts_infix_nesting ? depth + 1 : depth);
    append_node(make_operator_node(infix, operator_table_.infix_operators, 2), begin);
  }
}

void ExpressionParser::parse_operand(std::size_t depth) {
  check_nesting(depth);
  const std::size_t begin = get_offset();
  if (const Operator* prefix = find_operator(operator_table_.prefix_operators)) {
    skip(prefix->spelling.size());
    parse_infix(prefix->precedence, depth + 1);
    if (prefix->spelling != U"+")
      append_node(make_operator_node(prefix, operator_table_.prefix_operators, 1), begin);
  } else if (accept_token(U"(")) {
    parse_conditional(depth + 1);
    if (!accept_token(U")")) throw_missing_token_error(U")");
  } else {
    append_node(parse_primary(depth), begin);
  }
}

void ExpressionParser::append_node(SyntaxNode node, std::size_t begin) {
  node.begin = static_cast<std::uint32_t>(begin);
  node.end = static_cast<std::uint32_t>(get_offset());
  tree_.push_back(node);
}

bool ExpressionParser::starts_with(std::u32string_view token) const {
  for (std::size_t index = 0; index < token.size(); ++index) {
    if (peek(index) != token[index]) return false;
  }
  return true;
}

bool ExpressionParser::accept_token(std::u32string_view token) {
  if (!starts_with(token)) return false;
  skip(token.size());
  return true;
}

const Operator* ExpressionParser::find_operator(std::span<const Operator> operators) const {
  const auto found = std::ranges::find_if(operators, [this, next = peek(0)](const Operator& candidate) {
    return candidate.spelling.front() == next && starts_with(candidate.spelling);
  });
  return found == operators.end() ? nullptr : &*found;
}

}  // namespace frond

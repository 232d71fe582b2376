#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "language/expression/syntax_tree.hpp"

namespace frond {

enum class Associativity : std::uint8_t { left, right, none };

// For an operator that no Operation implements. Its dialect identifies it by SyntaxNode::index.
inline constexpr Operation no_operation = op_number;

struct Operator {
  std::u32string_view spelling;
  Operation operation = no_operation;
  int precedence = 1;  // from 1; the highest binds tightest
  Associativity associativity = Associativity::left;
  std::string_view error_message{};  // if set, the dialect rejects this infix spelling
};

// Operators are matched in order, so a spelling precedes its prefixes. An operation's first is canonical.
struct OperatorTable {
  std::span<const Operator> prefix_operators;  // '+' adds no node
  std::span<const Operator> infix_operators;
  // The two tokens of the conditional operator, which is right-associative and has precedence 0.
  std::u32string_view then_spelling = U"?";
  std::u32string_view else_spelling = U":";
  // Whether the right operand of a left-associative operator counts as a nesting level.
  bool counts_infix_nesting = true;
};

// A precedence-climbing parser. A dialect supplies its operator table and overrides the hooks.
class ExpressionParser {
 public:
  explicit ExpressionParser(const OperatorTable& operator_table) : operator_table_(operator_table) {}
  virtual ~ExpressionParser() = default;

  // Parses the longest expression at the current offset. Throws GrammarError.
  SyntaxTree parse_tree();

 protected:
  // Appends a subexpression, such as a call's argument, to the tree.
  void parse_conditional(std::size_t depth);
  bool accept_token(std::u32string_view token);

 private:
  // The dialect's hooks.

  // The character `distance` after the current offset, or 0 beyond the end.
  [[nodiscard]] virtual char32_t peek(std::size_t distance) const = 0;
  // Advances by `count` characters and the blanks after them.
  virtual void skip(std::size_t count) = 0;
  [[nodiscard]] virtual std::size_t get_offset() const = 0;
  // Consumes a literal, a name or a call, and returns its node without the source span.
  virtual SyntaxNode parse_primary(std::size_t depth) = 0;
  // Called before each operand, with `depth` from 0. Must throw beyond a limit, which bounds the recursion.
  virtual void check_nesting(std::size_t depth) const = 0;
  // Both report at the current offset.
  [[noreturn]] virtual void throw_error(const std::string& message) const = 0;
  [[noreturn]] virtual void throw_missing_token_error(std::u32string_view token) const = 0;

  void parse_infix(int min_precedence, std::size_t depth);
  void parse_operand(std::size_t depth);
  void append_node(SyntaxNode node, std::size_t begin);
  [[nodiscard]] bool starts_with(std::u32string_view token) const;
  [[nodiscard]] const Operator* find_operator(std::span<const Operator> operators) const;

  const OperatorTable& operator_table_;
  SyntaxTree tree_;
};

}  // namespace frond

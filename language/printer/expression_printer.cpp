#include "language/printer/expression_printer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "language/expression/builtin_functions.hpp"
#include "language/expression/constant_folding.hpp"
#include "language/lsys/syntax/expression_parser.hpp"
#include "language/source/decimal.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::printer {
namespace {

constexpr int primary_precedence = std::numeric_limits<int>::max();

struct PrintedExpression {
  std::string text;
  int precedence = primary_precedence;

  [[nodiscard]] std::string parenthesise_below(int min_precedence) const {
    return precedence >= min_precedence ? text : '(' + text + ')';
  }
};

const Operator* find_operator(std::span<const Operator> operators, Operation operation) {
  const auto found = std::ranges::find(operators, operation, &Operator::operation);
  return found == operators.end() ? nullptr : &*found;
}

int get_negation_precedence() {
  return find_operator(lsys::get_operator_table().prefix_operators, op_negate)->precedence;
}

PrintedExpression format_infix(const Operator& infix, const PrintedExpression& left,
                               const PrintedExpression& right) {
  const int left_precedence = infix.precedence + (infix.associativity == Associativity::left ? 0 : 1);
  int right_precedence = infix.associativity == Associativity::right
                             ? std::min(infix.precedence, get_negation_precedence())
                             : infix.precedence + 1;
  // Before an arrow, "--1" would be parsed as a weight.
  if (infix.operation == op_subtract && right.text.starts_with('-')) right_precedence = primary_precedence;
  const bool is_boolean = infix.operation >= op_less;
  return {fmt::format("{0}{1}{2}{1}{3}", left.parenthesise_below(left_precedence), is_boolean ? " " : "",
                      to_utf8(infix.spelling), right.parenthesise_below(right_precedence)),
          infix.precedence};
}

PrintedExpression format_operation(Operation operation, std::span<const PrintedExpression> operands) {
  const OperatorTable& table = lsys::get_operator_table();
  const PrintedExpression& first = operands.front();
  const PrintedExpression& last = operands.back();
  if (operation == op_select) {
    return {fmt::format("{} {} {} {} {}", first.parenthesise_below(1), to_utf8(table.then_spelling),
                        operands[1].text, to_utf8(table.else_spelling), last.text),
            0};
  }
  if (const Operator* prefix = find_operator(table.prefix_operators, operation))
    return {to_utf8(prefix->spelling) + first.parenthesise_below(prefix->precedence), prefix->precedence};
  if (const Operator* infix = find_operator(table.infix_operators, operation))
    return format_infix(*infix, first, last);
  return {fmt::format("{}({})", to_utf8(get_function_name(operation)),
                      operands.size() == 1 ? first.text : first.text + ',' + last.text)};
}

// An operand that does not affect the result may be non-finite, and such values have no literal.
std::string format_number(double value) {
  return std::isfinite(value) ? fmt::to_string(value)
                              : fmt::format("({}/0)", std::isnan(value) ? 0 : std::copysign(1, value));
}

// Returns the double with the fewest digits that the reader rounds to `value`. The reader parses to a double
// first, and for a few floats this double rounding gives an adjacent value.
double to_shortest_double(float value) {
  const std::optional<double> parsed = parse_decimal<double>(fmt::to_string(value));
  return parsed && fits_float(*parsed) && static_cast<float>(*parsed) == value ? *parsed : value;
}

// False for a cpfg macro such as "_N".
bool has_valid_name(const Constant& constant) {
  const std::u32string name = decode_text(constant.name);
  return lsys::get_identifier_length({name, {}}) == name.size();
}

}  // namespace

std::string ExpressionPrinter::format_expression(const Expression& expression,
                                                 std::span<const std::string> parameters) {
  SyntaxTree tree;
  for (const auto& [operation, index, number] : expression) {
    if (operation == op_uniform) {
      const SyntaxTree& uniform_tree = grammar_.uniforms.at(index).tree;
      tree.insert(tree.end(), uniform_tree.begin(), uniform_tree.end());
    } else {
      tree.push_back({operation, index, to_shortest_double(number), get_operand_count(operation)});
    }
  }
  return format_tree(tree, parameters);
}

std::string ExpressionPrinter::format_value(double value, const SyntaxTree& tree) {
  const std::string text = tree.empty() ? fmt::to_string(value) : format_tree(tree);
  return text.find(' ') == std::string::npos ? text : '(' + text + ')';
}

std::string ExpressionPrinter::format_defines() {
  std::string text;
  for (const Constant& constant : grammar_.constants) {
    if (!has_valid_name(constant) || (constant.is_expanded && !referenced_names_.contains(constant.name)))
      continue;
    text += fmt::format("define: {} = {}", constant.name, format_value(constant.value, constant.definition));
    if (const auto range = constant.range;
        range && constant.value >= range->first && constant.value <= range->second)
      text += fmt::format(" in {}..{}", range->first, range->second);
    text += '\n';
  }
  return text;
}

std::string ExpressionPrinter::format_tree(const SyntaxTree& tree, std::span<const std::string> parameters) {
  const auto format_node = [&](const SyntaxNode& node, std::span<const PrintedExpression> operands) {
    if (!operands.empty()) return format_operation(node.operation, operands);
    const std::string text = format_leaf(node, parameters);
    return PrintedExpression{text, text.starts_with('-') ? get_negation_precedence() : primary_precedence};
  };
  return reduce_tree<PrintedExpression>(tree, format_node).text;
}

std::string ExpressionPrinter::format_leaf(const SyntaxNode& node, std::span<const std::string> parameters) {
  if (node.operation == op_uniform && has_valid_name(grammar_.constants.at(node.index)))
    return *referenced_names_.insert(grammar_.constants[node.index].name).first;
  if (node.operation == op_variable) return parameters[node.index];
  if (node.operation == op_generation) return "generation";
  if (node.operation != op_random) return format_number(node.number);
  if (node.index != random_call_count_ + 1) return fmt::format("random_at({})", node.index);
  ++random_call_count_;
  return "random()";
}

}  // namespace frond::printer

#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>

#include "language/grammar/grammar.hpp"

namespace frond::printer {

// Formats the expressions of `grammar`. They must be passed in source order, because the reader numbers
// random call sites in that order.
class ExpressionPrinter {
 public:
  explicit ExpressionPrinter(const Grammar& grammar) : grammar_(grammar) {}

  std::string format_expression(const Expression& expression, std::span<const std::string> parameters);

  // Formats `tree` as one item of a space-separated list, or `value` if `tree` is empty.
  std::string format_value(double value, const SyntaxTree& tree);
  std::string format_setting(double value, NumericSetting setting) {
    return format_value(value, get_tree(setting));
  }
  // Empty unless `setting` depends on named constants.
  [[nodiscard]] SyntaxTree get_tree(NumericSetting setting) const {
    return grammar_.setting_trees.contains(setting) ? grammar_.setting_trees.at(setting) : SyntaxTree();
  }

  // Returns the `define:` lines. Call it last: it omits each Constant::is_expanded that nothing references.
  std::string format_defines();

 private:
  std::string format_tree(const SyntaxTree& tree, std::span<const std::string> parameters = {});
  std::string format_leaf(const SyntaxNode& node, std::span<const std::string> parameters);

  const Grammar& grammar_;
  std::uint32_t random_call_count_ = 0;
  std::set<std::string> referenced_names_;
};

}  // namespace frond::printer

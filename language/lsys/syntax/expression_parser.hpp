#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "language/expression/constant_folding.hpp"
#include "language/expression/parser.hpp"
#include "language/source/source_span.hpp"

namespace frond::lsys {

// The names visible in an expression. Parameters shadow constants, which shadow the built-in names.
struct ExpressionScope {
  std::map<std::u32string_view, SyntaxNode> constants;  // each an op_uniform leaf
  std::vector<std::u32string_view> parameters;
  std::string owner_description;  // e.g. "the rule for 'A'"; empty in settings
  ExpressionCompiler compiler;

  void add_constant(std::u32string_view name, double value) {
    constants.emplace(name, SyntaxNode{op_uniform, static_cast<std::uint32_t>(constants.size()), value});
  }
};

const OperatorTable& get_operator_table();

// Returns the length of the identifier at the start of `text`, or 0 if there is none.
std::size_t get_identifier_length(const SourceSpan& text);

// Parses all of `text` as one expression. Node offsets start at its first non-space character.
SyntaxTree parse_expression(const SourceSpan& text, const ExpressionScope& scope);

// Parses `text` and emits its code.
Expression compile_expression(const SourceSpan& text, ExpressionScope& scope);

// Parses and evaluates `text`. The result's tree is empty if it depends on no named constant. Throws
// GrammarError if `text` is not a constant expression.
Uniform evaluate_constant(const SourceSpan& text, const ExpressionScope& scope);

}  // namespace frond::lsys

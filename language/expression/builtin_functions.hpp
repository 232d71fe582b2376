#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "language/expression/constant_folding.hpp"
#include "language/expression/syntax_tree.hpp"
#include "language/source/source_span.hpp"

namespace frond {

bool is_builtin_function(std::u32string_view name);

// The canonical name of the function that applies `operation`, which must have one.
std::u32string_view get_function_name(Operation operation);

// Returns the node for a call of the built-in function `name`. Throws GrammarError for a wrong
// `argument_count`.
SyntaxNode make_call_node(const SourceSpan& name, std::size_t argument_count);

// Lowers a node of NodeKind::call. Throws GrammarError at `call_text` for an invalid argument.
FoldedExpression lower_builtin_call(const SyntaxNode& node, std::span<FoldedExpression> arguments,
                                    ExpressionCompiler& compiler, const SourceSpan& call_text);

}  // namespace frond

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "language/grammar/grammar.hpp"
#include "tests/reference/expression_evaluator.hpp"
#include "tests/reference/word.hpp"

namespace frond::reference {

// Returns the index of the bracket that closes the branch containing `position`, or the size of `word`.
std::size_t find_branch_end(const Grammar& grammar, const Word& word, std::size_t position);

// The word in which contexts are matched, with links that skip ignored symbols and whole branches. A link
// equal to the word's size is null.
struct ContextIndex {
  ContextIndex(const Grammar& grammar, const Word& source_word, std::span<const Production> productions);

  const Word& word;
  std::vector<std::uint32_t> left_links;   // previous symbol on the path from the root
  std::vector<std::uint32_t> right_links;  // first symbol or `]` on this axis, at or after the position
};

// Whether the predecessor, contexts and condition of `production` match. Its first symbol is at
// `scope.position` in `word`, and that symbol's ancestor at `ancestor_index` in `context_index`. On success,
// `scope` holds the production's variables.
bool match_production(const Grammar& grammar, const Word& word, const ContextIndex& context_index,
                      std::size_t ancestor_index, const Production& production, EvaluationScope& scope);

}  // namespace frond::reference

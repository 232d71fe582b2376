#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "kernels/derive/selection/random.h"
#include "language/analysis/grammar_traits.hpp"
#include "tests/reference/production_matcher.hpp"

namespace frond::reference {

// Selects the production for each symbol of one word. Header-only, so that the rewriter's loop can inline it.
class ProductionSelector {
 public:
  ProductionSelector(const Grammar& grammar, std::span<const Production> productions, const Word& word,
                     const Word& context_word)
      : grammar_(grammar),
        word_(word),
        context_index_(grammar, context_word, productions),
        candidates_(grammar.alphabet.size()) {
    for (const Production& production : productions) {
      Candidate candidate{.production = &production};
      candidate.always_matches = grammar.alphabet[production.predecessor].parameter_count == 0 &&
                                 production.left_context.empty() && production.predecessor_tail.empty() &&
                                 production.right_context.empty() && production.condition.empty();
      if (!production.left_context.empty()) candidate.left_symbol = production.left_context.back();
      if (!production.right_context.empty() && production.predecessor_tail.empty() &&
          !is_bracket(grammar.alphabet[production.right_context[0]].command))
        candidate.right_symbol = production.right_context[0];
      candidates_[production.predecessor].push_back(candidate);
    }
    for (auto& candidates : candidates_)
      std::ranges::stable_sort(candidates, {}, [](const Candidate& entry) { return entry.production->rank; });
  }

  // Returns the production for `symbol` at `scope.position` and binds its variables in `scope`. Returns null
  // if no production applies.
  const Production* select_production(Symbol symbol, std::size_t ancestor_index, EvaluationScope& scope) {
    const std::span<Candidate> candidates = candidates_[symbol];
    auto first = candidates.begin();
    while (first != candidates.end() && !is_match(*first, ancestor_index, scope)) ++first;
    if (first == candidates.end()) return nullptr;
    return first->production->weight.empty()
               ? first->production
               : select_by_weight({first, candidates.end()}, ancestor_index, scope);
  }

 private:
  struct Candidate {
    const Production* production = nullptr;
    bool always_matches = false;          // implies that it has no variables
    std::optional<Symbol> left_symbol{};  // nearest symbol of each context, as a prefilter
    std::optional<Symbol> right_symbol{};
    float cumulative_weight = 0;  // at the current position
  };

  [[nodiscard]] bool has_symbol_at(Symbol symbol, std::size_t position) const {
    return position < context_index_.word.size() && context_index_.word.symbols[position] == symbol;
  }

  bool is_match(const Candidate& candidate, std::size_t ancestor_index, EvaluationScope& scope) const {
    if (candidate.always_matches) return true;
    if (candidate.left_symbol &&
        !has_symbol_at(*candidate.left_symbol, context_index_.left_links[ancestor_index]))
      return false;
    if (candidate.right_symbol &&
        !has_symbol_at(*candidate.right_symbol, context_index_.right_links[ancestor_index + 1]))
      return false;
    return match_production(grammar_, word_, context_index_, ancestor_index, *candidate.production, scope);
  }

  // Whether exactly one weighted production matches before `complement`, and none after it.
  bool is_sole_match(std::span<const Candidate> candidates, std::size_t earlier_match_count,
                     const Candidate& complement, std::size_t ancestor_index, EvaluationScope& scope) const {
    const auto is_later_match = [&](const Candidate& other) {
      const Production& production = *other.production;
      return &other > &complement && production.rank == complement.production->rank &&
             !production.weight.empty() && is_match(other, ancestor_index, scope);
    };
    return earlier_match_count == 1 && std::ranges::none_of(candidates, is_later_match);
  }

  // Makes a weighted random selection among the first candidate, which is known to match, and the other
  // matching candidates of its rank.
  const Production* select_by_weight(std::span<Candidate> candidates, std::size_t ancestor_index,
                                     EvaluationScope& scope) const {
    const Production& first = *candidates.front().production;
    float total_weight = 0;
    std::size_t match_count = 0;
    for (Candidate& candidate : candidates) {
      const Production& production = *candidate.production;
      if (&production == &first ||
          (production.rank == first.rank && !production.weight.empty() &&
           (!production.is_complement ||
            is_sole_match(candidates, match_count, candidate, ancestor_index, scope)) &&
           is_match(candidate, ancestor_index, scope))) {
        ++match_count;
        const float weight = evaluate_expression(production.weight, scope, production.position);
        if (weight < 0) throw GrammarError({production.position, "a weight is negative"});
        total_weight += weight;
      }
      candidate.cumulative_weight = total_weight;
    }
    const float threshold =
        layout::compute_random_fraction(scope.random_key, scope.position, 0) * total_weight;
    for (const Candidate& candidate : candidates) {
      // Matching again restores its variables, which later candidates overwrote.
      if (candidate.cumulative_weight > threshold && is_match(candidate, ancestor_index, scope))
        return candidate.production;
    }
    return nullptr;
  }

  const Grammar& grammar_;
  const Word& word_;
  ContextIndex context_index_;
  std::vector<std::vector<Candidate>> candidates_;  // indexed by predecessor, sorted by rank
};

}  // namespace frond::reference

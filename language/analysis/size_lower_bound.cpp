#include "language/analysis/size_lower_bound.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "language/analysis/grammar_traits.hpp"
#include "language/analysis/growth_matrix.hpp"

namespace frond {
namespace {

bool may_have_zero_weight(const Production& production) {
  return !production.weight.empty() && get_constant(production.weight).value_or(0) <= 0;
}

// Given the minimum final length of each symbol after one pass of `productions` (`min_lengths`), returns the
// minimum final length of each symbol before that pass.
SymbolHistogram propagate_min_lengths(std::span<const Production> productions,
                                      const SymbolHistogram& min_lengths) {
  SymbolHistogram result_lengths = min_lengths;
  for (const Production& production : productions) {
    if (always_matches(production)) result_lengths[production.predecessor] = saturated_count;
  }
  for (const Production& production : productions) {
    result_lengths[production.predecessor] = std::min(result_lengths[production.predecessor],
                                                      sum_symbol_lengths(production.successor, min_lengths));
    for (const Symbol tail_symbol : production.predecessor_tail) result_lengths[tail_symbol] = 0;
    if (may_have_zero_weight(production))
      result_lengths[production.predecessor] =
          std::min(result_lengths[production.predecessor], min_lengths[production.predecessor]);
  }
  return result_lengths;
}

// The same for `depth` passes. Stops early at a fixed point.
SymbolHistogram propagate_min_lengths(std::span<const Production> productions, Generation depth,
                                      SymbolHistogram min_lengths) {
  for (SymbolHistogram previous_lengths; depth > 0 && min_lengths != previous_lengths; --depth)
    previous_lengths = std::exchange(min_lengths, propagate_min_lengths(productions, min_lengths));
  return min_lengths;
}

}  // namespace

SizeLowerBound compute_size_lower_bound(const Grammar& grammar, Generation generation) {
  // Returns 0 after visiting this many successor symbols; slower growth is detected during derivation.
  constexpr std::uint64_t max_work = 20'000'000;
  std::uint64_t work_per_generation = grammar.alphabet.size();
  for (const Production& production : grammar.productions) work_per_generation += production.successor.size();
  for (const Production& production : grammar.decomposition)
    work_per_generation += production.successor.size() * grammar.decomposition_depth;
  if (has_command(grammar, Command::cut)) return {};

  const auto compute_min_total = [&](SymbolHistogram min_lengths) {
    SymbolHistogram previous_lengths;
    for (Generation step = 0; step < generation && min_lengths != previous_lengths; ++step) {
      if (step * work_per_generation > max_work) return std::uint64_t{0};
      previous_lengths = std::exchange(
          min_lengths,
          propagate_min_lengths(
              grammar.productions,
              propagate_min_lengths(grammar.decomposition, grammar.decomposition_depth, min_lengths)));
    }
    return sum_symbol_lengths(grammar.axiom, min_lengths);
  };
  SymbolHistogram segment_counts;
  for (const SymbolInfo& symbol_info : grammar.alphabet)
    segment_counts.push_back(symbol_info.command == Command::draw ? 1 : 0);
  return {compute_min_total(SymbolHistogram(segment_counts.size(), 1)),
          compute_min_total(
              propagate_min_lengths(grammar.interpretation, grammar.interpretation_depth, segment_counts))};
}

}  // namespace frond

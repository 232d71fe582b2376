#include "language/analysis/growth_matrix.hpp"

#include <algorithm>

#include "language/analysis/growth_arithmetic.hpp"

namespace frond {

SymbolHistogram compute_symbol_histogram(std::span<const Symbol> word, std::size_t alphabet_size) {
  SymbolHistogram histogram(alphabet_size);
  for (const Symbol symbol : word) ++histogram[symbol];
  return histogram;
}

std::uint64_t count_symbols(const SymbolHistogram& histogram) { return sum_counts(histogram); }

std::uint64_t sum_symbol_lengths(std::span<const Symbol> word, const SymbolHistogram& lengths) {
  std::uint64_t length = 0;
  for (const Symbol symbol : word) length = saturating_add(length, lengths[symbol]);
  return length;
}

std::vector<const Production*> select_productions_by_rank(std::span<const Production> productions,
                                                          std::size_t alphabet_size) {
  std::vector<const Production*> selected_productions(alphabet_size);
  for (const Production& production : productions) {
    const Production*& selected = selected_productions[production.predecessor];
    if (selected == nullptr || production.rank < selected->rank) selected = &production;
  }
  return selected_productions;
}

SuccessorsBySymbol collect_successors(std::span<const Production> productions, std::size_t alphabet_size) {
  SuccessorsBySymbol successors;
  for (const Production* production : select_productions_by_rank(productions, alphabet_size))
    successors.push_back(production != nullptr ? production->successor
                                               : Symbols{static_cast<Symbol>(successors.size())});
  return successors;
}

std::vector<SuccessorsBySymbol> collect_interpretation_steps(const Grammar& grammar) {
  if (grammar.interpretation.empty()) return {};
  return {grammar.interpretation_depth, collect_successors(grammar.interpretation, grammar.alphabet.size())};
}

template class BasicGrowthMatrix<std::uint64_t>;

SizePrediction predict_size(const Grammar& grammar, Generation generation) {
  return predict_size_as<std::uint64_t>(grammar, generation);
}

std::uint64_t count_command(const Grammar& grammar, const SymbolHistogram& histogram, Command command) {
  return sum_command_counts(grammar, histogram, {command});
}

std::uint64_t count_primitives(const Grammar& grammar, const SymbolHistogram& histogram) {
  return sum_command_counts(grammar, histogram,
                            {Command::draw, Command::disc, Command::sphere, Command::close_polygon});
}

std::uint64_t compute_max_polygon_vertices(const Grammar& grammar, const SymbolHistogram& histogram) {
  if (count_command(grammar, histogram, Command::open_polygon) == 0) return 0;
  return sum_command_counts(grammar, histogram,
                            {Command::close_polygon, Command::vertex, Command::move, Command::draw});
}

bool is_within_default_budget(const Grammar& grammar, std::uint64_t symbol_count,
                              const SymbolHistogram& interpreted_histogram) {
  constexpr std::uint64_t primitive_limit = 100'000;
  constexpr std::uint64_t vertex_limit = 1'000'000;
  const std::uint64_t segment_count = count_command(grammar, interpreted_histogram, Command::draw);
  return segment_count < primitive_limit &&
         count_primitives(grammar, interpreted_histogram) - segment_count < primitive_limit &&
         compute_max_polygon_vertices(grammar, interpreted_histogram) < vertex_limit &&
         std::max(symbol_count, count_symbols(interpreted_histogram)) < max_default_symbols;
}

Generation compute_default_generations(const Grammar& grammar) {
  const GrowthMatrix growth_matrix = build_generation_matrix<std::uint64_t>(grammar);
  SymbolHistogram histogram = compute_symbol_histogram(grammar.axiom, grammar.alphabet.size());
  Generation largest_generation = 0;
  for (Generation generation = 1; generation <= max_default_generations; ++generation) {
    histogram = growth_matrix.apply_to(histogram);
    if (is_within_default_budget(grammar, count_symbols(histogram), apply_interpretation(grammar, histogram)))
      largest_generation = generation;
  }
  return largest_generation;
}

}  // namespace frond

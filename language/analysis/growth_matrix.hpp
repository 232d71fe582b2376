#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "language/grammar/grammar.hpp"
#include "language/source/saturating.hpp"

namespace frond {

SymbolHistogram compute_symbol_histogram(std::span<const Symbol> word, std::size_t alphabet_size);
std::uint64_t count_symbols(const SymbolHistogram& histogram);
// The saturating sum of `lengths[symbol]` over `word`.
std::uint64_t sum_symbol_lengths(std::span<const Symbol> word, const SymbolHistogram& lengths);

// The production that rewrites each symbol, or null. `productions` must be distinguished by rank alone.
std::vector<const Production*> select_productions_by_rank(std::span<const Production> productions,
                                                          std::size_t alphabet_size);

// The successor of each symbol in one step.
using SuccessorsBySymbol = std::vector<Symbols>;

SuccessorsBySymbol collect_successors(std::span<const Production> productions, std::size_t alphabet_size);

// The successors under the interpretation productions, repeated `interpretation_depth` times.
std::vector<SuccessorsBySymbol> collect_interpretation_steps(const Grammar& grammar);

// Row s is the histogram of the successor of symbol s. Gives the size of a word without deriving it.
template <class Count>
class BasicGrowthMatrix {
 public:
  using Counts = std::vector<Count>;

  BasicGrowthMatrix(std::span<const Symbols> successors, std::size_t alphabet_size);

  [[nodiscard]] const std::vector<Counts>& get_rows() const { return rows_; }
  [[nodiscard]] Counts apply_to(const Counts& histogram) const;
  // Takes O(log step_count) time.
  [[nodiscard]] Counts apply_to(Counts histogram, Generation step_count) const;
  // The matrix of this step followed by `next`.
  [[nodiscard]] BasicGrowthMatrix compose_with(const BasicGrowthMatrix& next) const;

 private:
  void add_row(Counts row);

  std::vector<Counts> rows_;
  std::uint64_t entry_bits_ = 0;  // the bitwise OR of all entries, if they are machine integers
  std::size_t alphabet_size_;
};

using GrowthMatrix = BasicGrowthMatrix<std::uint64_t>;

template <class Count>
struct BasicSizePrediction {
  std::vector<Count> histogram;              // of the word
  std::vector<Count> interpreted_histogram;  // of the word after interpretation
  Count symbol_count{};
  Count segment_count{};
};

using SizePrediction = BasicSizePrediction<std::uint64_t>;

// Requires has_growth_matrix(grammar).
SizePrediction predict_size(const Grammar& grammar, Generation generation);

// The number of symbols in `histogram` whose turtle command is `command`.
std::uint64_t count_command(const Grammar& grammar, const SymbolHistogram& histogram, Command command);

// Counts segments, discs, spheres and polygons.
std::uint64_t count_primitives(const Grammar& grammar, const SymbolHistogram& histogram);
// An upper bound on the vertices of all polygons: a histogram does not show which steps are inside one.
std::uint64_t compute_max_polygon_vertices(const Grammar& grammar, const SymbolHistogram& histogram);

// The word size limit for a default generation, since a word with few primitives may still grow without
// bound.
inline constexpr std::uint64_t max_default_symbols = 10'000'000;

// Whether a word of `symbol_count` symbols, its interpreted form and its geometry are within the limits for a
// default generation.
bool is_within_default_budget(const Grammar& grammar, std::uint64_t symbol_count,
                              const SymbolHistogram& interpreted_histogram);

// The default is the largest generation up to this that is_within_default_budget. Requires
// has_growth_matrix(grammar).
inline constexpr Generation max_default_generations = 10;
Generation compute_default_generations(const Grammar& grammar);

}  // namespace frond

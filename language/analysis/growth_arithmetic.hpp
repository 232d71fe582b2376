#pragma once

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <numeric>
#include <type_traits>
#include <utility>

#include "language/analysis/growth_matrix.hpp"

// The templates behind growth_matrix.hpp, generic in the number type. A Count is zero when value-initialised,
// constructible from uint64_t and equality-comparable, and has an add_product overload.
namespace frond {

inline void add_product(std::uint64_t& sum, std::uint64_t left, std::uint64_t right) {
  sum = saturating_add(sum, saturating_multiply(left, right));
}

// Requires that each of `row` is below 2^32, and that no sum overflows.
inline void add_small_products(std::span<std::uint64_t> sums, std::uint32_t factor,
                               std::span<const std::uint64_t> row) {
  for (std::size_t index = 0; factor != 0 && index < row.size(); ++index)
    sums[index] += std::uint64_t{factor} * static_cast<std::uint32_t>(row[index]);
}

template <class Count>
std::vector<Count> compute_counts(std::span<const Symbol> word, std::size_t alphabet_size) {
  const SymbolHistogram histogram = compute_symbol_histogram(word, alphabet_size);
  return {histogram.begin(), histogram.end()};
}

template <class Count>
Count sum_counts(const std::vector<Count>& histogram) {
  Count sum{};
  for (const Count& count : histogram) add_product(sum, count, Count{1});
  return sum;
}

template <class Count>
Count sum_command_counts(const Grammar& grammar, const std::vector<Count>& histogram,
                         std::initializer_list<Command> commands) {
  Count sum{};
  for (std::size_t symbol = 0; symbol < grammar.alphabet.size(); ++symbol) {
    if (std::ranges::count(commands, grammar.alphabet[symbol].command) > 0)
      add_product(sum, histogram[symbol], Count{1});
  }
  return sum;
}

template <class Count>
BasicGrowthMatrix<Count>::BasicGrowthMatrix(std::span<const Symbols> successors, std::size_t alphabet_size)
    : alphabet_size_(alphabet_size) {
  rows_.reserve(successors.size());
  for (const Symbols& successor : successors) add_row(compute_counts<Count>(successor, alphabet_size));
}

template <class Count>
void BasicGrowthMatrix<Count>::add_row(Counts row) {
  if constexpr (std::is_integral_v<Count>)
    entry_bits_ = std::reduce(row.begin(), row.end(), entry_bits_, std::bit_or());
  rows_.push_back(std::move(row));
}

template <class Count>
auto BasicGrowthMatrix<Count>::apply_to(const Counts& histogram) const -> Counts {
  const Count zero{};
  Counts next_histogram(alphabet_size_);
  if constexpr (std::is_integral_v<Count>) {
    // These sums cannot saturate, so the loop can be vectorised.
    if ((sum_counts(histogram) | entry_bits_) >> 32 == 0) {
      for (std::size_t parent = 0; parent < histogram.size(); ++parent)
        add_small_products(next_histogram, static_cast<std::uint32_t>(histogram[parent]), rows_[parent]);
      return next_histogram;
    }
  }
  for (std::size_t parent = 0; parent < histogram.size(); ++parent) {
    if (histogram[parent] == zero) continue;
    // Local copies, since the compiler must assume that the sums alias the members.
    const Count factor = histogram[parent];  // NOLINT(performance-unnecessary-copy-initialization)
    const std::span<const Count> row = rows_[parent];
    for (std::size_t child = 0; child < row.size(); ++child)
      add_product(next_histogram[child], factor, row[child]);
  }
  return next_histogram;
}

template <class Count>
auto BasicGrowthMatrix<Count>::apply_to(Counts histogram, Generation step_count) const -> Counts {
  // Squaring costs as much as `alphabet_size_` single steps, so the last steps are applied one at a time.
  BasicGrowthMatrix power = *this;
  for (; step_count > 2 * alphabet_size_; step_count /= 2) {
    if (step_count % 2 == 1) histogram = power.apply_to(histogram);
    power = power.compose_with(power);
  }
  for (; step_count > 0; --step_count) histogram = power.apply_to(histogram);
  return histogram;
}

template <class Count>
BasicGrowthMatrix<Count> BasicGrowthMatrix<Count>::compose_with(const BasicGrowthMatrix& next) const {
  BasicGrowthMatrix composed({}, next.alphabet_size_);
  composed.rows_.reserve(rows_.size());
  for (const Counts& row : rows_) composed.add_row(next.apply_to(row));
  return composed;
}

// The matrix of the productions followed by the decomposition.
template <class Count>
BasicGrowthMatrix<Count> build_generation_matrix(const Grammar& grammar) {
  const std::size_t alphabet_size = grammar.alphabet.size();
  BasicGrowthMatrix<Count> matrix(collect_successors(grammar.productions, alphabet_size), alphabet_size);
  if (!grammar.decomposition.empty()) {
    // Raises the decomposition matrix to `decomposition_depth` by repeated squaring.
    BasicGrowthMatrix<Count> power(collect_successors(grammar.decomposition, alphabet_size), alphabet_size);
    for (Generation depth = grammar.decomposition_depth; depth > 0;
         depth /= 2, power = power.compose_with(power)) {
      if (depth % 2 == 1) matrix = matrix.compose_with(power);
    }
  }
  return matrix;
}

template <class Count>
std::vector<Count> apply_interpretation(const Grammar& grammar, const std::vector<Count>& histogram) {
  if (grammar.interpretation.empty()) return histogram;
  return BasicGrowthMatrix<Count>(collect_successors(grammar.interpretation, histogram.size()),
                                  histogram.size())
      .apply_to(histogram, grammar.interpretation_depth);
}

template <class Count>
BasicSizePrediction<Count> predict_size_as(const Grammar& grammar, Generation generation) {
  BasicSizePrediction<Count> prediction;
  prediction.histogram = build_generation_matrix<Count>(grammar).apply_to(
      compute_counts<Count>(grammar.axiom, grammar.alphabet.size()), generation);
  prediction.interpreted_histogram = apply_interpretation(grammar, prediction.histogram);
  prediction.symbol_count = sum_counts(prediction.histogram);
  prediction.segment_count = sum_command_counts(grammar, prediction.interpreted_histogram, {Command::draw});
  return prediction;
}

}  // namespace frond

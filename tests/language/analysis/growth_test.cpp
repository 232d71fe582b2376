#include "language/analysis/growth_matrix.hpp"

#include <gtest/gtest.h>

#include <random>

#include "tests/language/support.hpp"

namespace frond::test {
namespace {

TEST(Growth, PythagorasMatchesClosedForm) {
  const Grammar grammar = read_grammar(pythagoras_text).grammar;
  for (Generation generation = 0; generation <= 57; ++generation) {
    const std::uint64_t leaf_count = std::uint64_t{1} << generation;
    const SizePrediction prediction = predict_size(grammar, generation);
    EXPECT_EQ(prediction.symbol_count, leaf_count * (6 + generation) / 2 - 2) << generation;
    EXPECT_EQ(prediction.segment_count, leaf_count * (2 + generation) / 2) << generation;
  }
  EXPECT_EQ(predict_size(grammar, 28).symbol_count, 4'563'402'750);
}

TEST(Growth, HistogramMatchesTheDerivedWord) {
  const Grammar grammar = read_grammar("axiom: XE\nX -> F+[[X]-X]E-F\nF -> FF\nE ->").grammar;
  for (Generation generation = 0; generation < 8; ++generation) {
    EXPECT_EQ(
        predict_size(grammar, generation).histogram,
        compute_symbol_histogram(derive_reference_symbols(grammar, generation), grammar.alphabet.size()));
  }
}

TEST(Growth, CountsSaturate) {
  EXPECT_EQ(saturating_add(saturated_count - 2, 1), saturated_count - 1);
  EXPECT_EQ(saturating_add(saturated_count - 1, 2), saturated_count);
  EXPECT_EQ(saturating_multiply(std::uint64_t{1} << 32, std::uint64_t{1} << 32), saturated_count);
  EXPECT_EQ(saturating_multiply(saturated_count, 0), 0);
  const Grammar doubling = read_grammar("axiom: F\nF -> FF").grammar;
  EXPECT_EQ(predict_size(doubling, 63).symbol_count, std::uint64_t{1} << 63);
  EXPECT_EQ(predict_size(doubling, 64).symbol_count, saturated_count);
  EXPECT_EQ(predict_size(doubling, max_generations).segment_count, saturated_count);
}

TEST(Growth, SaturatedUnreachableProductionDoesNotAffectCounts) {
  EXPECT_EQ(predict_size(read_grammar("axiom: A\nA -> FA\nB -> BB").grammar, max_generations).segment_count,
            max_generations);
}

TEST(Growth, MatrixPowersMatchSingleSteps) {
  std::mt19937 rng(1);
  for (int trial = 0; trial < 100; ++trial) {
    SuccessorsBySymbol successors(1 + rng() % 6);
    for (Symbols& successor : successors) {
      successor.resize(rng() % 3);
      for (Symbol& symbol : successor) symbol = static_cast<Symbol>(rng() % successors.size());
    }
    const GrowthMatrix matrix(successors, successors.size());
    const SymbolHistogram initial_histogram(successors.size(), 1);
    SymbolHistogram stepped_histogram = initial_histogram;
    for (Generation step_count = 0; step_count < 150;
         ++step_count, stepped_histogram = matrix.apply_to(stepped_histogram)) {
      ASSERT_EQ(matrix.apply_to(initial_histogram, step_count), stepped_histogram)
          << "trial " << trial << ", " << step_count << " steps";
    }
  }
}

TEST(Growth, PredictionIncludesInterpretationDepth) {
  const SizePrediction prediction =
      predict_size(read_grammar("axiom: AA\ninterpret:\ndepth: 3\nA -> FA").grammar, 0);
  EXPECT_EQ(prediction.symbol_count, 2);
  EXPECT_EQ(prediction.segment_count, 6);
}

TEST(Growth, DefaultGenerationsStayUnderTheSegmentLimit) {
  EXPECT_EQ(compute_default_generations(read_grammar("axiom: F\nF -> FF").grammar), 10);
  EXPECT_EQ(compute_default_generations(read_grammar("axiom: F\nF -> FFFFFFFFFF").grammar), 4);
}

TEST(Growth, DefaultGenerationsAlsoLimitShapesAndVertices) {
  const auto get_default_count = [](const std::string& text) {
    return compute_default_generations(read_grammar(text).grammar);
  };
  const std::string tenfold_production = "\nA -> AAAAAAAAAA\n";
  for (const char* shape : {"@o", "@O", "{f+f}"})
    EXPECT_EQ(get_default_count("axiom: A" + tenfold_production + "interpret:\nA -> " + shape), 4) << shape;
  EXPECT_EQ(get_default_count("axiom: FA" + tenfold_production), 6) << "only the limit on symbols applies";
  EXPECT_EQ(get_default_count("axiom: {A}" + tenfold_production + "interpret:\nA -> f+f-f+f-f+"), 5);
}

}  // namespace
}  // namespace frond::test

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "kernels/derive/derivation.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/test_grammars.hpp"
#include "tests/support/word_assertions.hpp"

namespace frond {
namespace {

constexpr std::size_t sample_size = 100'000;

using Outcomes = std::vector<std::size_t>;
using Weights = std::vector<double>;

// Chi-squared goodness-of-fit test at a significance level of 1e-4, using the Wilson-Hilferty approximation.
testing::AssertionResult check_distribution(const Outcomes& outcomes, const Weights& weights) {
  std::vector<double> counts(weights.size());
  for (const std::size_t outcome : outcomes) ++counts.at(outcome);
  const double scale =
      static_cast<double>(outcomes.size()) / std::accumulate(weights.begin(), weights.end(), 0.0);
  double statistic = 0;
  for (std::size_t index = 0; index < weights.size(); ++index) {
    const double expected = scale * weights[index];
    statistic += std::pow(counts[index] - expected, 2) / expected;
  }
  const auto degrees_of_freedom = static_cast<double>(weights.size() - 1);
  const double variance = 2 / (9 * degrees_of_freedom);
  const double critical_value = degrees_of_freedom * std::pow(1 - variance + 3.719 * std::sqrt(variance), 3);
  if (statistic < critical_value) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "chi-squared is " << statistic << ", above the critical value "
                                     << critical_value;
}

testing::AssertionResult check_independence(const Outcomes& first_outcomes, const Outcomes& second_outcomes,
                                            const Weights& weights) {
  Outcomes pairs;
  for (std::size_t index = 0; index < first_outcomes.size(); ++index)
    pairs.push_back(first_outcomes[index] * weights.size() + second_outcomes.at(index));
  Weights joint_weights;
  for (const double first : weights) {
    for (const double second : weights) joint_weights.push_back(first * second);
  }
  return check_distribution(pairs, joint_weights);
}

// Forms disjoint pairs of outcomes that are `lag` apart, and returns element `element_index` of each pair.
Outcomes select_pair_elements(const Outcomes& outcomes, std::size_t lag, std::size_t element_index) {
  Outcomes selected;
  for (std::size_t index = 0; index + lag < outcomes.size(); ++index) {
    if (index / lag % 2 == 0) selected.push_back(outcomes[index + element_index * lag]);
  }
  return selected;
}

// The weights with which every symbol is rewritten to A, B, C or D in each generation.
Weights get_symbol_weights() { return {0.5, 1, 2.5, 0.02}; }

Grammar make_stochastic_grammar(std::uint64_t seed) {
  std::string text = fmt::format("seed: {}\naxiom: {}\n", seed, repeat_string("A", sample_size));
  for (const char character : std::string_view("ABCD")) {
    text += fmt::format("{0} -> A : 0.5\n{0} -> B : 1\n{0} -> Z : 0\n{0} -> C : 2.5\n{0} -> D : 0.02\n",
                        character);
  }
  return parse_test_grammar(text);
}

Outcomes derive_outcomes(const Grammar& grammar, Generation generation,
                         DeviceContext& device = get_test_device()) {
  Outcomes outcomes;
  for (const Symbol symbol : device.read_all(Derivation(device, grammar).derive_word({generation}).symbols)) {
    outcomes.push_back(static_cast<std::size_t>(grammar.alphabet.at(symbol).name.front() - 'A'));
  }
  EXPECT_EQ(outcomes.size(), sample_size);
  return outcomes;
}

TEST(ChiSquaredTest, DetectsSmallBiasAndDependence) {
  const Outcomes outcomes = derive_outcomes(make_stochastic_grammar(0), 1);
  EXPECT_FALSE(check_distribution(outcomes, {0.5, 1.05, 2.5, 0.02}));
  EXPECT_FALSE(check_independence(outcomes, outcomes, get_symbol_weights()));
}

TEST(StochasticSelectionTest, MatchesConstantWeights) {
  for (std::uint64_t seed = 0; seed < 5; ++seed)
    EXPECT_TRUE(check_distribution(derive_outcomes(make_stochastic_grammar(seed), 1), get_symbol_weights()))
        << seed;
}

TEST(StochasticSelectionTest, MatchesComputedWeightsOfMatchingProductions) {
  const Grammar grammar = parse_test_grammar(
      fmt::format("axiom: {}\nP(x) -> A : x\nP(x) : x > 5 -> Z : 9\nP(x) : x < 5 -> B : x*x\nP(x) -> C : 1\n",
                  repeat_string("P(3)", sample_size)));
  EXPECT_TRUE(check_distribution(derive_outcomes(grammar, 1), {3, 9, 1}));
}

TEST(StochasticSelectionTest, IsIndependentAcrossPositions) {
  const Outcomes outcomes = derive_outcomes(make_stochastic_grammar(0), 1);
  for (const std::size_t lag : {1U, 2U, 16U, 1024U}) {
    EXPECT_TRUE(check_independence(select_pair_elements(outcomes, lag, 0),
                                   select_pair_elements(outcomes, lag, 1), get_symbol_weights()))
        << lag;
  }
}

TEST(StochasticSelectionTest, IsIndependentAcrossGenerationsAndSeeds) {
  const Outcomes outcomes = derive_outcomes(make_stochastic_grammar(0), 2);
  EXPECT_TRUE(
      check_independence(outcomes, derive_outcomes(make_stochastic_grammar(0), 1), get_symbol_weights()));
  EXPECT_TRUE(
      check_independence(outcomes, derive_outcomes(make_stochastic_grammar(0), 3), get_symbol_weights()));
  EXPECT_TRUE(
      check_independence(outcomes, derive_outcomes(make_stochastic_grammar(1), 1), get_symbol_weights()));
  EXPECT_TRUE(
      check_independence(outcomes, derive_outcomes(make_stochastic_grammar(1), 2), get_symbol_weights()));
}

TEST(StochasticSelectionTest, DependsOnFullSeedButNotOnLaunchConfig) {
  const Outcomes outcomes = derive_outcomes(make_stochastic_grammar(7), 2);
  for (const LaunchConfigVariant variant : {LaunchConfigVariant{4, 2, 32}, LaunchConfigVariant{64, 8, 512}}) {
    EXPECT_TRUE(derive_outcomes(make_stochastic_grammar(7), 2, get_test_device(variant)) == outcomes)
        << variant;
  }
  EXPECT_FALSE(derive_outcomes(make_stochastic_grammar(8), 2) == outcomes);
  EXPECT_FALSE(derive_outcomes(make_stochastic_grammar(7 + (std::uint64_t{1} << 40)), 2) == outcomes);
}

TEST(StochasticSelectionTest, KeepsSymbolIfAllWeightsAreZero) {
  EXPECT_TRUE(
      check_derived_word(get_test_device(), "axiom: P(0)P(1)\nP(x) -> A : x\nP(x) -> B : 0\n", 1, "P(0)A"));
}

TEST(RandomFunctionTest, IsUniformAndIndependent) {
  constexpr std::size_t bin_count = 16;
  Grammar grammar;
  grammar.alphabet = {{"A"}, {.name = "P", .parameter_count = 2}};
  grammar.axiom.assign(sample_size, 0);
  const std::vector<Expression> random_arguments{{{op_random, 1}}, {{op_random, 2}}};
  grammar.productions = {{0, {1}, {}, random_arguments}, {1, {1}, {}, random_arguments}};
  const auto compute_bin_indices = [&](Generation generation, std::size_t parameter_index) {
    const reference::Word word = read_word(get_test_device(), grammar,
                                           Derivation(get_test_device(), grammar).derive_word({generation}));
    Outcomes outcomes;
    for (std::size_t position = 0; position < sample_size; ++position) {
      outcomes.push_back(
          static_cast<std::size_t>(word.parameters.at(2 * position + parameter_index) * bin_count));
    }
    return outcomes;
  };
  const Weights uniform(bin_count, 1);
  const Outcomes outcomes = compute_bin_indices(1, 0);
  EXPECT_TRUE(check_distribution(outcomes, uniform));
  EXPECT_TRUE(check_independence(outcomes, compute_bin_indices(1, 1), uniform));
  EXPECT_TRUE(check_independence(outcomes, compute_bin_indices(2, 0), uniform));
  EXPECT_TRUE(check_independence(select_pair_elements(outcomes, 1, 0), select_pair_elements(outcomes, 1, 1),
                                 uniform));
}

// In the following tests, outcome A means that no production was applied.
TEST(StochasticSelectionTest, NormalisesWeightsOfMultipleMatchingConditions) {
  const auto check_outcomes = [](std::string_view module, std::string_view productions,
                                 const Weights& weights) {
    return check_distribution(
        derive_outcomes(
            parse_test_grammar(fmt::format("axiom: {}\n{}", repeat_string(module, sample_size), productions)),
            1),
        weights);
  };
  const std::string productions =
      "A(x) : x > 0 -> B : 0.7\nA(x) : x > 1 -> C : 0.1\nA(x) : x > 2 -> D : 0.05\n";
  constexpr double negligible_weight = 1e-9;
  EXPECT_TRUE(check_outcomes("A(1)", productions, {0.3, 0.7, negligible_weight, negligible_weight}));
  EXPECT_TRUE(check_outcomes("A(2)", productions, {negligible_weight, 0.7, 0.1, negligible_weight}));
  EXPECT_TRUE(check_outcomes("A(3)", productions, {negligible_weight, 0.7, 0.1, 0.05}));
  EXPECT_TRUE(check_outcomes("A(0.1)", "A(x) : x > 0 -> B : x\nA(x) : x < 1 -> C : 2*x\n",
                             {negligible_weight, 1, 2}));
}

TEST(StochasticSelectionTest, NormalisesWeightsOfMultipleMatchingContextsOrPredecessors) {
  for (const char* productions :
       {"L < A -> B : 0.01\nA > R -> B : 0.02", "AR -> BR : 0.01\nA : generation > 0 -> B : 0.02"}) {
    EXPECT_TRUE(check_derived_word(get_test_device(),
                                   fmt::format("axiom: {}\n{}", repeat_string("LAR", 50), productions), 1,
                                   repeat_string("LBR", 50)));
  }
}

TEST(StochasticSelectionTest, SingleWeightedMatchEqualsExplicitComplement) {
  const std::string grammar_prefix =
      fmt::format("axiom: {}\nA(x) : x > 0 -> B : 0.7\n", repeat_string("A(1)", sample_size));
  EXPECT_TRUE(derive_outcomes(parse_test_grammar(grammar_prefix + "A(x) : x > 1 -> C : 0.2\n"), 1) ==
              derive_outcomes(parse_test_grammar(grammar_prefix + "A(x) : x > 0 -> A(x) : 0.3\n"), 1));
}

}  // namespace
}  // namespace frond

// Compares productions that need several launches, or one work-item per module, with the reference rewriter.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/random/production_generator.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/test_grammars.hpp"
#include "tests/support/word_assertions.hpp"

namespace frond {
namespace {

// Nearly every production exceeds this variant's `max_serial_steps`.
constexpr LaunchConfigVariant bounded_variant{
    .group_size = 4, .run_length = 2, .chunk_size = 32, .max_serial_steps = 24};

// Inserts a complement production after each production with a constant weight below 1.
Grammar add_complements(Grammar grammar) {
  std::vector<Production> productions;
  for (Production production : grammar.productions) {
    productions.push_back(production);
    if (production.weight.size() != 1 || production.weight.front().number >= 1) continue;
    production.weight.front().number = 1 - production.weight.front().number;
    production.is_complement = true;
    productions.push_back(production);
  }
  grammar.productions = productions;
  return grammar;
}

TEST(ExpensiveProductionTest, MatchesReferenceOnRandomGrammars) {
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    const Grammar grammar = generate_random_grammar(all_production_features, seed);
    ASSERT_TRUE(
        check_derivation(get_test_device(bounded_variant), grammar, find_generation_reaching(grammar, 2000)))
        << seed;
  }
}

TEST(ComplementProductionTest, MatchesReferenceOnRandomGrammars) {
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    Grammar grammar = generate_random_grammar(all_production_features, seed);
    // Change each complement's successor, so that selecting it is visible in the result.
    grammar = add_complements(grammar);
    for (Production& production : grammar.productions) {
      if (!production.is_complement) continue;
      production.successor.insert(production.successor.end(), {5, 6});
    }
    const Generation generation = find_generation_reaching(grammar, 2000);
    for (const LaunchConfigVariant variant : {LaunchConfigVariant{}, bounded_variant})
      ASSERT_TRUE(check_derivation(get_test_device(variant), grammar, generation)) << seed << ' ' << variant;
  }
}

TEST(ExpensiveProductionTest, PropagatesAncestorIndicesAndReportsErrors) {
  DeviceContext& device = get_test_device(bounded_variant);
  const std::string grammar_prefix = "readings: contexts-follow-ancestors\naxiom: LA(1)A(2)\n";
  EXPECT_TRUE(check_derived_word(device, grammar_prefix + "A(x) -> BC(x)\ndecompose:\nL < C(x) -> D(2*x)\n",
                                 1, "LBD(2)BC(2)"));
  EXPECT_THAT(
      [&] {
        Derivation(device, parse_test_grammar(grammar_prefix + "L < A(x) -> BC(1/(x-1))\n")).derive_word({1});
      },
      testing::ThrowsMessage<GrammarError>(testing::HasSubstr("not finite")));
}

TEST(ExpensiveProductionTest, RejectsIndivisibleWorkAboveGpuLimit) {
  const auto make_grammar_with_context = [](std::size_t size) {
    return parse_test_grammar(fmt::format("axiom: A(1)B\nA(x) > {} -> C", repeat_string("B", size)));
  };
  EXPECT_TRUE(check_derivation(get_test_device(bounded_variant), make_grammar_with_context(262'143), 1));
  EXPECT_THAT(
      [&] {
        Derivation(get_test_device(bounded_variant), make_grammar_with_context(262'144)).derive_word({1});
      },
      testing::ThrowsMessage<GrammarError>(testing::HasSubstr("the limit on a GPU is 262144")));
}

}  // namespace
}  // namespace frond

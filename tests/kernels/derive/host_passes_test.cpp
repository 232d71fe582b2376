// Tests where passes run, and that the word does not depend on it.

#include <cmath>

#include "kernels/derive/derivation.hpp"
#include "tests/reference/rewriter.hpp"
#include "tests/support/random/production_generator.hpp"
#include "tests/support/random/test_rng.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/test_grammars.hpp"
#include "tests/support/word_assertions.hpp"

namespace frond {
namespace {

class HostPassesTest : public testing::Test {
 protected:
  PassCounts count_passes(const Grammar& grammar, Generation generation) {
    Derivation derivation(device_, grammar);
    derivation.derive_word({.generation = generation, .is_interpreted = true});
    return derivation.get_pass_counts();
  }

  DeviceContext device_{get_test_device().get_info()};
};

TEST_F(HostPassesTest, MatchesReferenceAtRandomHandOverPoints) {
  std::uint32_t mixed_count = 0;
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    ProductionFeatureSet features = all_production_features;
    features.multi_symbol_predecessors = seed % 2 == 0;
    Grammar grammar = generate_random_grammar(features, seed);
    grammar.dialect_options.contexts_follow_ancestors = seed % 2 == 1;
    const Generation generation = find_generation_reaching(grammar, 2000);
    device_.set_max_host_steps(static_cast<std::uint64_t>(std::exp2(TestRng(seed).next_float(9, 15))));
    ASSERT_TRUE(check_derivation(device_, grammar, generation)) << "seed " << seed;
    const PassCounts counts = count_passes(grammar, generation);
    mixed_count += counts.host > 0 && counts.device > 0 ? 1 : 0;
  }
  EXPECT_GE(mixed_count, 20U);
}

TEST_F(HostPassesTest, HandsOverAtEachLevelOfDecompositionThatFollowsAncestors) {
  const Grammar grammar = parse_test_grammar(
      "readings: contexts-follow-ancestors\naxiom: LA(0)[RA(0)]\nL -> LR\n"
      "decompose:\ndepth: 6\nL < A(x) -> A(x+1)A(random())\nR < A(x) -> BA(x)");
  for (std::uint64_t step_count = 1; step_count < 2000; step_count += 1 + step_count / 4) {
    device_.set_max_host_steps(step_count);
    ASSERT_TRUE(check_derivation(device_, grammar, 2)) << step_count << " steps";
  }
}

TEST_F(HostPassesTest, ShortWordCompilesNoProgram) {
  const Grammar grammar = parse_test_grammar("axiom: A(1)B\nA(x) > B -> F(x)A(x+1)\ninterpret:\nB -> F(2)");
  const PassCounts counts = count_passes(grammar, 300);
  EXPECT_EQ(counts.host, 301U);
  EXPECT_EQ(counts.device, 0U);
  EXPECT_EQ(device_.get_program_count(), 0U);
}

TEST_F(HostPassesTest, LongWordsAndD0lGrammarsRunOnDevice) {
  const PassCounts counts = count_passes(parse_test_grammar("axiom: A(1)\nA(x) -> A(x)A(x+1)"), 20);
  EXPECT_GT(counts.host, 0U);
  EXPECT_GT(counts.device, 0U);
  EXPECT_EQ(counts.host + counts.device, 20U);
  EXPECT_EQ(count_passes(make_pythagoras_grammar(), 3).host, 0U);
}

TEST_F(HostPassesTest, WordThatShrinksReturnsToHost) {
  const Grammar grammar =
      parse_test_grammar("axiom: A(0)B(0)\nA(x) : x < 12 -> A(x+1)A(x+1)\nA(x) ->\nB(x) -> B(x+random())");
  device_.set_max_host_steps(1000);
  EXPECT_TRUE(check_derivation(device_, grammar, 100));
  const PassCounts counts = count_passes(grammar, 100);
  EXPECT_GT(counts.device, 0U);
  EXPECT_GE(counts.host, 87U);
}

TEST_F(HostPassesTest, GrowthAtTipStaysOnHostAtAnyLength) {
  device_.set_max_host_steps(1000);
  for (const char* productions : {"A -> FA : 1\nA -> +A : 1", "A -> AF : 1\nA -> +A+ : 1", "F < A -> +FA"}) {
    const Grammar grammar = parse_test_grammar(std::string("axiom: FA\n") + productions);
    EXPECT_TRUE(check_derivation(device_, grammar, 2000)) << productions;
    EXPECT_EQ(count_passes(grammar, 2000).device, 0U) << productions;
  }
}

TEST_F(HostPassesTest, DecompositionEndsWithoutPassThatChangesNothing) {
  const Grammar grammar = parse_test_grammar("axiom: A\nA -> AB\ndecompose:\ndepth: 9\nB -> CC\nC -> D");
  for (const std::uint64_t step_count : {0U, 1000U}) {
    device_.set_max_host_steps(step_count);
    const PassCounts counts = count_passes(grammar, 5);
    EXPECT_EQ(counts.host + counts.device, 15U);
  }
}

TEST(LazyDeviceTest, OpensOnlyForLongWord) {
  DeviceContext device([info = get_test_device().get_info()] { return info; });
  const Grammar grammar = parse_test_grammar("axiom: A\nA -> AA : 1\nA -> AA : 2");
  const auto derive_size = [&](Generation generation) {
    return Derivation(device, grammar)
        .stream_word(
            {generation}, [](const Word&, bool) {}, [](const HostWord&) {});
  };
  EXPECT_EQ(derive_size(16), 1U << 16);
  EXPECT_FALSE(device.is_open());
  EXPECT_EQ(derive_size(26), 1U << 26);
  EXPECT_TRUE(device.is_open());
}

}  // namespace
}  // namespace frond

// Tests that words and geometry generated in tiny slices equal the unsliced results.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "kernels/geometry/geometry_stats.hpp"
#include "kernels/primitives/bracket_scan.hpp"
#include "kernels/scene/geometry_stream.hpp"
#include "language/analysis/grammar_traits.hpp"
#include "language/analysis/size_lower_bound.hpp"
#include "language/grammar/word_format.hpp"
#include "tests/reference/rewriter.hpp"
#include "tests/support/geometry_assertions.hpp"
#include "tests/support/random/production_generator.hpp"
#include "tests/support/random/turtle_grammar_generator.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/test_grammars.hpp"
#include "tests/support/word_assertions.hpp"

namespace frond {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

using StreamingTest = LaunchConfigTest;
INSTANTIATE_TEST_SUITE_P(LaunchConfigs, StreamingTest,
                         testing::Values(LaunchConfigVariant{.slice_symbols = 61},
                                         LaunchConfigVariant{.slice_symbols = 61, .max_host_steps = 300},
                                         LaunchConfigVariant{4, 2, 32, true, 150}),
                         testing::PrintToStringParamName());

constexpr ProductionFeatureSet context_free_features{"", true, false, false, true, true, true, true};

TEST_P(StreamingTest, D0lWordsMatchReference) {
  EXPECT_TRUE(check_sliced_derivation(get_device(), make_pythagoras_grammar(), 10));
  EXPECT_TRUE(check_sliced_derivation(get_device(), make_grammar("A", {{'A', "AB"}, {'B', "BF"}}), 60));
  EXPECT_TRUE(check_sliced_derivation(
      get_device(),
      make_grammar("A", {{'A', repeat_string("BF", 400)}, {'B', "A"}}, {{'F', repeat_string("G", 3)}}), 2));
  EXPECT_TRUE(check_sliced_derivation(get_device(), make_grammar(repeat_string("A", 500), {{'A', ""}}), 1));
  for (std::uint32_t seed = 0; seed < 30; ++seed) {
    std::mt19937 rng(seed);
    const Grammar grammar = generate_d0l_grammar(rng);
    EXPECT_TRUE(check_sliced_derivation(get_device(), grammar, find_last_generation_within(grammar, 3000)))
        << seed;
  }
}

TEST_P(StreamingTest, FormattedWordsMatchReference) {
  Grammar grammar = make_plant_grammar();
  for (SymbolInfo& symbol_info : grammar.alphabet) symbol_info.name = "α" + symbol_info.name;
  std::string expected;
  append_word_text(expected, grammar, reference::derive_word(grammar, 4).symbols, {}, 0);
  std::string text;
  Derivation(get_device(), grammar)
      .stream_word({.generation = 4, .is_text = true}, [&](const Word& slice, bool) {
        for (const Symbol byte : get_device().read_all(slice.symbols)) text += static_cast<char>(byte);
      });
  EXPECT_EQ(text, expected);
}

TEST_P(StreamingTest, WordsWithAnyProductionFeaturesMatchReference) {
  for (const ProductionFeatureSet& features : {ProductionFeatureSet{.name = "weights", .weights = true},
                                               context_free_features, all_production_features}) {
    for (std::uint32_t seed = 0; seed < 12; ++seed) {
      const Grammar grammar = generate_random_grammar(features, seed);
      EXPECT_TRUE(check_sliced_derivation(get_device(), grammar, find_generation_reaching(grammar, 600)))
          << features << seed;
    }
  }
}

TEST_P(StreamingTest, PredecessorsAndCutsSpanSlices) {
  EXPECT_TRUE(check_sliced_derivation(
      get_device(), parse_test_grammar("axiom: B" + repeat_string("A", 700) + "\nAAA -> ABAA\nAB -> A"), 3));
  EXPECT_TRUE(check_sliced_derivation(
      get_device(),
      parse_test_grammar("axiom: A[B%" + repeat_string("[A", 200) + repeat_string("]B", 200) + "]A\nA -> AB"),
      2));
}

TEST_P(StreamingTest, FixedPointSliceAdvancesRandomNumberPosition) {
  const std::string axiom = "axiom: " + repeat_string("F", 400) + repeat_string("A", 100);
  EXPECT_TRUE(check_sliced_derivation(
      get_device(), parse_test_grammar(axiom + "\ndecompose:\nA -> B\nB -> C : 1\nB -> D : 1"), 1));
  EXPECT_TRUE(check_sliced_derivation(get_device(),
                                      parse_test_grammar("axiom: A(1)" + repeat_string("F", 400) +
                                                         "\ndecompose:\nA(x) : random() < 0.05 -> B"),
                                      1));
}

TEST_P(StreamingTest, ApicalGrowthMatchesReference) {
  for (const char* text : apical_growth_grammars) {
    for (const Generation generation : {7U, 40U, 120U, 333U})
      EXPECT_TRUE(check_sliced_derivation(get_device(), parse_test_grammar(text), generation))
          << text << generation;
  }
}

TEST_P(StreamingTest, LinearGrowthIsNotRejectedAsTooLarge) {
  const std::string inert_symbols = repeat_string("F", get_device().get_launch_config().slice_symbols);
  for (const std::string& successor : {inert_symbols + "A", "A" + inert_symbols}) {
    const Grammar grammar =
        parse_test_grammar(fmt::format("axiom: A\nA -> {0} : 1\nA -> +{0} : 1", successor));
    EXPECT_TRUE(check_sliced_derivation(get_device(), grammar, 80)) << successor;
  }
}

// The word must grow from one slice to several by `last_generation`.
void expect_incremental_matches_fresh(DeviceContext& device, const Grammar& grammar,
                                      Generation last_generation, bool is_interpreted) {
  Derivation incremental(device, grammar);
  std::vector<std::size_t> slice_counts;
  std::vector<Generation> generations(last_generation + 1);
  std::iota(generations.begin(), generations.end(), 0);
  // Then repeats a generation, goes back, and skips forward.
  generations.insert(generations.end(), {last_generation, 1, 1, last_generation - 1});
  for (const Generation generation : generations) {
    SCOPED_TRACE(fmt::format("generation {}, is_interpreted {}", generation, is_interpreted));
    const StreamedWord actual = read_streamed_word(
        device, grammar, incremental,
        {.generation = generation, .is_interpreted = is_interpreted, .is_incremental = true});
    Derivation fresh(device, grammar);
    const StreamedWord expected = read_streamed_word(device, grammar, fresh, {generation, is_interpreted});
    EXPECT_TRUE(check_words_equal(actual.word, expected.word));
    EXPECT_EQ(actual.symbol_count, expected.symbol_count);
    const reference::Word derived = reference::derive_word(grammar, generation);
    EXPECT_TRUE(check_words_equal(
        actual.word,
        is_interpreted ? reference::apply_interpretation(grammar, derived, generation) : derived));
    slice_counts.push_back(actual.slice_sizes.size());
  }
  EXPECT_EQ(slice_counts[1], 1U);
  EXPECT_GT(slice_counts[last_generation - 1], 1U);
}

TEST_P(StreamingTest, IncrementalDerivationMatchesFreshDerivation) {
  const char* const ancestor_contexts =
      "readings: contexts-follow-ancestors\naxiom: LA\nA -> LACA\n"
      "decompose:\nL < C -> D\ninterpret:\nL < A -> F";
  for (const char* text :
       {"axiom: A\nA -> B[A]A\nB -> BB\ninterpret:\nA -> F+",
        "axiom: A\nA -> ABA : 1\nA -> AA : 1\ninterpret:\nB -> F : 1\nB -> G : 1",
        "axiom: A(1)\nA(x) -> A(x+1)B(2)A(random())\ndecompose:\ndepth: 3\nB(n) : n > 0 -> F(random())B(n-1)",
        "axiom: A\nA -> A[B%B]A : 1\nA -> AA : 1", "axiom: BA\nB < A -> ABA\nA -> ABA", ancestor_contexts}) {
    SCOPED_TRACE(text);
    for (const bool is_interpreted : {false, true})
      expect_incremental_matches_fresh(get_device(), parse_test_grammar(text), 9, is_interpreted);
  }
}

TEST_P(StreamingTest, D0lGeometryMatchesReference) {
  EXPECT_TRUE(check_sliced_turtle_output(get_device(), make_plant_grammar(), {{6}, {25}}));
  EXPECT_TRUE(check_sliced_turtle_output(get_device(), make_pythagoras_grammar(), {{9}, {45}}));
  EXPECT_TRUE(check_sliced_turtle_output(
      get_device(), make_grammar(repeat_string("F[+", 700) + repeat_string("]-F", 700)), {{0}, {7}}));
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    std::mt19937 rng(seed);
    const Grammar grammar = generate_drawable_d0l_grammar(rng);
    EXPECT_TRUE(check_sliced_turtle_output(get_device(), grammar,
                                           {{find_last_generation_within(grammar, 3000)}, {25}}))
        << seed;
  }
}

TEST_P(StreamingTest, GeometryWithAnyTurtleFeaturesMatchesReference) {
  for (const TurtleFeatureSet& features : {turtle_features_without_tropism, turtle_features_with_tropism,
                                           TurtleFeatureSet{.name = "Mirrors", .dialect_commands = true}}) {
    for (std::uint32_t seed = 0; seed < 6; ++seed) {
      const auto [grammar, colouring] = generate_turtle_grammar(features, seed);
      EXPECT_TRUE(check_sliced_turtle_output(get_device(), grammar,
                                             {{find_last_generation_within(grammar, 2000)}, {25, colouring}}))
          << features << seed;
    }
  }
}

TEST_P(StreamingTest, BracketsAndPolygonsSpanSlices) {
  EXPECT_TRUE(check_sliced_turtle_output(
      get_device(),
      parse_test_grammar("tropism: 0.2 -1 0.1 0.2\naxiom: " + repeat_string("F(1)[+&!", 150) +
                         repeat_string("]/F", 150)),
      {{0}, {7}}));
  EXPECT_TRUE(check_sliced_turtle_output(
      get_device(), parse_test_grammar("axiom: F(1)&{" + repeat_string("F+[-f.]{f-f+}", 100) + "}F"),
      {{0}, {7}}));
}

TEST_P(StreamingTest, DetectsErrorsInLaterSlices) {
  const auto draw_all = [](const Grammar& grammar) {
    stream_geometry(get_device(), grammar, {{1}, {90}}, [](const PrimitiveBuffers&) {});
  };
  EXPECT_THROW(
      draw_all(make_grammar(repeat_string("[F", 200) + repeat_string("]F", 200) + "A", {{'A', "]"}})),
      UnmatchedBracketError);
  EXPECT_THROW(draw_all(parse_test_grammar("axiom: " + repeat_string("F(1)&", 200) + "A\nA -> {\nB -> }")),
               GrammarError);
}

TEST_P(StreamingTest, EnforcesLimitsAtRunTimeWithoutStaticBound) {
  const Grammar grammar = parse_test_grammar("axiom: A(0)\nA(x) : x < 1000 -> FA(x+1)A(x+1)");
  const auto draw_with_limits = [&](const GeometryOptions& options) {
    stream_geometry(get_device(), grammar, options, [](const PrimitiveBuffers&) {});
  };
  EXPECT_THAT([&] { draw_with_limits({.derivation = {90}, .max_primitives = 300}); },
              ThrowsMessage<TooManyPrimitivesError>(HasSubstr("more than 300")));
  EXPECT_THAT([&] { draw_with_limits({{.generation = 90, .max_symbols = 500}}); },
              ThrowsMessage<TooLargeError>(HasSubstr("limit of 500")));
  EXPECT_THAT([&] { draw_with_limits({{90}}); },
              ThrowsMessage<TooLargeError>(HasSubstr("could never finish")));
}

TEST(SizeEstimateTest, RejectsWordThatWouldExceedLimit) {
  DeviceContext& device = get_test_device({.slice_symbols = 20'000});
  // The sizes are 4 to 20 times the limit. The last two interpreted words are empty.
  for (const auto& [text, generation] : {std::pair{"axiom: A(1)\nA(x) : x > 0 -> F[+A(x)][-A(x)]", 43U},
                                         {"axiom: A\nA -> AAA : 1\nA -> A : 1", 46},
                                         {"axiom: A(1)\nA(x) : x > 0 -> A(x)[%A(x)]A(x)", 44},
                                         {"axiom: A(1)\nA(x) : x > 0 -> A(x)A(x)\ninterpret:\nA(x) ->", 46},
                                         {"axiom: A(0)\nA(x) : x < 46 -> A(x+1)A(x+1)\nA(x) ->", 50}}) {
    const Grammar grammar = parse_test_grammar(text);
    const Generation last_generation = generation;
    EXPECT_THAT(
        [&] {
          Derivation(device, grammar)
              .stream_word({.generation = last_generation, .is_interpreted = true}, [](const Word&, bool) {});
        },
        ThrowsMessage<TooLargeError>(HasSubstr("could never finish")))
        << text;
  }
}

TEST(SizeEstimateTest, AcceptsWordWithOnlyTransientFastGrowth) {
  DeviceContext& device = get_test_device({.slice_symbols = 2000});
  // An apex that grows linearly for 150 generations and then doubles; and growth that cuts erase.
  for (const auto& [text, generation] :
       {std::pair{"axiom: A(0)\nA(x) : x < 150 -> A(x+1)" + repeat_string("F", 100) + "\nA(x) -> A(x)A(x)",
                  163U},
        {"axiom: " + repeat_string("A(1)", 2000) + "\nA(x) : x > 0 -> A(x)[%A(x)A(x)A(x)]", 20}}) {
    EXPECT_TRUE(check_sliced_derivation(device, parse_test_grammar(text), generation)) << text.substr(0, 60);
  }
}

TEST_P(StreamingTest, ProgressCallbackIsMonotonicAndCanCancel) {
  std::vector<double> progress_fractions;
  const ProgressCallback on_progress = [&](const Progress& progress) {
    if (progress.fraction) progress_fractions.push_back(*progress.fraction);
    if (progress.fraction > 0.5) throw std::domain_error("stop");
  };
  {
    const ProgressScope progress_scope(get_device(), on_progress);
    EXPECT_THROW(Derivation(get_device(), make_plant_grammar()).stream_word({6}, [](const Word&, bool) {}),
                 std::domain_error);
  }
  EXPECT_TRUE(std::ranges::is_sorted(progress_fractions));
  EXPECT_LT(progress_fractions.back(), 0.51);
  EXPECT_TRUE(check_sliced_derivation(get_device(), make_plant_grammar(), 4));
}

TEST(SizeLowerBoundTest, NeverExceedsActualSize) {
  std::uint32_t nontrivial_count = 0;
  for (const ProductionFeatureSet& features :
       {ProductionFeatureSet{.name = "weights", .weights = true},
        ProductionFeatureSet{"", true, true, true, true, true, false, true}}) {
    for (std::uint32_t seed = 0; seed < 100; ++seed) {
      const Grammar grammar = generate_random_grammar(features, seed);
      const Generation generation = find_generation_reaching(grammar, 300);
      const std::uint64_t lower_bound = compute_size_lower_bound(grammar, generation).symbol_count;
      EXPECT_LE(lower_bound, reference::derive_word(grammar, generation).size()) << seed;
      nontrivial_count += lower_bound > grammar.axiom.size() ? 1U : 0U;
    }
  }
  EXPECT_GT(nontrivial_count, 10U);
}

TEST(SizeLowerBoundTest, AssumesShortestSuccessor) {
  const SizeLowerBound lower_bound =
      compute_size_lower_bound(parse_test_grammar("axiom: F\nF -> F[+F]F : 1\nF -> FF : 1"), 40);
  EXPECT_EQ(lower_bound.symbol_count, std::uint64_t{1} << 40);
  EXPECT_EQ(lower_bound.segment_count, std::uint64_t{1} << 40);
}

}  // namespace
}  // namespace frond

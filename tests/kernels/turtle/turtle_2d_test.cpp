#include "kernels/scene/geometry_stream.hpp"

#include <array>

#include "kernels/geometry/geometry_stats.hpp"
#include "kernels/instancing/instancing_plan.hpp"
#include "kernels/primitives/bracket_scan.hpp"
#include "tests/support/geometry_assertions.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/test_grammars.hpp"

namespace frond {
namespace {

using Turtle2dTest = LaunchConfigTest;
INSTANTIATE_TEST_SUITE_P(LaunchConfigs, Turtle2dTest, get_all_launch_variants(),
                         testing::PrintToStringParamName());

TEST_P(Turtle2dTest, MatchesReferenceOnRandomGrammars) {
  constexpr std::array angles{90.0, 60.0, 25.0, 137.5, -22.5, 0.01, 400.0, 51.428571};
  int instanced_count = 0;
  for (std::uint32_t seed = 0; seed < 120; ++seed) {
    std::mt19937 rng(seed);
    const Grammar grammar = generate_drawable_d0l_grammar(rng);
    const Generation generation = find_last_generation_within(grammar, seed % 3 == 0 ? 2000 : 200'000);
    ASSERT_TRUE(check_turtle_output(get_device(), grammar, generation, angles.at(seed % angles.size())))
        << "seed " << seed;
    instanced_count +=
        InstancingPlan::make(get_device().get_launch_config(), grammar, generation, {}, no_limit) ? 1 : 0;
  }
  if (GetParam().fuse_generations && GetParam().group_size != 0) {
    EXPECT_GT(instanced_count, 40) << "too few of these grammars use instancing";
  }
}

TEST_P(Turtle2dTest, MatchesReferenceOnStandardGrammars) {
  EXPECT_TRUE(check_turtle_output(get_device(), make_pythagoras_grammar(), 16, 45));
  EXPECT_TRUE(check_turtle_output(get_device(), make_plant_grammar(), 9, 25));
  EXPECT_TRUE(
      check_turtle_output(get_device(), make_grammar("FX", {{'X', "X+YF+"}, {'Y', "-FX-Y"}}), 19, 90));
}

TEST_P(Turtle2dTest, RestoresStateAtBracketDepth100000) {
  EXPECT_TRUE(check_turtle_output(
      get_device(), make_grammar(repeat_string("F[+", 100'000) + repeat_string("]-F", 100'000)), 0, 7.3));
  EXPECT_TRUE(check_turtle_output(
      get_device(), make_grammar(repeat_string("[", 100'000) + "+F" + repeat_string("]", 100'000) + "F"), 0,
      30));
  EXPECT_TRUE(check_turtle_output(
      get_device(),
      make_grammar("A", {{'A', repeat_string("F[+", 10'000) + "A" + repeat_string("]F", 10'000)}}), 10, 1));
}

TEST_P(Turtle2dTest, MatchesRandomBracketsAcrossManyChunks) {
  std::mt19937 rng(7);
  std::string word;
  for (std::size_t depth = 0; word.size() < 300'000;) {
    const std::size_t run_length = rng() % (rng() % 8 == 0 ? 600 : 6);
    const bool is_opening = rng() % 2 == 0 || run_length > depth;
    word += repeat_string(is_opening ? "[F+" : "]F-", run_length) +
            repeat_string("F", rng() % 50 == 0 ? 3000 : 0);
    depth = is_opening ? depth + run_length : depth - run_length;
  }
  EXPECT_TRUE(check_turtle_output(get_device(), make_grammar(word), 0, 11));
}

TEST_P(Turtle2dTest, HandlesLengthsAtChunkAndTreeBoundaries) {
  for (const std::size_t chunk_count : {1U, 2U, 8U, 16U, 17U, 64U, 256U}) {
    const std::size_t boundary = chunk_count * get_device().get_launch_config().min_chunk;
    for (const std::size_t size : {boundary - 1, boundary, boundary + 1}) {
      const std::string word = "F[" + repeat_string("F+", size).substr(0, size - 4) + "]F";
      ASSERT_TRUE(check_turtle_output(get_device(), make_grammar(word), 0, 1)) << size;
    }
  }
}

// In single precision, the accumulated error would far exceed the tolerance for such a small extent.
TEST_P(Turtle2dTest, DoesNotAccumulateErrorOnBoundedPath) {
  EXPECT_TRUE(check_turtle_output(get_device(), make_grammar("F", {{'F', "F-F"}}), 19, 137.5));
  EXPECT_TRUE(check_turtle_output(get_device(), make_grammar("A", {{'A', "AA"}}, {{'A', "F+"}}), 19, 72));
}

TEST_P(Turtle2dTest, EmitsNoPrimitivesWithoutDrawCommands) {
  for (const char* word : {"", "AB", "f+[f]"})
    EXPECT_TRUE(check_turtle_output(get_device(), make_grammar(word), 3, 90)) << word;
}

TEST_P(Turtle2dTest, AcceptsUnclosedBrackets) {
  EXPECT_TRUE(check_turtle_output(get_device(), make_grammar("A", {{'A', "F[+A[-A"}}), 12, 20));
}

TEST_P(Turtle2dTest, RejectsUnmatchedClosingBracketAtAnyPosition) {
  const std::string branches = repeat_string("F[+F]", 20'000);
  const std::array words{std::string("]"), ']' + branches, branches + "]", branches + "]][[" + branches};
  for (const std::string& word : words) {
    EXPECT_THROW(generate_geometry(get_device(), make_grammar(word), {{0}, {90}}), UnmatchedBracketError);
  }
  EXPECT_THROW(generate_geometry(get_device(), make_grammar("[[A", {{'A', "F]A"}}), {{3}, {90}}),
               UnmatchedBracketError);
}

TEST_P(Turtle2dTest, KeepsRightAnglesExact) {
  const Grammar hilbert = make_grammar("A", {{'A', "+BF-AFA-FB+"}, {'B', "-AF+BFB+FA-"}});
  const GeometryStats stats =
      compute_geometry_stats(get_device(), generate_geometry(get_device(), hilbert, {{9}, {90}}));
  EXPECT_EQ(stats.bounds.min.x, -511);
  EXPECT_EQ(stats.bounds.max.x, 0);
  EXPECT_EQ(stats.bounds.min.y, 0);
  EXPECT_EQ(stats.bounds.max.y, 511);
  EXPECT_EQ(stats.total_length, 512 * 512 - 1);
}

TEST(LongLineTest, HasExactLengthBeyondFloatPrecision) {
  const GeometryStats stats = compute_geometry_stats(
      get_test_device(),
      generate_geometry(get_test_device(), make_grammar("F", {{'F', "FF"}}), {{25}, {90}}));
  EXPECT_EQ(stats.total_length, 1 << 25);
  EXPECT_EQ(stats.bounds.max.y, 1 << 25);
}

}  // namespace
}  // namespace frond

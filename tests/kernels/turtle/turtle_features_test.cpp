// Compares each turtle variant with the reference turtle, on random grammars and stress cases.

#include <set>

#include "kernels/scene/geometry_stream.hpp"
#include "tests/support/geometry_assertions.hpp"
#include "tests/support/random/turtle_grammar_generator.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/test_grammars.hpp"

namespace frond {
namespace {

constexpr std::uint32_t turtle_seed_count = 30;

// Tropism and levelling can amplify rounding errors without bound, so that no single-precision turtle matches
// the reference.
bool is_well_conditioned(const Grammar& grammar, Generation generation, double angle) {
  return check_primitives_near(compute_reference_geometry(grammar, generation, angle + 1e-5),
                               compute_reference_geometry(grammar, generation, angle), {1e-5, 1e-5});
}

using TurtleFeaturesTest = testing::TestWithParam<std::tuple<LaunchConfigVariant, TurtleFeatureSet>>;
INSTANTIATE_TEST_SUITE_P(LaunchConfigs, TurtleFeaturesTest,
                         testing::Combine(get_basic_launch_variants(),
                                          testing::ValuesIn(turtle_feature_sets)),
                         format_combined_test_name);

TEST_P(TurtleFeaturesTest, MatchesReferenceOnRandomGrammars) {
  const auto& [variant, features] = GetParam();
  const bool uses_single_precision = features.uses_single_precision();
  std::uint32_t compared_count = 0;
  for (std::uint32_t seed = 0; seed < turtle_seed_count; ++seed) {
    const auto [grammar, colouring] = generate_turtle_grammar(features, seed);
    const Generation generation =
        find_last_generation_within(grammar, uses_single_precision || seed % 3 == 0 ? 2000 : 40'000);
    const double angle = test_angles.at(seed % test_angles.size());
    if (uses_single_precision && !is_well_conditioned(grammar, generation, angle)) continue;
    ++compared_count;
    ASSERT_TRUE(check_turtle_output(get_test_device(variant), grammar, generation, angle, colouring))
        << "seed " << seed;
  }
  EXPECT_GE(compared_count, turtle_seed_count / 2);
}

std::set<std::string> collect_primitive_kinds(const reference::Geometry& geometry) {
  std::set<std::string> kinds;
  for (const reference::Primitive& primitive : geometry.primitives) {
    if (primitive.shape == PrimitiveShape::disc) kinds.insert("disc");
    if (primitive.shape == PrimitiveShape::sphere) kinds.insert("sphere");
    if (primitive.vertex_count > 3) kinds.insert("polygon");
    if (primitive.size_is_absolute) kinds.insert("diameter");
    if (primitive.shape == PrimitiveShape::line && primitive.size != 1) kinds.insert("width");
    if (primitive.rgb) kinds.insert("rgb");
    if (primitive.palette_index != 0) kinds.insert("index");
  }
  return kinds;
}

TEST(TurtleGrammarGeneratorTest, GeneratesEveryPrimitiveKind) {
  std::multiset<std::string> kinds;
  for (std::uint32_t seed = 0; seed < turtle_seed_count; ++seed) {
    const auto [grammar, colouring] = generate_turtle_grammar(turtle_features_without_tropism, seed);
    kinds.merge(collect_primitive_kinds(compute_reference_geometry(grammar, 3, 25, colouring)));
  }
  for (const char* kind : {"disc", "sphere", "polygon", "diameter", "width", "rgb", "index"}) {
    EXPECT_GE(kinds.count(kind), turtle_seed_count / 5) << kind;
  }
}

TEST(TurtleProgramCacheTest, ReusesProgramsForDifferentCommands) {
  DeviceContext& device = get_test_device();
  const auto draw_all = [&](std::uint32_t first_seed) {
    for (std::uint32_t seed = first_seed; seed < first_seed + 10; ++seed) {
      const auto [grammar, colouring] = generate_turtle_grammar(turtle_features_without_tropism, seed);
      generate_geometry(device, grammar, {{3}, {static_cast<double>(seed), colouring}});
    }
    return device.get_program_count();
  };
  const auto program_count = draw_all(0);
  EXPECT_GT(program_count, 0U);
  EXPECT_EQ(draw_all(1000), program_count);
}

class TurtleStressTest : public LaunchConfigTest {
 protected:
  static testing::AssertionResult check_word(const std::string& word, const std::string& settings = "") {
    return check_turtle_output(get_device(), parse_test_grammar(settings + "axiom: " + word), 0, 7.3);
  }
};
INSTANTIATE_TEST_SUITE_P(LaunchConfigs, TurtleStressTest, get_basic_launch_variants(),
                         testing::PrintToStringParamName());

TEST_P(TurtleStressTest, RestoresStateAtDeeplyNestedBrackets) {
  EXPECT_TRUE(check_word(repeat_string("F[+'", 20'000) + repeat_string("]-!F", 20'000)));
  EXPECT_TRUE(check_word(repeat_string("F[+&'", 20'000) + repeat_string("]/!F", 20'000)));
  EXPECT_TRUE(
      check_word(repeat_string("F[+&", 300) + repeat_string("]/F", 300), "tropism: 0.2 -1 0.1 0.2\n"));
}

TEST_P(TurtleStressTest, DoesNotAccumulateErrorOnBoundedPath) {
  EXPECT_TRUE(check_word(repeat_string("F(0.3)+(137.5)", 100'000)));
  EXPECT_TRUE(check_word(repeat_string("F\"(0.8)+(90)F\"(1.25)+(90)", 50'000)));
  EXPECT_TRUE(check_word(repeat_string("F+(72)/(33)\\(33)", 50'000)));
}

TEST_P(TurtleStressTest, AppliesTropismToLongAxisWithManyBranches) {
  EXPECT_TRUE(check_word(repeat_string("F[+F[&F]F]/", 3000), "tropism: 0.2 -1 0.1 0.2\n"));
}

TEST_P(TurtleStressTest, HandlesLargeAndDeeplyNestedPolygons) {
  EXPECT_TRUE(check_word('{' + repeat_string("F+[-f.]{f-f+}", 20'000) + "}"));
  EXPECT_TRUE(check_word(repeat_string("{F+", 20'000) + repeat_string("f.-}", 20'000)));
}

TEST_P(TurtleStressTest, EmitsNoPrimitivesWithoutDrawCommands) {
  for (const char* production : {"F(1)!", "F&", "{F}", "F$"}) {
    for (const char* word : {"", "B[+f]"})
      EXPECT_TRUE(check_word(word, std::string("A -> ") + production + "\n")) << production;
  }
}

}  // namespace
}  // namespace frond

// Small inputs that cover every kernel and each of its branches. Run by oclgrind.sh.

#include <algorithm>

#include "kernels/derive/derivation.hpp"
#include "kernels/geometry/geometry_stats.hpp"
#include "kernels/geometry/view_transform.hpp"
#include "kernels/instancing/instancing_plan.hpp"
#include "kernels/primitives/bracket_scan.hpp"
#include "kernels/scene/scene_builder.hpp"
#include "render/raster/raster.hpp"
#include "tests/support/geometry_assertions.hpp"
#include "tests/support/random/production_generator.hpp"
#include "tests/support/random/turtle_grammar_generator.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/test_grammars.hpp"
#include "tests/support/word_assertions.hpp"

namespace frond {
namespace {

using KernelRaceTest = LaunchConfigTest;
INSTANTIATE_TEST_SUITE_P(LaunchConfigs, KernelRaceTest,
                         testing::Values(LaunchConfigVariant{1, 64, 64}, LaunchConfigVariant{4, 2, 32},
                                         LaunchConfigVariant{32, 8, 32}),
                         testing::PrintToStringParamName());

TEST_P(KernelRaceTest, DerivesD0lGrammars) {
  EXPECT_TRUE(check_derivation(get_device(), make_pythagoras_grammar(), 10));
  EXPECT_TRUE(check_derivation(
      get_device(),
      make_grammar(repeat_string("ABC", 200) + std::string(600, 'A') + "B", {{'A', ""}, {'B', "XYF"}}), 1));
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    std::mt19937 rng(seed);
    const Grammar grammar = generate_d0l_grammar(rng);
    EXPECT_TRUE(check_derivation(get_device(), grammar, find_last_generation_within(grammar, 2000))) << seed;
  }
}

TEST_P(KernelRaceTest, Runs2dTurtleAndInstancing) {
  ASSERT_TRUE(
      InstancingPlan::make(get_device().get_launch_config(), make_plant_grammar(), 5, {25}, no_limit));
  EXPECT_TRUE(check_turtle_output(get_device(), make_plant_grammar(), 5, 25));
  EXPECT_TRUE(check_turtle_output(get_device(), make_pythagoras_grammar(), 7, 45));
  EXPECT_TRUE(check_turtle_output(
      get_device(), make_grammar(repeat_string("F[+", 1400) + repeat_string("]-F", 1400)), 0, 7));
  EXPECT_THROW(generate_geometry(get_device(), make_grammar(repeat_string("F]", 600)), {{0}, {90}}),
               UnmatchedBracketError);
}

TEST_P(KernelRaceTest, SelectsProductions) {
  const std::string axiom = "ignore: +\naxiom: " + repeat_string("A+[BA[A]B]AAB", 25) +
                            repeat_string("[A", 40) + repeat_string("]B", 40) + "\n";
  for (const char* productions :
       {"A -> AB : 1\nA -> : 1\nB -> BBBBBBBBBBBBBBBBBBBA : 1\nB -> B : 9",
        "A < B -> AA\nA > [B]A -> B\nB > ] ->", "AAB -> A\nAA -> B\nB -> AA", "B -> %"}) {
    EXPECT_TRUE(check_derivation(get_device(), parse_test_grammar(axiom + productions), 2)) << productions;
  }
}

TEST_P(KernelRaceTest, ScattersSuccessorsThatSpanWindows) {
  const std::string successor = repeat_string("B(x,2,3,4,5,6,7,x+1)F", 90);
  EXPECT_TRUE(check_derivation(get_device(),
                               parse_test_grammar("axiom: A(1)FA(2)\nA(x) -> " + successor + "A(x)"), 2));
}

TEST_P(KernelRaceTest, ResolvesOverlapsOfLongPredecessors) {
  Grammar grammar =
      parse_test_grammar("axiom: " + repeat_string(repeat_string("A", 47) + "BA", 3) +
                         repeat_string("A", layout::max_chain_steps + 30) + "\nAA -> B\nAB -> A\n");
  grammar.productions.front().predecessor_tail.resize(19, grammar.productions.front().predecessor);
  EXPECT_TRUE(check_derivation(get_device(), grammar, 1));
}

TEST_P(KernelRaceTest, DerivesParametricGrammars) {
  const Grammar grammar = parse_test_grammar("axiom: A(0,1)\nA(x,y) : x < 6 -> A(x+1,y)[B(y/x)]A(x+1,y/3)\n");
  EXPECT_THROW(Derivation(get_device(), grammar).derive_word({1}), GrammarError);
  EXPECT_TRUE(check_derivation(
      get_device(), parse_test_grammar("axiom: A(0,1)\nA(x,y) : x < 6 -> A(x+1,y)[B(y)]A(x+1,y/3)\n"), 7));
  for (std::uint32_t seed = 0; seed < 3; ++seed) {
    EXPECT_TRUE(check_derivation(get_device(), generate_random_grammar(all_production_features, seed), 1))
        << seed;
  }
}

TEST_P(KernelRaceTest, RunsEachTurtleVariant) {
  for (const TurtleFeatureSet& features : {TurtleFeatureSet{.name = "2D", .parameters = true, .styles = true},
                                           TurtleFeatureSet{.name = "2D with tropism", .tropism = true},
                                           TurtleFeatureSet{.name = "3D", .is_3d = true},
                                           turtle_features_without_tropism, turtle_features_with_tropism}) {
    const auto [grammar, colouring] = generate_turtle_grammar(features, 1);
    EXPECT_TRUE(
        check_turtle_output(get_device(), grammar, find_last_generation_within(grammar, 1500), 25, colouring))
        << features;
  }
  EXPECT_TRUE(check_turtle_output(
      get_device(), parse_test_grammar("axiom: " + repeat_string("{F[+", 150) + repeat_string("]f.}", 150)),
      0, 7));
  EXPECT_THROW(
      generate_geometry(get_device(),
                        parse_test_grammar("P -> {\nQ -> }\naxiom: " + repeat_string("QF", 100) + "P"),
                        {{1}, {90}}),
      GrammarError);
}

TEST_P(KernelRaceTest, RunsTurtleWithMirrorAndSecondHeading) {
  const auto [grammar, colouring] =
      generate_turtle_grammar({.name = "", .dialect_commands = true, .second_heading = true}, 1);
  EXPECT_TRUE(
      check_turtle_output(get_device(), grammar, find_last_generation_within(grammar, 1500), 25, colouring));
}

TEST_P(KernelRaceTest, MatchesContextsOfAncestors) {
  Grammar grammar =
      parse_test_grammar("axiom: " + repeat_string("LA", 100) + "\nA -> BC\ndecompose:\nL < C -> D\n");
  grammar.dialect_options.contexts_follow_ancestors = true;
  const Symbols word = get_device().read_all(Derivation(get_device(), grammar).derive_word({1}).symbols);
  EXPECT_EQ(std::ranges::count_if(word, [&](Symbol symbol) { return grammar.alphabet[symbol].name == "D"; }),
            100);
}

TEST_P(KernelRaceTest, RasterisesSegments) {
  const PrimitiveBuffers primitives = generate_geometry(get_device(), make_plant_grammar(), {{3}, {25}});
  const GeometryStats stats = compute_geometry_stats(get_device(), primitives);
  Camera camera = fit_camera(stats.bounds, {97, 75});
  for (const double zoom : {1.0, 12.0, 0.001}) {
    camera.zoom_about_pixel(camera.to_pixel({0, 4}), zoom);
    const RenderParameters render_parameters = make_render_parameters(primitives, stats, {}, camera);
    Image image;
    rasterise_image(get_device(), primitives, render_parameters, image);
    EXPECT_FALSE(std::ranges::all_of(image.pixels, [&](Colour pixel) {
      return pixel == render_parameters.background_colour;
    })) << zoom;
  }
}

TEST_P(KernelRaceTest, RasterisesPolygonsAndDiscs) {
  for (const std::string turn : {"+(30)", "&(30)"}) {
    const Grammar grammar =
        parse_test_grammar("generations: 0\naxiom: !(2)F(3)" + turn + "'{f(3)+f(3)+f}@o(2)" +
                           repeat_string("F(0.1)!", 40) + "{" + repeat_string("f(0.1)+(5)", 70) + "}");
    const PrimitiveBuffers primitives = generate_geometry(get_device(), grammar, {{0}, {90}});
    const GeometryStats stats = compute_geometry_stats(get_device(), primitives);
    const RenderParameters render_parameters =
        make_render_parameters(primitives, stats, {}, fit_camera(stats.bounds, {21, 17}));
    if (primitives.is_3d()) {
      const layout::ViewTransform view = render_parameters.get_view_transform();
      EXPECT_TRUE(check_stats_near(
          compute_geometry_stats(get_device(), primitives, view),
          compute_geometry_stats(get_device(), transform_to_view_space(get_device(), primitives, view)),
          {1e-5, 1e-5}));
    }
    Image image;
    rasterise_image(get_device(), primitives, render_parameters, image);
    EXPECT_FALSE(std::ranges::all_of(image.pixels, [&](Colour pixel) {
      return pixel == render_parameters.background_colour;
    })) << turn;
  }
}

void expect_filled_snowflake(DeviceContext& device) {
  const PrimitiveBuffers primitives =
      generate_geometry(device, parse_test_grammar("axiom: {f--f--f}\nf -> f+f--f+f"), {{5}, {60}});
  const GeometryStats stats = compute_geometry_stats(device, primitives);
  const RenderParameters render_parameters =
      make_render_parameters(primitives, stats, {}, fit_camera(stats.bounds, {3, 3}));
  Image image;
  rasterise_image(device, primitives, render_parameters, image);
  EXPECT_NE(image.pixels[4], render_parameters.background_colour);
}

TEST_P(KernelRaceTest, DistributesPolygonEdgesAcrossWorkItems) { expect_filled_snowflake(get_device()); }

using BoundedLaunchRaceTest = LaunchConfigTest;
INSTANTIATE_TEST_SUITE_P(LaunchConfigs, BoundedLaunchRaceTest,
                         testing::Values(LaunchConfigVariant{
                             .group_size = 4, .run_length = 2, .chunk_size = 32, .max_serial_steps = 24}),
                         testing::PrintToStringParamName());

TEST_P(BoundedLaunchRaceTest, ResumesAcrossLaunches) {
  EXPECT_TRUE(check_derivation(get_device(), generate_random_grammar(all_production_features, 1), 1));
  expect_filled_snowflake(get_device());
}

using StreamingRaceTest = LaunchConfigTest;
INSTANTIATE_TEST_SUITE_P(LaunchConfigs, StreamingRaceTest,
                         testing::Values(LaunchConfigVariant{1, 64, 64, true, 150},
                                         LaunchConfigVariant{4, 2, 32, true, 150}),
                         testing::PrintToStringParamName());

TEST_P(StreamingRaceTest, CarriesStateAcrossSlices) {
  EXPECT_TRUE(check_sliced_derivation(get_device(), make_pythagoras_grammar(), 7));
  EXPECT_TRUE(check_sliced_derivation(get_device(),
                                      parse_test_grammar("axiom: " + repeat_string("[AAB", 60) +
                                                         repeat_string("]A", 60) + "\nAA -> B\nB -> %"),
                                      2));
  EXPECT_TRUE(check_sliced_turtle_output(get_device(), make_plant_grammar(), {{4}, {25}}));
  EXPECT_TRUE(check_sliced_turtle_output(
      get_device(),
      parse_test_grammar("tropism: 0.2 -1 0 0.2\naxiom: " + repeat_string("F[+[F[F]]", 50) +
                         repeat_string("]F", 50)),
      {{0}, {7}}));
}

TEST_P(StreamingRaceTest, TraversesAndRasterisesLodHierarchy) {
  for (const Colouring colouring : {Colouring::by_turtle, Colouring::by_depth}) {
    RenderSettings settings;
    settings.colouring = colouring;
    const Scene scene = build_scene(get_test_device_handle(GetParam()).get_context(),
                                    std::make_shared<const Grammar>(make_plant_grammar()),
                                    {{{20}, {25, colouring}}}, CachePolicy::single_view);
    ASSERT_TRUE(scene.geometry->prefers_lod);
    Image image;
    const Colour background =
        render_scene(scene, fit_camera(scene.measures.bounds, {15, 14}), settings, image).background;
    EXPECT_FALSE(std::ranges::all_of(image.pixels, [&](Colour pixel) { return pixel == background; }));
  }
}

// Positive control: verifies that Oclgrind detects a data race.
TEST(InjectedRaceTest, RunsKernelWithDataRace) {
  const Program program{"race",
                        {{"race.cl", "kernel void race(global int* out) { *out = get_global_id(0); }"}}};
  DeviceContext& device = get_test_device({4, 2, 32});
  const auto out = device.allocate<std::int32_t>(1);
  device.launch({program, "race", Stage::count}, 2, {out});
  EXPECT_LT(device.read_one(out, 0), 8);
}

}  // namespace
}  // namespace frond

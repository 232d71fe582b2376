#include "render/lod/render_input.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "kernels/geometry/geometry_stats.hpp"
#include "kernels/instancing/hierarchy_builder.hpp"
#include "kernels/scene/scene_builder.hpp"
#include "language/analysis/growth_matrix.hpp"
#include "render/raster/raster.hpp"
#include "tests/support/geometry_assertions.hpp"
#include "tests/support/image_comparison.hpp"
#include "tests/support/random/test_rng.hpp"
#include "tests/support/random/turtle_grammar_generator.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/test_grammars.hpp"

namespace frond {
namespace {

constexpr ImageSize test_image_size{200, 150};

struct LodTestCase {
  Grammar grammar;
  Generation generation = 0;
  double angle = 90;
  RenderSettings settings{};

  [[nodiscard]] bool supports_lod() const { return !find_lod_obstacle(grammar, generation); }

  // Limits of 0 select level of detail at any size.
  [[nodiscard]] Scene build_lod_scene() const {
    const SceneKey key{.geometry = {.derivation = {.generation = generation, .max_symbols = 0},
                                    .turtle = {angle, settings.colouring},
                                    .max_primitives = 0},
                       .palette_period = settings.palette.size()};
    return build_scene(get_test_device_handle().get_context(), std::make_shared<const Grammar>(grammar), key,
                       CachePolicy::single_view);
  }
  [[nodiscard]] PrimitiveBuffers compute_primitives() const {
    return generate_geometry(get_test_device(), grammar, {{generation}, {angle, settings.colouring}});
  }

  [[nodiscard]] RenderParameters get_render_parameters(const View& view) const {
    return make_render_parameters(PrimitiveStream(), build_lod_scene().measures, settings,
                                  {test_image_size, view});
  }
  [[nodiscard]] RenderInput get_render_input(const View& view) const {
    return prepare_raster_input(build_lod_scene(), get_render_parameters(view));
  }
  // For the fitted view.
  [[nodiscard]] RenderInput get_vector_input(double detail, std::uint64_t max_lines) const {
    const View view = get_fitted_view();
    Scene scene = build_lod_scene();
    // At a `detail` of 0, the hierarchy is traversed only for a scene whose bounds exceed the view.
    scene.measures.bounds.max.x += view.width;
    return prepare_vector_input(scene, get_render_parameters(view), detail, max_lines);
  }
  [[nodiscard]] View get_fitted_view() const {
    return fit_camera(build_lod_scene().measures.bounds, test_image_size).view;
  }
};

LodTestCase parse_lod_case(const std::string& text, Generation generation, double angle) {
  const Model model = read_test_model(text);
  return {*model.grammar, generation, angle, model.render_settings};
}

Image rasterise_to_image(const PrimitiveStream& stream, const RenderParameters& render_parameters) {
  Image image;
  rasterise_image(get_test_device(), stream, render_parameters, image);
  return image;
}

Image rasterise_to_image(const RenderInput& render_input) {
  return rasterise_to_image(render_input.primitives, render_input.parameters);
}

double compute_foreground_fraction(const Image& image) {
  return static_cast<double>(
             std::ranges::count_if(image.pixels, [](Colour pixel) { return pixel.red < 128; })) /
         static_cast<double>(image.pixels.size());
}

// Compares LOD and full-detail images at zoom factors 1, 4 and 40 about random segments. Returns the number
// of views that were skipped because the primitive budget coarsened them.
int expect_lod_matches_full_detail(const LodTestCase& test_case, std::uint32_t seed) {
  const PrimitiveBuffers primitives = test_case.compute_primitives();
  if (primitives.segments.empty()) return 0;
  const GeometryStats stats = compute_geometry_stats(get_test_device(), primitives);
  TestRng rng(seed);
  int coarsened_count = 0;
  for (const double zoom : {1.0, 4.0, 40.0}) {
    Camera camera = fit_camera(stats.bounds, test_image_size);
    const Segment segment =
        get_test_device().read_one(primitives.segments, rng.next_below(primitives.segments.size()));
    camera.zoom_about_pixel(camera.to_pixel({segment.x, segment.y}), zoom);
    const RenderParameters render_parameters =
        make_render_parameters(primitives, stats, test_case.settings, camera);
    const RenderInput render_input = prepare_raster_input(test_case.build_lod_scene(), render_parameters);
    coarsened_count += render_input.is_degraded ? 1 : 0;
    if (!render_input.is_degraded) {
      EXPECT_TRUE(check_images_similar(rasterise_to_image(render_input),
                                       rasterise_to_image(primitives, render_parameters)))
          << "seed " << seed << ", zoom " << zoom;
    }
  }
  return coarsened_count;
}

LodTestCase generate_d0l_case(std::uint32_t seed, std::uint64_t max_symbols) {
  std::mt19937 rng(seed);
  Grammar grammar = generate_drawable_d0l_grammar(rng);
  const Generation generation = find_last_generation_within(grammar, max_symbols);
  return {std::move(grammar), generation, test_angles.at(seed % test_angles.size())};
}

LodTestCase generate_styled_case(std::uint32_t seed, std::uint64_t max_symbols) {
  auto [grammar, colouring] =
      generate_turtle_grammar({.name = "", .styles = true, .dialect_commands = true}, seed);
  for (SymbolInfo& symbol_info : grammar.alphabet) {
    if (symbol_info.command == Command::disc) symbol_info.command = Command::draw;
    if (symbol_info.command == Command::add_width) symbol_info.command = Command::next_colour;
  }
  const Generation generation = find_last_generation_within(grammar, max_symbols);
  LodTestCase test_case{std::move(grammar), generation, 25};
  test_case.settings.colouring = colouring;
  return test_case;
}

LodTestCase make_koch_case(Generation generation) {
  return {make_grammar("F", {{'F', "F+F--F+F"}}), generation, 60};
}
LodTestCase make_dragon_case(Generation generation) {
  return {make_grammar("FX", {{'X', "X+YF+"}, {'Y', "-FX-Y"}}), generation};
}

TEST(LodHierarchyTest, MatchesReferencePrimitivesAtZeroTolerance) {
  std::uint32_t tested_count = 0;
  for (std::uint32_t seed = 0; seed < 80; ++seed) {
    const LodTestCase test_case =
        seed % 2 == 0 ? generate_d0l_case(seed / 2, 5000) : generate_styled_case(seed, 3000);
    if (!test_case.supports_lod()) continue;
    ++tested_count;
    reference::Geometry expected = compute_reference_geometry(test_case.grammar, test_case.generation,
                                                              test_case.angle, test_case.settings.colouring);
    EXPECT_TRUE(check_stats_near(test_case.build_lod_scene().measures, reference::compute_stats(expected),
                                 {1e-6, 1e-6}))
        << seed;

    const RenderParameters render_parameters = test_case.get_render_parameters(test_case.get_fitted_view());
    const double scale = render_parameters.camera.get_pixels_per_unit();
    const Point centre = render_parameters.camera.view.centre;
    for (reference::Primitive& primitive : expected.primitives) {
      primitive.start = {(primitive.start.x - centre.x) * scale, (primitive.start.y - centre.y) * scale};
      primitive.step = {primitive.step.x * scale, primitive.step.y * scale};
    }
    const RenderInput render_input = test_case.get_vector_input(0, no_limit);
    EXPECT_TRUE(check_primitives_near(read_geometry(get_test_device(), render_input.primitives), expected,
                                      {1e-5, 1e-5}))
        << seed;
  }
  EXPECT_GT(tested_count, 40U);
}

TEST(LodHierarchyTest, MatchesFullDetailImageOnRandomGrammars) {
  int tested_count = 0;
  int coarsened_count = 0;
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    const LodTestCase test_case = generate_d0l_case(seed, 300'000);
    if (!test_case.supports_lod()) continue;
    ++tested_count;
    coarsened_count += expect_lod_matches_full_detail(test_case, seed);
  }
  EXPECT_GT(tested_count, 25);
  EXPECT_LT(coarsened_count, tested_count / 2);
}

TEST(LodHierarchyTest, MatchesFullDetailImageOnStandardGrammars) {
  LodTestCase by_position = make_dragon_case(17);
  by_position.settings.colouring = Colouring::by_position;
  LodTestCase by_depth{make_plant_grammar(), 7, 25};
  by_depth.settings.colouring = Colouring::by_depth;
  const LodTestCase fractint =
      parse_lod_case("Tree {\nAngle 12\nAxiom C10X\nX=F[@.6+<1X]!@.7[-X]X\n}", 10, 30);
  for (const LodTestCase& test_case :
       {make_koch_case(9), make_dragon_case(19), LodTestCase{make_plant_grammar(), 9, 25},
        LodTestCase{make_pythagoras_grammar(), 15, 45}, by_position, by_depth, fractint}) {
    ASSERT_TRUE(test_case.supports_lod());
    EXPECT_EQ(expect_lod_matches_full_detail(test_case, test_case.generation), 0);
  }
}

TEST(LodHierarchyTest, KochCurveIsSelfSimilarAtDeepZoom) {
  // Generation 60 ends with a copy of generation 35, smaller by 3^25 = 8.5e11. Its centre is at 3^60 - 3^35 /
  // 2.
  const View deep_view = parse_view("0,42391158275191187741744933347.5,1e17");
  const View whole_view = parse_view("0,25015772549499853.5,1e17");
  const Image image = rasterise_to_image(make_koch_case(60).get_render_input(deep_view));
  Image expected = rasterise_to_image(make_koch_case(35).get_render_input(whole_view));
  // Ignore the rows below the start of generation 35, where generation 60 continues.
  const auto upper_pixel_count = std::ptrdiff_t{test_image_size.width} * (test_image_size.height / 2 + 45);
  std::copy(image.pixels.begin() + upper_pixel_count, image.pixels.end(),
            expected.pixels.begin() + upper_pixel_count);
  EXPECT_GT(compute_foreground_fraction(expected), 0.005);
  EXPECT_TRUE(check_images_similar(image, expected));

  const LodTestCase low_generation = make_koch_case(9);
  const Image low_generation_image =
      rasterise_to_image(low_generation.compute_primitives(),
                         low_generation.get_render_parameters({{0, 19683 / 2.0}, 1e17 / std::pow(3, 26)}));
  EXPECT_TRUE(check_images_similar(rasterise_to_image(make_koch_case(35).get_render_input(whole_view)),
                                   low_generation_image));
}

TEST(LodHierarchyTest, DragonCurvePrefixIsIndependentOfGeneration) {
  const LodTestCase high_generation = make_dragon_case(60);
  const View start_view{{0.25, 0.25}, 9};
  EXPECT_TRUE(
      check_images_similar(rasterise_to_image(high_generation.get_render_input(start_view)),
                           rasterise_to_image(make_dragon_case(16).compute_primitives(),
                                              make_dragon_case(16).get_render_parameters(start_view))));
  EXPECT_GT(compute_foreground_fraction(rasterise_to_image(high_generation.get_render_input(start_view))),
            0.02);
}

TEST(LodHierarchyTest, PansByExactPixelsAtZoom1e12) {
  for (const LodTestCase& test_case : {make_koch_case(60), LodTestCase{make_pythagoras_grammar(), 60, 45}}) {
    Camera camera{test_image_size, test_case.get_fitted_view()};
    for (int step = 0; step < 12; ++step) {
      const Image image = rasterise_to_image(test_case.get_render_input(camera.view));
      // The leftmost foreground pixel is far from any unbranched stem.
      Point leftmost{1e9, 0};
      for (std::uint32_t index = 0; index < image.pixels.size(); ++index) {
        if (image.pixels[index].red < 128 && index % test_image_size.width < leftmost.x)
          leftmost = {index % test_image_size.width + 0.5,
                      std::floor(1.0 * index / test_image_size.width) + 0.5};
      }
      camera.pan_by_pixels(
          {test_image_size.width / 2.0 - leftmost.x, test_image_size.height / 2.0 - leftmost.y});
      camera.zoom_about_pixel({test_image_size.width / 2.0, test_image_size.height / 2.0}, 10);
    }
    const Image before = rasterise_to_image(test_case.get_render_input(camera.view));
    ASSERT_GT(compute_foreground_fraction(before), 0.005);
    camera.pan_by_pixels({0, 20});
    const Image after = rasterise_to_image(test_case.get_render_input(parse_view(format_view(camera.view))));
    int max_error = 0;
    for (std::size_t index = std::size_t{20} * test_image_size.width; index < after.pixels.size(); ++index)
      max_error =
          std::max(max_error, std::abs(after.pixels[index].red -
                                       before.pixels[index - std::size_t{20} * test_image_size.width].red));
    EXPECT_LT(max_error, 64);
  }
}

TEST(LodHierarchyTest, SubpixelTilingHasNoCoverageGaps) {
  const LodTestCase penrose{
      parse_test_grammar(
          "axiom: [B]++[B]++[B]++[B]++[B]\nA -> CF++DF----BF[-CF----AF]++\n"
          "B -> +CF--DF[---AF--BF]+\nC -> -AF++BF[+++CF++DF]-\nD -> --CF++++AF[+DF++++BF]--BF\nF ->"),
      30, 36};
  for (const double zoom : {3.0, 3.5, 4.0, 4.5}) {
    View view = penrose.get_fitted_view();
    view.width /= zoom;
    const Image image = rasterise_to_image(penrose.get_render_input(view));
    EXPECT_EQ(std::ranges::count(image.pixels, RenderParameters{}.palette.front()), image.pixels.size())
        << zoom;
  }
}

TEST(LodHierarchyTest, KeepsClosedCurveClosed) {
  const LodTestCase hexagon{make_grammar("F", {{'F', "F+F"}}), 200, 60};
  const auto [min_corner, max_corner] = hexagon.build_lod_scene().measures.bounds;
  EXPECT_NEAR(max_corner.x - min_corner.x, std::sqrt(3), 1e-9);
  EXPECT_NEAR(max_corner.y - min_corner.y, 2, 1e-9);
}

TEST(LodHierarchyTest, BoundsPrimitiveCountForSelfOverlappingGeometry) {
  const LodTestCase star{make_grammar("F", {{'F', "F-F"}}), 60, 137.5};
  const RenderInput star_input = star.get_render_input(star.get_fitted_view());
  EXPECT_FALSE(star_input.is_degraded);
  EXPECT_LT(star_input.primitives.primitive_count, 1000U);

  const LodTestCase bush{make_grammar("F", {{'F', "FF-[-F+F+F]+[+F-F-F]"}}), 60, 22.5};
  View view = bush.get_fitted_view();
  view.width *= 1e-12;
  const RenderInput render_input = bush.get_render_input(view);
  EXPECT_TRUE(render_input.is_degraded);
  EXPECT_LT(render_input.primitives.primitive_count, 50'000'000U);
  EXPECT_GT(compute_foreground_fraction(rasterise_to_image(render_input)), 0.99);
}

TEST(LodHierarchyTest, ClipsSegmentMuchLongerThanView) {
  const LodTestCase slanted{make_grammar("+F"), 0, 30};
  const Image image =
      rasterise_to_image(slanted.get_render_input(parse_view("-0.25,0.43301270189221932338186158538,1e-18")));
  EXPECT_LT(image.pixels[test_image_size.height / 2 * test_image_size.width + test_image_size.width / 2].red,
            200);
}

TEST(LodHierarchyTest, RejectsTooManyPrimitivesUnlessDetailIsReduced) {
  const LodTestCase test_case = make_dragon_case(60);
  EXPECT_THROW((void)test_case.get_vector_input(0, 1'000'000), TooManyPrimitivesError);
  EXPECT_GT(test_case.get_vector_input(1, 1'000'000).primitives.primitive_count, 30U);
}

TEST(LodHierarchyTest, KeepsCurveConnectedAtAnyTolerance) {
  for (const LodTestCase& test_case : {make_dragon_case(60), make_koch_case(30),
                                       LodTestCase{make_grammar("F", {{'F', "F+F-F-FF+F+F-F"}}), 20}}) {
    for (const double detail : {1.0, 2.0, 5.0, 8.0, 10.0}) {
      const RenderInput render_input = test_case.get_vector_input(detail, 0);
      const reference::Geometry geometry = read_geometry(get_test_device(), render_input.primitives);
      EXPECT_GT(geometry.primitives.size(), 30U);
      for (std::size_t index = 1; index < geometry.primitives.size(); ++index) {
        const reference::Primitive& previous = geometry.primitives[index - 1];
        const Point next_start = geometry.primitives[index].start;
        ASSERT_LT(std::hypot(previous.start.x + previous.step.x - next_start.x,
                             previous.start.y + previous.step.y - next_start.y),
                  1e-3)
            << detail;
        ASSERT_LT(std::hypot(previous.step.x, previous.step.y), 2 * detail);
      }
    }
  }
}

TEST(LodHierarchyTest, CancelsReciprocalStepFactorsLikeTurtle) {
  for (const Generation generation : {9U, 40U}) {
    const LodTestCase test_case = parse_lod_case("axiom: F\nF -> \"(1/3)F+F--F+F\"(3)", generation, 60);
    const GeometryStats stats =
        generation < 10 ? compute_geometry_stats(get_test_device(), test_case.compute_primitives())
                        : test_case.build_lod_scene().measures;
    EXPECT_NEAR(stats.bounds.max.y, 1, 1e-6) << generation;
    EXPECT_NEAR(stats.bounds.min.x, -std::sqrt(3) / 6, 1e-6) << generation;
  }
}

TEST(LodHierarchyTest, ClampsExtentRelativeLineWidthAtDeepZoom) {
  const LodTestCase constant_width = parse_lod_case("widest: 1%\naxiom: F\nF -> F+F--F+F", 30, 60);
  const LodTestCase tapering = parse_lod_case("widest: 1%\naxiom: F!F\nF -> F+F--F+F", 30, 60);
  const View view{{0, 0}, 300};
  EXPECT_DOUBLE_EQ(constant_width.get_render_parameters(view).line_width, 2);
  EXPECT_DOUBLE_EQ(tapering.get_render_parameters(view).line_width, 16);
  for (const LodTestCase& test_case : {constant_width, tapering}) {
    const double foreground_fraction =
        compute_foreground_fraction(rasterise_to_image(test_case.get_render_input(view)));
    EXPECT_GT(foreground_fraction, 0.005);
    EXPECT_LT(foreground_fraction, 0.5);
  }
}

TEST(LodHierarchyTest, TerminatesForLinesMuchWiderThanImage) {
  const LodTestCase test_case = parse_lod_case("width unit: 100000\naxiom: F\nF -> F+F--F+F", 30, 60);
  const RenderInput render_input = test_case.get_render_input({{0, 0}, 30});
  // Each primitive covers the whole image.
  EXPECT_LT(render_input.primitives.primitive_count,
            300U * get_test_device().get_launch_config().strokes_per_pixel);
  EXPECT_EQ(compute_foreground_fraction(rasterise_to_image(render_input)), 1);
}

}  // namespace
}  // namespace frond

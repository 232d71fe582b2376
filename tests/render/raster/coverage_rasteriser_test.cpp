#include "render/raster/raster.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "kernels/geometry/geometry_stats.hpp"
#include "kernels/scene/geometry_stream.hpp"
#include "language/analysis/grammar_traits.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/test_grammars.hpp"

namespace frond {
namespace {

using CoverageRasteriserTest = LaunchConfigTest;
INSTANTIATE_TEST_SUITE_P(LaunchConfigs, CoverageRasteriserTest, get_basic_launch_variants(),
                         testing::PrintToStringParamName());

RenderParameters make_white_on_black_parameters(const Camera& camera, double step, double line_width) {
  return {.camera = camera,
          .bounds = {},
          .mean_segment_length = step,
          .line_width = line_width,
          .palette = {{255, 255, 255}},
          .background_colour = {0, 0, 0}};
}

// Serial reference: the coverage of the pixel at `centre`, from its distance to the nearest segment.
double compute_reference_coverage(Point centre, const std::vector<Segment>& segments,
                                  const RenderParameters& render_parameters) {
  const Point point = render_parameters.camera.to_world(centre);
  double min_distance = INFINITY;
  for (const Segment& segment : segments) {
    const Point offset{point.x - segment.x, point.y - segment.y};
    const Point step{segment.step_x, segment.step_y};
    const double projection =
        std::clamp((offset.x * step.x + offset.y * step.y) / (step.x * step.x + step.y * step.y), 0.0, 1.0);
    min_distance =
        std::min(min_distance, std::hypot(offset.x - projection * step.x, offset.y - projection * step.y));
  }
  return std::clamp(
      render_parameters.line_width / 2 + 0.5 - min_distance * render_parameters.camera.get_pixels_per_unit(),
      0.0, 1.0);
}

double compute_max_coverage_error(DeviceContext& device, const std::vector<Segment>& segments,
                                  const RenderParameters& render_parameters) {
  Image image;
  rasterise_image(device, PrimitiveBuffers{device.upload(segments)}, render_parameters, image);
  double max_error = 0;
  for (std::uint32_t y = 0; y < image.size.height; ++y) {
    for (std::uint32_t x = 0; x < image.size.width; ++x) {
      const double expected = compute_reference_coverage({x + 0.5, y + 0.5}, segments, render_parameters);
      max_error =
          std::max(max_error, std::abs(image.pixels[y * image.size.width + x].green / 255.0 - expected));
    }
  }
  return max_error;
}

std::vector<Segment> generate_random_walk(std::uint32_t seed, std::size_t count, float step) {
  std::mt19937 rng(seed);
  std::vector<Segment> segments;
  for (Segment segment; segments.size() < count; segments.push_back(segment)) {
    const float radians = static_cast<float>(rng() % 24) * std::numbers::pi_v<float> / 12;
    segment = {segment.x + segment.step_x, segment.y + segment.step_y, step * std::cos(radians),
               step * std::sin(radians)};
  }
  return segments;
}

TEST_P(CoverageRasteriserTest, CoverageMatchesDistanceToSegments) {
  const Camera camera{{151, 83}, {{3, -2}, 151}};
  for (std::uint32_t seed = 0; seed < 3; ++seed) {
    for (const float step : {0.7F, 9.0F, 60.0F, 3000.0F}) {
      for (const double width : {1.0, 4.5}) {
        EXPECT_LT(compute_max_coverage_error(get_device(), generate_random_walk(seed, 40, step),
                                             make_white_on_black_parameters(camera, step, width)),
                  0.005)
            << "seed " << seed << ", step " << step << ", width " << width;
      }
    }
  }
}

TEST_P(CoverageRasteriserTest, SubpixelCoverageIsAccurateToOneCell) {
  const Camera camera{{16, 16}, {{0, 0}, 16}};
  EXPECT_LT(compute_max_coverage_error(get_device(), generate_random_walk(1, 20'000, 0.03F),
                                       make_white_on_black_parameters(camera, 0.03, 1)),
            0.18);
  EXPECT_LT(compute_max_coverage_error(get_device(), generate_random_walk(2, 5'000, 0.2F),
                                       make_white_on_black_parameters(camera, 0.2, 3.5)),
            0.25);
  EXPECT_LT(compute_max_coverage_error(get_device(), generate_random_walk(3, 200, 2.5F),
                                       make_white_on_black_parameters(camera, 2.5, 1.6)),
            0.25);
}

TEST_P(CoverageRasteriserTest, BlendsForegroundWithBackgroundAndPointsYUp) {
  RenderParameters render_parameters = make_white_on_black_parameters({{4, 6}, {{0, 0}, 4}}, 10, 2);
  render_parameters.palette = {{200, 0, 100}};
  render_parameters.background_colour = {0, 250, 50};
  Image image;
  rasterise_image(get_device(),
                  PrimitiveBuffers{get_device().upload(std::vector<Segment>{{-5, 1.5F, 10, 0}})},
                  render_parameters, image);
  EXPECT_EQ(image.pixels[0], (Colour{100, 125, 75}));
  EXPECT_EQ(image.pixels[4], render_parameters.palette.front());
  EXPECT_EQ(image.pixels[16], render_parameters.background_colour);

  rasterise_image(get_device(), {}, render_parameters, image);
  EXPECT_EQ(image.pixels, std::vector(24, render_parameters.background_colour));
}

TEST(SlicedRasterisationTest, MatchesUnslicedImage) {
  DeviceContext& sliced_device = get_test_device({.slice_symbols = 400});
  for (const char* grammar_text : {"axiom: X\nX -> F+[[X]-X]-F[-FX]+X\nF -> FF", "axiom: F\nF -> F+F--F+F",
                                   "axiom: X\nX -> F[&!'X{f+f+f}]/F[^X]/X"}) {
    for (const Colouring colouring : {Colouring::by_turtle, Colouring::by_position}) {
      const Grammar grammar = parse_test_grammar(grammar_text);
      RenderSettings settings;
      if (!sets_colours(grammar)) settings.colouring = colouring;
      const Generation generation = find_last_generation_within(grammar, 20'000);
      const PrimitiveBuffers primitives =
          generate_geometry(get_test_device(), grammar, {{generation}, {25, settings.colouring}});
      const GeometryStats stats = compute_geometry_stats(get_test_device(), primitives);
      const RenderParameters render_parameters =
          make_render_parameters(primitives, stats, settings, fit_camera(stats.bounds, {120, 90}));
      Image expected;
      rasterise_image(get_test_device(), primitives, render_parameters, expected);

      std::vector<PrimitiveBuffers> slices;
      stream_geometry(sliced_device, grammar, {{generation}, {25, settings.colouring}},
                      [&](const PrimitiveBuffers& slice) { slices.push_back(slice); });
      ASSERT_GT(slices.size(), 3U) << grammar_text;
      PrimitiveStream stream = primitives;
      stream.for_each = [&](const PrimitiveSliceCallback& on_slice) {
        std::ranges::for_each(slices, on_slice);
      };
      std::size_t pixel_index = 0;
      std::size_t band_count = 0;
      std::size_t mismatch_count = 0;
      rasterise_in_bands(sliced_device, stream, render_parameters, [&](std::span<const Colour> band) {
        ++band_count;
        for (const Colour pixel : band)
          mismatch_count += std::abs(pixel.green - expected.pixels.at(pixel_index++).green) > 4 ? 1U : 0U;
      });
      EXPECT_GT(band_count, 1U) << grammar_text;
      EXPECT_EQ(pixel_index, expected.pixels.size()) << grammar_text;
      // Rounding moves a few samples across an edge.
      EXPECT_LT(mismatch_count, pixel_index / 200) << grammar_text;
    }
  }
}

}  // namespace
}  // namespace frond

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/geometry/geometry_stats.hpp"
#include "kernels/scene/geometry_stream.hpp"
#include "render/raster/raster.hpp"
#include "render/raster/raster_uniforms.hpp"
#include "tests/support/image_comparison.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/test_grammars.hpp"

namespace frond {
namespace {

constexpr Colour red{255, 0, 0};
constexpr Colour blue{0, 0, 255};
constexpr Colour white{255, 255, 255};

// Renders at 10 pixels per turtle step, with the origin at the image centre.
class VisibilityRasteriserTest : public LaunchConfigTest {
 protected:
  static Image render_word(const std::string& word, Orbit orbit = {0, 0}, ImageSize size = {200, 200}) {
    const Model model = read_test_model("palette: #f00 #00f\nwidth unit: 1\naxiom: " + word);
    const PrimitiveBuffers primitives = generate_geometry(get_device(), *model.grammar, {});
    const Camera camera{size, {{0, 0}, 20}, orbit, Point{}};
    Image image;
    rasterise_image(get_device(), primitives,
                    make_render_parameters(primitives, compute_geometry_stats(get_device(), primitives),
                                           model.render_settings, camera),
                    image);
    return image;
  }

  static Colour get_pixel(const Image& image, double x, double y) {
    return image.pixels.at(static_cast<std::size_t>(100 - 10 * y) * 200 +
                           static_cast<std::size_t>(100 + 10 * x));
  }

  // In square turtle steps, for 2D geometry. Uses the green channel, which is 0 in both palette colours.
  static double compute_covered_area(const Image& image) {
    double covered_pixels = 0;
    for (const Colour pixel : image.pixels) covered_pixels += 1 - pixel.green / 255.0;
    return covered_pixels * 400 / image.size.width / image.size.width;
  }

  static bool is_reddish(Colour colour) { return colour.red > 100 && colour.blue < 50; }
  static bool is_bluish(Colour colour) { return colour.blue > 100 && colour.red < 50; }
};

INSTANTIATE_TEST_SUITE_P(LaunchConfigs, VisibilityRasteriserTest, get_basic_launch_variants(),
                         testing::PrintToStringParamName());

TEST_P(VisibilityRasteriserTest, CoverageMatchesAnalyticArea) {
  constexpr double pi = std::numbers::pi;
  EXPECT_NEAR(compute_covered_area(render_word("+(33)!(2)F(7)")), 14 + pi, 0.03);
  EXPECT_NEAR(compute_covered_area(render_word("+(10)!(2)F(5)+F(5)")), 19 + 1.25 * pi, 0.03)
      << "with a round join";
  EXPECT_NEAR(compute_covered_area(render_word("@o(9)")), pi * 4.5 * 4.5, 0.03);
  EXPECT_NEAR(compute_covered_area(render_word("+(20){f(6)-f(2)-f(4)+f(4)-f(2)}")), 20, 0.03) << "concave";
  EXPECT_NEAR(compute_covered_area(render_word("+(20)f(-3000)+f(-3000){f(6000)-f(6000)-f(6000)}")), 400, 1e-9)
      << "beyond every edge";
}

TEST_P(VisibilityRasteriserTest, FillsByEvenOddRule) {
  const Image star = render_word("f(9)-(162){" + repeat_string("f(17.119)-(144)", 5) + "}");
  EXPECT_EQ(get_pixel(star, 0, 6), red);
  EXPECT_EQ(get_pixel(star, 0, 0), white);
}

TEST_P(VisibilityRasteriserTest, SubdividingPolygonEdgesDoesNotChangeImage) {
  // The small polygon offsets the large one from the start of an edge BVH node.
  const auto make_word = [](const std::string& turn, std::uint32_t subdivision_count) {
    const auto make_edge = [&](double length) {
      return repeat_string(fmt::format("f({})", length / subdivision_count), subdivision_count);
    };
    return "{f+f+f+f+}f(-8)" + turn + "{" + make_edge(16) + "-(150)" + make_edge(12) + "+(120)" +
           make_edge(12) + "-(150)" + make_edge(16) + "}";
  };
  for (const std::string turn : {"+(20)", "+(20)/(40)"}) {
    const Image expected = render_word(make_word(turn, 1), {}, {600, 600});
    for (const std::uint32_t subdivision_count : {2048U, 16384U})
      EXPECT_TRUE(
          check_images_similar(render_word(make_word(turn, subdivision_count), {}, {600, 600}), expected))
          << turn << subdivision_count;
  }
}

TEST_P(VisibilityRasteriserTest, KochSnowflakeCoverageMatchesAnalyticArea) {
  const Model model = read_test_model("palette: #f00\naxiom: {f--f--f}\nf -> f+f--f+f");
  const PrimitiveBuffers primitives = generate_geometry(get_device(), *model.grammar, {{7}, {60}});
  const GeometryStats stats = compute_geometry_stats(get_device(), primitives);
  const Camera camera = fit_camera(stats.bounds, {600, 600});
  Image image;
  rasterise_image(get_device(), primitives,
                  make_render_parameters(primitives, stats, model.render_settings, camera), image);
  const double side_length = std::pow(3, 7) * 20 / camera.view.width;
  EXPECT_NEAR(compute_covered_area(image),
              std::numbers::sqrt3 / 20 * side_length * side_length * (8 - 3 * std::pow(4.0 / 9, 7)), 0.03);
}

TEST(PolygonEdgeBatchTest, MatchesUnbatchedImage) {
  // Snowflakes of 12,289 and 3,073 vertices, and a triangle; 3,073 is not a multiple of the batch size.
  const Grammar grammar =
      parse_test_grammar("axiom: {f--f--f}'+{A--A--A}'{F(9)-F(9)}\nf -> f+f--f+f\nA -> f");
  std::vector<Image> images;
  for (const std::uint32_t max_serial_steps : {0U, 1000U}) {
    DeviceContext& device = get_test_device(
        {.group_size = 4, .run_length = 2, .chunk_size = 32, .max_serial_steps = max_serial_steps});
    const PrimitiveBuffers primitives = generate_geometry(device, grammar, {{6}, {60}});
    const GeometryStats stats = compute_geometry_stats(device, primitives);
    rasterise_image(device, primitives,
                    make_render_parameters(primitives, stats, {}, fit_camera(stats.bounds, {300, 200})),
                    images.emplace_back());
  }
  EXPECT_TRUE(images[0].pixels == images[1].pixels);
  EXPECT_NE(images[1].pixels[100 * 300 + 150], white);
}

TEST(LineLaunchSizeTest, IsBoundedByLongestLineOnGpu) {
  DeviceContext& device = get_test_device({4, 2, 32});
  const Grammar grammar = parse_test_grammar("axiom: F(1000)" + repeat_string("+F(0.001)", 10'000));
  const PrimitiveBuffers primitives = generate_geometry(device, grammar, {{0}, {90}});
  const GeometryStats stats = compute_geometry_stats(device, primitives);
  EXPECT_EQ(stats.max_line_length, 1000);
  const RenderParameters render_parameters =
      make_render_parameters(primitives, stats, {}, fit_camera(stats.bounds, {1000, 1000}));
  const std::uint64_t line_pixels = 920;
  EXPECT_LT(compute_primitives_per_launch(device.get_launch_config(), render_parameters,
                                          make_raster_uniforms(render_parameters, 1)) *
                line_pixels,
            std::uint64_t{device.get_launch_config().saturating_groups} << 22);
}

TEST_P(VisibilityRasteriserTest, Composites2dPrimitivesInWordOrder) {
  const Image image = render_word("[!(4)F(8)]'[f(2)-{f(6)+f(3)+f(6)}]'(0,255,0)f(4)@o(1)");
  EXPECT_EQ(get_pixel(image, 1, 1), red);
  EXPECT_EQ(get_pixel(image, 1, 3), blue);
  EXPECT_EQ(get_pixel(image, 0.1, 4), (Colour{0, 255, 0}));
  EXPECT_EQ(get_pixel(image, -3, 3), white);
}

TEST_P(VisibilityRasteriserTest, OccludesByDepthFromAnyDirection) {
  // The sphere is on +z, the leaf behind it at z = 0, and the tube passes through the leaf from behind.
  const std::string word = "[^f(3)@O(2)]'[f(-5)-f(-5){f(10)+f(10)+f(10)}]'[f(3)-f(-4)&(45)f(-1)^(90)F(6)]";
  const Image front = render_word(word);
  EXPECT_TRUE(is_reddish(get_pixel(front, 0, 0)));
  EXPECT_TRUE(is_bluish(get_pixel(front, 0, -3)));
  EXPECT_TRUE(is_reddish(get_pixel(front, -1, 3)));
  const Image back = render_word(word, {180, 0});
  EXPECT_TRUE(is_bluish(get_pixel(back, 0, 0)));
  EXPECT_TRUE(is_bluish(get_pixel(back, 1, 3)));
  EXPECT_TRUE(is_reddish(get_pixel(render_word(word, {90, 0}), -3, 0))) << "from +x, +z is to the left";
  EXPECT_TRUE(is_reddish(get_pixel(render_word(word, {0, 90}), 0, -3))) << "from above, +z is down";
}

TEST_P(VisibilityRasteriserTest, ShadesWithLightFromUpperLeft) {
  const Image image = render_word("'(0,200,0)@O(16)");
  const Colour expected = apply_lighting({0, 200, 0}, {-0.6, 0, 0.8});
  EXPECT_NEAR(get_pixel(image, -4.8, 0).green, expected.green, 3);
  EXPECT_GT(get_pixel(image, -4, 4).green, get_pixel(image, 4, -4).green + 50);
}

TEST_P(VisibilityRasteriserTest, ForeshortensTiltedDisc) {
  const Image image = render_word("&(60)@o(12)");
  EXPECT_TRUE(is_reddish(get_pixel(image, 5.7, 0)));
  EXPECT_TRUE(is_reddish(get_pixel(image, 0, 2.8)));
  EXPECT_EQ(get_pixel(image, 0, 3.3), white);
}

TEST_P(VisibilityRasteriserTest, PreservesCoverageAcrossBands) {
  const std::string word = "@o(9)+(20)f(-9)'{f(18)-f(1)-f(18)}";
  EXPECT_NEAR(compute_covered_area(render_word(word, {}, {1700, 1700})),
              compute_covered_area(render_word(word)), 0.03);
}

}  // namespace
}  // namespace frond

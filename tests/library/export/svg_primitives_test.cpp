#include <algorithm>
#include <cmath>

#include "tests/support/cli/command_line_fixture.hpp"
#include "tests/support/image_comparison.hpp"

namespace frond {
namespace {

constexpr Colour white{255, 255, 255};
constexpr Colour red{255, 0, 0};
constexpr Colour blue{0, 0, 255};

// These hue predicates hold under any shading.
bool is_red(Colour colour) { return colour.red > colour.blue + 40; }
bool is_blue(Colour colour) { return colour.blue > colour.red + 40; }

// Exports a grammar to SVG and rasterises it with librsvg.
class SvgPrimitiveTest : public CommandLineTest {
 protected:
  void render_svg(const std::string& text, const std::string& options = "--view 0,0,20 --size 400x400") {
    write_file(get_path("a.lsys"), "generations: 0\nangle: 90\nwidth unit: 1\norbit: 0 0\n" + text + "\n");
    expect_success(fmt::format("frond export a.lsys {} -o a.svg && rsvg-convert a.svg -o a.png", options));
    image_ = read_png(get_path("a.png"));
  }

  // `x` and `y` are in turtle units, for the default `options` of render_svg().
  [[nodiscard]] Colour get_pixel(double x, double y) const {
    return image_.pixels.at(static_cast<std::size_t>(200 - 20 * y) * 400 +
                            static_cast<std::size_t>(200 + 20 * x));
  }

  [[nodiscard]] int count_paths() const { return std::stoi(get_stdout("grep '<path' a.svg | wc -l")); }
  [[nodiscard]] const Image& get_image() const { return image_; }

 private:
  Image image_;
};

TEST_F(SvgPrimitiveTest, LinesHaveWidthsColoursAndRoundCapsInWordOrder) {
  render_svg("background: #102030\naxiom: '(255,0,0)!(4)F(5)'(0,0,255)!(1)|F(2)");
  EXPECT_EQ(get_pixel(1.8, 2), red);
  EXPECT_EQ(get_pixel(2.2, 2), (Colour{16, 32, 48}));
  EXPECT_EQ(get_pixel(0, -1.8), red);
  EXPECT_NE(get_pixel(1.8, -1.8), red);
  EXPECT_EQ(get_pixel(0.3, 4), blue);
  EXPECT_EQ(get_pixel(0.7, 4), red);
}

TEST_F(SvgPrimitiveTest, SameStyleSharesPathAndCollinearSegmentsMerge) {
  render_svg("axiom: '(255,0,0)FFF+FF'(0,0,255)FF");
  EXPECT_EQ(get_stdout("grep -o ' d=\"[^\"]*' a.svg | tr -d '0-9 -'"), "d=\"mvh\nd=\"mh\n");
}

TEST_F(SvgPrimitiveTest, DiscIsCircular) {
  render_svg("axiom: '(255,0,0)f(2)@o(6)");
  EXPECT_EQ(get_pixel(2, 4), red);
  EXPECT_EQ(get_pixel(2.3, 4.3), white);
}

TEST_F(SvgPrimitiveTest, StarUsesEvenOddFillRule) {
  render_svg("axiom: '(255,0,0){f(8)+(144)f(8)+(144)f(8)+(144)f(8)+(144)f(8)}");
  EXPECT_EQ(get_pixel(-1.3, 4), white);
  EXPECT_EQ(get_pixel(-0.4, 6), red);
}

TEST_F(SvgPrimitiveTest, OverlappingPolygonsInOnePathLeaveNoHoles) {
  render_svg("axiom: '(255,0,0)[{f(4)+f(4)+f(4)}]+f(2)-{f(4)-f(4)-f(4)}");
  EXPECT_EQ(count_paths(), 1);
  EXPECT_EQ(get_pixel(-1, 2), red);
}

TEST_F(SvgPrimitiveTest, NearerLineOccludesFartherFromEitherSide) {
  const std::string crossing_lines = "axiom: ['(255,0,0)F(6)]f(3)&f(2)+f(3)|'(0,0,255)F(6)";
  render_svg(crossing_lines);
  const Colour front_colour = get_pixel(0, 3);
  render_svg(crossing_lines, "--view 0,0,20 --size 400x400 --orbit 180,0");
  EXPECT_TRUE(is_red(front_colour));
  EXPECT_TRUE(is_blue(get_pixel(0, 3)));
}

TEST_F(SvgPrimitiveTest, LongLineIsDepthSortedPiecewise) {
  render_svg("axiom: '(0,0,255)[f(4)@O(2)][|f(4)@O(2)]'(255,0,0)&(45)|f(9)|F(18)");
  EXPECT_TRUE(is_red(get_pixel(0, -4)));
  EXPECT_TRUE(is_blue(get_pixel(0, 4)));
}

TEST_F(SvgPrimitiveTest, TubeShadingVariesAcrossAxisOnly) {
  render_svg("axiom: '(255,0,0)!(3)&(45)F(10)");
  EXPECT_GT(std::max(get_pixel(-0.5, 3).red - get_pixel(1.4, 3).red,
                     get_pixel(0.5, 3).red - get_pixel(-1.4, 3).red),
            30);
  for (int y_tenths = 20; y_tenths < 50; ++y_tenths)
    EXPECT_NEAR(get_pixel(0.2, y_tenths / 10.0).red, get_pixel(0.2, 3).red, 6) << y_tenths;
}

TEST_F(SvgPrimitiveTest, DeepZoomPreservesEdgesAndBoundsCoordinates) {
  for (const std::string shape :
       {"!(2000)-f(1000)+F", "-f(1000)@o(2000)", "|f(1000)|{f(2000)-f(1000)-f(2000)}"}) {
    SCOPED_TRACE(shape);
    render_svg("axiom: '(255,0,0)" + shape, "--view 0,0,0.01 --size 400x400");
    EXPECT_EQ(get_pixel(-1, 0), white);
    EXPECT_EQ(get_pixel(1, 0), red);
    EXPECT_EQ(run_command("grep '<path' a.svg | grep -E '[0-9]{8}'").out, "");
  }
}

TEST_F(SvgPrimitiveTest, CullsPrimitivesOutsideView) {
  for (const std::string turn : {"", "&(10)"}) {
    render_svg("axiom: " + turn + "f(50)F@o(3)@O(3){f+f+f}");
    EXPECT_EQ(count_paths(), 0);
  }
}

TEST_F(SvgPrimitiveTest, OverMillionColourChangesRenderInOrder) {
  // Each blue disc covers a red one, 2^20 times along a dragon curve. The last pair is large.
  render_svg(
      "axiom: [X]'(255,0,0)@o(400)'(0,0,255)@o(200)\nX -> X+Y\nY -> X-Y\ninterpret:\n"
      "X -> f'(255,0,0)@o(1)'(0,0,255)@o(0.5)\nY -> f'(255,0,0)@o(1)'(0,0,255)@o(0.5)",
      "-n 20 --view 0,0,4000 --size 400x400");
  EXPECT_LT(count_paths(), 300'000);
  EXPECT_EQ(get_pixel(0, 0), blue);
  EXPECT_EQ(get_pixel(0.75, 0), red);
}

TEST_F(SvgPrimitiveTest, PolygonWithMillionsOfVerticesRenders) {
  render_svg("axiom: '(255,0,0){f--f--f}\nf -> f+f--f+f", "-n 10 --angle 60 --size 400x400");
  for (int y_tenths = -40; y_tenths < 40; ++y_tenths)
    EXPECT_EQ(get_pixel(0, y_tenths / 10.0), red) << y_tenths;
  EXPECT_EQ(get_pixel(9, 9), white);
}

}  // namespace
}  // namespace frond

#include "library/export/page.hpp"

#include <algorithm>

#include "tests/support/cli/command_line_fixture.hpp"
#include "tests/support/cli/svg_stroke_stats.hpp"
#include "tests/support/image_comparison.hpp"

namespace frond {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using PageLayoutTest = CommandLineTest;

TEST(PageSizeTest, ParsesNameOrDimensions) {
  EXPECT_EQ(parse_page("A4"), (Page{210, 297}));
  EXPECT_EQ(parse_page("a3-Landscape"), (Page{420, 297}));
  EXPECT_EQ(parse_page("30 x 40 cm"), (Page{300, 400}));
  EXPECT_EQ(parse_page("10inx100mm"), (Page{254, 100}));
  EXPECT_EQ(parse_page("20x30mm"), (Page{20, 30, 2}));
  EXPECT_DOUBLE_EQ(parse_length("36pt"), 12.7);
  for (const char* text :
       {"", "A9", "210x297", "x1mm", "0x5mm", "-9x9mm", "nanx9mm", "11x1m", "9x99999mm", "9x9x9mm"})
    EXPECT_THROW(parse_page(text), ArgumentError) << text;
}

TEST_F(PageLayoutTest, UsesPhysicalDimensionsMarginsAndStrokeWidth) {
  const std::string svg =
      get_stdout("frond export hilbert --page 8.5x11in --margin 2cm --stroke-width 0.5 -o -");
  EXPECT_THAT(svg, AllOf(HasSubstr(R"(width="215.9mm" height="279.4mm")"), Not(HasSubstr("<rect"))));
  const StrokeStats stats = measure_svg_strokes(svg);
  EXPECT_NEAR(stats.first_stroke_width, 0.5, 1e-4);
  EXPECT_NEAR(stats.bounds.min.x, 20.25, 0.1);
  EXPECT_NEAR(stats.bounds.max.x, 195.65, 0.1);
  EXPECT_NEAR(stats.bounds.min.y + stats.bounds.max.y, 279.4, 0.1);
}

TEST_F(PageLayoutTest, ClipsStrokesAndFillsToMargins) {
  write_file(get_path("fill.lsys"), "angle: 90\naxiom: {f(8)+f(8)+f(8)}\n");
  for (const auto& [options, margin] : {std::pair{"penrose --view 0,0,3", 10.0},
                                        {"penrose --view 0,0,3 --plotter --margin 25", 25.0},
                                        {"penrose --view 0,0,3 --colour position --margin 0", 0.0},
                                        {"fill.lsys -n 0 --view -4,4,1 --margin 0", 0.0}}) {
    SCOPED_TRACE(options);
    const auto [min, max] =
        measure_svg_strokes(get_stdout(fmt::format("frond export {} --page A4 -o -", options))).bounds;
    for (const double edge_distance : {min.x, min.y, 210 - max.x, 297 - max.y}) {
      EXPECT_GE(edge_distance, std::max(margin - 0.02, 0.0));
      EXPECT_LT(edge_distance, margin + 0.1);
    }
  }
}

TEST_F(PageLayoutTest, ClipsWideStrokesToMarginsInSvgAndPng) {
  write_file(get_path("log.lsys"), "width unit: 1\npalette: #ff0000\naxiom: !(300)F\n");
  const std::string command = "frond export log.lsys -n 0 --view 0,0,5 --page 2x1in --margin 0.1in --dpi 100";
  expect_success(fmt::format(
      "{0} -o a.png && {0} -o b.svg && rsvg-convert -b white -d 100 -p 100 b.svg -o b.png", command));
  for (const char* name : {"a.png", "b.png"}) {
    const Image image = read_png(get_path(name));
    ASSERT_EQ(image.size, (ImageSize{200, 100})) << name;
    EXPECT_EQ(std::ranges::count_if(image.pixels, [](Colour pixel) { return pixel.green < 128; }), 180 * 80)
        << name;
    EXPECT_LT(image.pixels[10 * 200 + 10].green, 128) << name;
  }
  EXPECT_THAT(read_file(get_path("a.png")),
              HasSubstr(std::string("pHYs\0\0\x0f\x61", 8)));  // 3,937 pixels per metre
}

TEST_F(PageLayoutTest, IgnoresDarkBackgroundWhenSelectingStrokeColour) {
  write_file(get_path("night.lsys"), "background: #000000\naxiom: F\n");
  const ProcessResult result = run_command("frond export night.lsys -n 0 --page A5 -o -");
  EXPECT_THAT(result.out, HasSubstr(R"(stroke="#162e22")"));
  EXPECT_THAT(result.err, HasSubstr("a page has no background"));
}

TEST_F(PageLayoutTest, InvalidOrIncompatibleOptionsAreUsageErrors) {
  for (const auto& [options, message] : {std::pair{"--page A9 -o a.svg", "--page: a page is A0 to A6"},
                                         {"--page A4 --size 9x9 -o a.svg", "--size conflicts with --page"},
                                         {"--page A4 --margin 105 -o a.svg", "leaves nothing of a page"},
                                         {"--page A4 --stroke-width 0 -o a.svg", "must be above 0"},
                                         {"--page A4 -o a.obj", "--page is for an SVG or a PNG"},
                                         {"--margin 5 -o a.svg", "--margin needs --page"},
                                         {"--pens 2 -o a.svg", "--pens needs --plotter"},
                                         {"--plotter --pens 0 -o a.svg", "from 1 to 256"},
                                         {"--plotter -o a.png", "--plotter is for an SVG"},
                                         {"--detail -1 -o a.svg", "must be above 0"},
                                         {"--frames -o a.svg", "--frames is for PNGs"}}) {
    expect_failure(fmt::format("frond export plant {}", options), 2, message);
  }
  expect_failure("frond export plant --page A0 --dpi 1200 -o a.png", 1, "--dpi 700 is the most that fits");
  EXPECT_EQ(get_stdout("ls -A"), "");
}

}  // namespace
}  // namespace frond

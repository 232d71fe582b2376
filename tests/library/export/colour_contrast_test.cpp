#include <regex>
#include <set>

#include "render/view/contrast.hpp"
#include "render/view/palette.hpp"
#include "render/view/print_colour_map.hpp"
#include "tests/support/cli/command_line_fixture.hpp"

namespace frond {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::SizeIs;

// The WCAG 2 contrast ratio, which is independent of the contrast metric under test.
double compute_luminance_ratio(Colour first, Colour second) {
  const auto compute_luminance = [](Colour colour) {
    const auto to_linear = [](double channel) { return std::pow((channel / 255 + 0.055) / 1.055, 2.4); };
    return 0.2126 * to_linear(colour.red) + 0.7152 * to_linear(colour.green) +
           0.0722 * to_linear(colour.blue) + 0.05;
  };
  return std::max(compute_luminance(first), compute_luminance(second)) /
         std::min(compute_luminance(first), compute_luminance(second));
}

MATCHER_P(has_ratio_to_white_over, ratio, "") {
  return compute_luminance_ratio(arg, {255, 255, 255}) > ratio;
}

class ColourContrastTest : public CommandLineTest {
 protected:
  // Returns the distinct stroke and fill colours of the exported SVG, in order of first occurrence.
  [[nodiscard]] std::vector<Colour> export_colours(const std::string& grammar,
                                                   const std::string& options) const {
    write_file(get_path("grammar"), grammar);
    const std::string svg = get_stdout("frond export grammar -o - " + options);
    const std::regex pattern("=\"#([0-9a-f]{6})\"");
    std::vector<Colour> colours;
    for (std::sregex_iterator match(svg.begin(), svg.end(), pattern), end; match != end; ++match) {
      const auto parse_channel = [&](std::size_t offset) {
        return static_cast<std::uint8_t>(std::stoi(match->str(1).substr(offset, 2), nullptr, 16));
      };
      const Colour colour{parse_channel(0), parse_channel(2), parse_channel(4)};
      if (std::ranges::find(colours, colour) == colours.end()) colours.push_back(colour);
    }
    return colours;
  }
};

TEST_F(ColourContrastTest, FractintWhiteIsDarkenedAndGreenPreservedOnPage) {
  EXPECT_THAT(export_colours("Tree {\nAngle 14\nAxiom +++X\nX=F[+X][-X]C10F\nF=FF\n}\n", "-n 3 --page A6"),
              ElementsAre(has_ratio_to_white_over(4.5), Colour{84, 252, 84}));
}

TEST_F(ColourContrastTest, DarkensWhiteFromEveryColourSource) {
  for (const char* text :
       {"palette: #fff\naxiom: F+F", "axiom: '(255,255,255)F+F", "palette: #fff\naxiom: {f+f+f}",
        "palette: #fff #fffff0\ncolour by: position\naxiom: F+F+F",
        "palette: #fff #f0ffff\ncolour by: depth\naxiom: F[+F[+F]]"}) {
    for (const char* options : {"--page A6", "--plotter --pens 3"}) {
      EXPECT_THAT(export_colours(fmt::format("background: #000\n{}\n", text), options),
                  testing::AllOf(testing::Not(testing::IsEmpty()), Each(has_ratio_to_white_over(3))))
          << text << options;
    }
  }
}

TEST_F(ColourContrastTest, LightingDoesNotWhitenSurfaceOnPage) {
  // With this orbit, the visible side of the polygon faces the light.
  const std::string grammar = "background: #000\npalette: #ccc\norbit: 25 -30\naxiom: &(0){f+f+f}\n";
  ASSERT_THAT(export_colours(grammar, ""), Contains(testing::Not(has_ratio_to_white_over(1.1))));
  EXPECT_THAT(export_colours(grammar, "--page A6"), ElementsAre(has_ratio_to_white_over(1.5)));
}

TEST_F(ColourContrastTest, WhiteOverFillStaysWhiteExceptForPlotter) {
  const std::string grammar = "palette: #fff #17507b\naxiom: ['(1){f+f+f}]'(0)+(45)F\n";
  EXPECT_THAT(export_colours(grammar, "--page A6"),
              ElementsAre(Colour{0x17, 0x50, 0x7b}, Colour{255, 255, 255}));
  EXPECT_THAT(
      export_colours(grammar, "--plotter --pens 2"),
      testing::AllOf(SizeIs(2), Contains(Colour{0x17, 0x50, 0x7b}), Each(has_ratio_to_white_over(3))));
}

TEST_F(ColourContrastTest, MergedPenColourRemainsVisible) {
  EXPECT_THAT(export_colours("palette: #54fc54 #ffb4ff\naxiom: F'+F\n", "--plotter"),
              ElementsAre(has_ratio_to_white_over(1.5)));
}

TEST(PrintColourMapTest, KeepsGreysDistinctAndDarkGreysUnchanged) {
  std::vector<Colour> greys;
  for (int level = 0; level < 256; level += 3) greys.push_back(offset_channels({}, level));
  const PrintColourMap colour_map(greys, {});
  std::set<int> levels;
  for (const Colour grey : greys) {
    const Colour replacement = colour_map.get_replacement(grey);
    EXPECT_THAT(replacement, has_ratio_to_white_over(1.5));
    EXPECT_EQ(replacement == grey, grey.red <= 0xce);
    levels.insert(replacement.red);
  }
  EXPECT_EQ(levels.size(), greys.size());
}

TEST(PrintColourMapTest, AvoidsColoursAlreadyInUse) {
  const Colour white{255, 255, 255};
  const Colour default_replacement = PrintColourMap(std::array{white}, {}).get_replacement(white);
  EXPECT_GT(compute_luminance_ratio(
                PrintColourMap(std::array{white, default_replacement}, {}).get_replacement(white),
                default_replacement),
            1.7);
}

TEST(DefaultColoursTest, AreVisibleOnEveryBackground) {
  const auto get_channel_level = [](int step) { return static_cast<std::uint8_t>(step % 6 * 51); };
  for (int index = 0; index < 216; ++index) {
    for (const auto& [colouring, max_colour_index] : {std::pair{Colouring::by_turtle, 0.0},
                                                      {Colouring::by_turtle, 9.0},
                                                      {Colouring::by_depth, 9.0},
                                                      {Colouring::by_position, 0.0}}) {
      RenderSettings render_settings;
      render_settings.background =
          Colour{get_channel_level(index), get_channel_level(index / 6), get_channel_level(index / 36)};
      render_settings.colouring = colouring;
      PrimitiveStream primitives;
      primitives.has_styles = max_colour_index > 0;
      GeometryStats stats;
      stats.max_palette_index = max_colour_index;
      RenderParameters parameters;
      assign_palette(primitives, stats, render_settings, parameters);
      for (const Colour colour : parameters.palette)
        ASSERT_GE(compute_contrast(colour, *render_settings.background), min_visible_contrast) << index;
    }
  }
}

TEST_F(ColourContrastTest, WhiteBackgroundKeepsDefaultColours) {
  for (const char* options : {"", "--colour depth", "--colour position"}) {
    const std::string grammar = "axiom: F[+F[+F]]F-F-F\n";
    EXPECT_EQ(export_colours("background: #fff\n" + grammar, options), export_colours(grammar, options));
  }
}

}  // namespace
}  // namespace frond

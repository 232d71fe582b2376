#include <gtest/gtest.h>

#include <limits>

#include "tests/language/support.hpp"

namespace frond::test {
namespace {

TEST(GrammarSettings, ParsesTurtleSettings) {
  const Grammar grammar =
      read_grammar(
          "define: e = 0.25\naxiom: F\ntropism: 0, -1, (1 + 1) e\nstep factor: 1/2\nwidth factor: e\n"
          "seed: 18446744073709551615")
          .grammar;
  ASSERT_TRUE(grammar.tropism);
  EXPECT_EQ(grammar.tropism->direction, (std::array{0.0, -1.0, 2.0}));
  EXPECT_EQ(grammar.tropism->elasticity, 0.25);
  EXPECT_EQ(grammar.step_factor, 0.5);
  EXPECT_EQ(grammar.width_factor, 0.25);
  EXPECT_EQ(grammar.seed, std::numeric_limits<std::uint64_t>::max());
}

TEST(GrammarSettings, ParsesRenderSettings) {
  const RenderSettings settings =
      read_grammar(
          "axiom: F\npalette: #102030, #fA0 # two\nbackground: #000 // night\nwidest: 5%\n"
          "color by: depth\norbit: -40 10")
          .render_settings;
  EXPECT_EQ(settings.palette, (std::vector<Colour>{{16, 32, 48}, {255, 170, 0}}));
  EXPECT_EQ(settings.background, Colour{});
  EXPECT_EQ(settings.max_width_fraction, 0.05);
  EXPECT_EQ(settings.colouring, Colouring::by_depth);
  EXPECT_EQ(settings.orbit, (Orbit{-40, 10}));
  const RenderSettings other_settings =
      read_grammar("axiom: F\nwidth unit: 0.1\ncolour by: position").render_settings;
  EXPECT_EQ(other_settings.width_unit, 0.1);
  EXPECT_EQ(other_settings.colouring, Colouring::by_position);
}

TEST(GrammarSettings, EachSectionHasItsOwnDepth) {
  const Grammar grammar =
      read_grammar(
          "axiom: A\ndecomposition\nmaximum depth: 7\nA -> B\nhomomorphism\ndepth: 1000\nA -> F\nB -> F")
          .grammar;
  EXPECT_EQ(grammar.decomposition_depth, 7);
  EXPECT_EQ(grammar.decomposition.size(), 1);
  EXPECT_EQ(grammar.interpretation_depth, 1000);
  EXPECT_EQ(grammar.interpretation.size(), 2);
  const Grammar defaults = read_grammar("axiom: A\ndecompose:\nA -> B\ninterpret:\nB -> F").grammar;
  EXPECT_EQ(defaults.decomposition_depth, 100);
  EXPECT_EQ(defaults.interpretation_depth, 1);
}

TEST(GrammarSettings, PaletteIsLimitedTo256Colours) {
  std::string text = "axiom: F\npalette:";
  for (int count = 0; count < 256; ++count) text += " #fff";
  EXPECT_EQ(read_grammar(text).render_settings.palette.size(), 256);
  expect_parse_errors({{text + " #fff", 2, 1290, "too many colours"}});
}

TEST(GrammarSettings, RejectsInvalidValues) {
  expect_parse_errors({{"axiom: F\ntropism: 0 -1 0", 2, 10, "a vector and an elasticity"},
                       {"axiom: F\ntropism: 0 -1 0 e", 2, 10, "unknown name 'e'"},
                       {"axiom: F\nwidth factor: 0", 2, 15, "positive"},
                       {"axiom: F\nwidest: 2", 2, 9, "as in '2%'"},
                       {"axiom: F\nwidest: 2%\nwidth unit: 1", 2, 1, "keep one"},
                       {"axiom: F\npalette: #12345", 2, 10, "expected a colour"},
                       {"axiom: F\npalette: #123\n  #abc", 3, 3, "a comment or more of the line above"},
                       {"axiom: F\nbackground: black", 2, 13, "expected a colour"},
                       {"axiom: F\ncolour by: age", 2, 12, "'depth' or 'position'"},
                       {"axiom: F'F\ncolour by: depth", 2, 1, "set no colour"},
                       {"axiom: F\norbit: 0 91", 2, 8, "from -90 to 90"},
                       {"axiom: F\ngenerations: 7/2", 2, 14, "integer"},
                       {"axiom: F\ndepth: 2\ninterpret:\ndecompose:", 2, 1, "below the heading"}});
}

}  // namespace
}  // namespace frond::test

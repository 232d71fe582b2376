#include "language/lsys/source_editor.hpp"

#include <gtest/gtest.h>

#include "language/printer/printer.hpp"
#include "language/reader/reader.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::test {
namespace {

using lsys::Key;

std::string edit_setting(const std::string& text, Key key, const std::string& value) {
  return to_utf8(lsys::update_setting(decode_text(text), key, value));
}

std::string edit_constant(const std::string& text, std::size_t index, double value) {
  Constant constant = read_grammar(text).grammar.constants.at(index);
  constant.value = value;
  return to_utf8(lsys::update_constant(decode_text(text), constant));
}

TEST(Editing, ReplacesAValueInPlace) {
  EXPECT_EQ(edit_setting("# é\nδ = 22.5°  # turn\nω: F\nF → FF\n", Key::angle, "30"),
            "# é\nδ = 30  # turn\nω: F\nF → FF\n");
  EXPECT_EQ(edit_setting("n=4, δ=90\nF\nF → FF", Key::generations, "12"), "n=12, δ=90\nF\nF → FF");
  EXPECT_EQ(edit_setting("/* angle: 1 */\nangle: 2\naxiom: F", Key::angle, "3"),
            "/* angle: 1 */\nangle: 3\naxiom: F");
  EXPECT_EQ(edit_setting("axiom: F\npalette: #111 #222 # dark", Key::palette, "#abcdef"),
            "axiom: F\npalette: #abcdef # dark");
}

TEST(Editing, KeepsInkscapesTwoAnglesEqual) {
  EXPECT_EQ(edit_setting("Left angle: 9\nRight angle: 9\naxiom: F", Key::angle, "5"),
            "Left angle: 5\nRight angle: 5\naxiom: F");
}

TEST(Editing, InsertsAKeyBeforeTheAxiomOrAtTheEnd) {
  EXPECT_EQ(edit_setting("# tree\naxiom: F\nF -> FF\n", Key::seed, "4"),
            "# tree\nseed: 4\naxiom: F\nF -> FF\n");
  const std::string without_axiom_key = edit_setting("F+F\nF -> F-F", Key::generations, "3");
  EXPECT_EQ(without_axiom_key, "F+F\nF -> F-F\ngenerations: 3\n");
  EXPECT_EQ(read_grammar(without_axiom_key).grammar.axiom.size(), 3);
}

TEST(Editing, RemovesAKeyAndPreservesAdjacentText) {
  EXPECT_EQ(edit_setting("angle: 1\n  view: 1, 2, 3\naxiom: F", Key::view, ""), "angle: 1\naxiom: F");
  EXPECT_EQ(edit_setting("view: 1,2,3 # close\naxiom: F", Key::view, ""), "# close\naxiom: F");
  EXPECT_EQ(edit_setting("seed: 1; axiom: F", Key::seed, ""), "axiom: F");
  EXPECT_EQ(edit_setting("axiom: F", Key::view, ""), "axiom: F");
}

TEST(Editing, ReplacesAConstantAndExtendsItsRangeOnlyIfNeeded) {
  const std::string text = "define: a = 1/2 in 0..1, ab = 2  # two\n#define c 3\naxiom: F(a)";
  EXPECT_EQ(edit_constant(text, 0, 0.25),
            "define: a = 0.25 in 0..1, ab = 2  # two\n#define c 3\naxiom: F(a)");
  EXPECT_EQ(edit_constant(text, 0, 4), "define: a = 4 in 0..4, ab = 2  # two\n#define c 3\naxiom: F(a)");
  EXPECT_EQ(edit_constant(text, 1, -7), "define: a = 1/2 in 0..1, ab = -7  # two\n#define c 3\naxiom: F(a)");
  EXPECT_EQ(read_grammar(edit_constant(text, 2, 1e-7)).grammar.constants[2].value, 1e-7);
}

TEST(Editing, PreservesAReplacedExpressionInAComment) {
  const std::string text = "define: t = 2, u = 2*t in 0..9\nn: ceil(t)  # age\norbit: t 0\naxiom: F";
  const std::string once = edit_setting(text, Key::generations, "5");
  EXPECT_EQ(once, "define: t = 2, u = 2*t in 0..9\nn: 5 /* was ceil(t) */  # age\norbit: t 0\naxiom: F");
  EXPECT_EQ(read_grammar(once).grammar.generations, 5);
  EXPECT_EQ(edit_setting(once, Key::generations, "6"), edit_setting(text, Key::generations, "6"));
  EXPECT_EQ(edit_setting(text, Key::orbit, "1 2"),
            "define: t = 2, u = 2*t in 0..9\nn: ceil(t)  # age\norbit: 1 2 /* was t 0 */\naxiom: F");
  EXPECT_EQ(edit_constant(text, 1, 10),
            "define: t = 2, u = 10 /* was 2*t */ in 0..10\nn: ceil(t)  # age\norbit: t 0\naxiom: F");
}

TEST(Editing, PreservesBoundExpressionsWhenExtendingARange) {
  const std::string text = "define: m = 3, t = 1 in -m..m\naxiom: F";
  EXPECT_EQ(edit_constant(text, 1, 5), "define: m = 3, t = 5 in -m..max(m, 5)\naxiom: F");
  EXPECT_EQ(read_grammar(edit_constant(text, 1, -5)).grammar.constants[1].range, std::pair(-5.0, 3.0));
}

TEST(Editing, PreservesCommentsInsideAValue) {
  const std::string text = "palette: #111 /* bark */ #222 /* leaf */ #333\naxiom: F";
  EXPECT_EQ(edit_setting(text, Key::palette, "#a00 #b00 #c00 #d00"),
            "palette: #a00 /* bark */ #b00 /* leaf */ #c00 #d00\naxiom: F");
  EXPECT_EQ(edit_setting(text, Key::palette, "#a00 #b00"),
            "palette: #a00 /* bark */ #b00 /* leaf */ \naxiom: F");
  EXPECT_EQ(edit_setting(text, Key::palette, ""), "/* bark */ /* leaf */\naxiom: F");
  EXPECT_EQ(edit_setting("orbit: 1 /* side */ 2\naxiom: F", Key::orbit, "3 4"),
            "orbit: 3 4 /* side */\naxiom: F");
}

TEST(Editing, DistinguishesExpressionsFromNumbers) {
  const auto find_expressions = [](const std::string& lines) {
    return lsys::find_value_expressions(decode_text(lines + "\naxiom: F"));
  };
  for (const char* line : {"angle: 22,5°", "angle: -1e1 degrees", "angle: +5", "n = '3'", "orbit: -30, 15",
                           "seed: 18446744073709551615", "view: 1, 2, 3", "palette: #123"})
    EXPECT_TRUE(find_expressions(line).settings.empty()) << line;
  for (const char* line : {"angle: 360/7", "angle: a", "angle: 2*a", "n = e", "orbit: 30 a", "seed: s+1",
                           "line width: 1/w", "Left angle: 5\nRight angle: a"})
    EXPECT_EQ(find_expressions(line).settings.size(), 1) << line;
  const auto constants = find_expressions("define: a = 1/2 in 0..1, b = 3, c = a in 0..1").constants;
  ASSERT_EQ(constants.size(), 1);
  EXPECT_EQ(constants.at("c").text, "a");
  EXPECT_EQ(constants.at("c").range.start, 36);
}

TEST(ViewSetting, RoundTripPreservesPrecision) {
  const std::string view = "1.2345678901234567890123,-2,1e-18";
  const ParseResult result = read_grammar("line width: 2.5\nview: " + view + "\naxiom: F");
  EXPECT_EQ(result.render_settings.view, parse_view(view));
  const RenderSettings round_tripped = read_grammar(print_grammar(result)).render_settings;
  EXPECT_EQ(round_tripped.line_width, 2.5);
  ASSERT_TRUE(round_tripped.view);
  EXPECT_EQ(round_tripped.view->centre, result.render_settings.view->centre);
  EXPECT_NEAR(round_tripped.view->centre_low.x, result.render_settings.view->centre_low.x, 1e-24);
}

TEST(ViewSetting, RejectsInvalidValuesButAcceptsATitle) {
  EXPECT_THROW(read_grammar("view: 1, 2\naxiom: F"), GrammarError);
  EXPECT_THROW(read_grammar("view: 1 2 0\naxiom: F"), GrammarError);
  EXPECT_THROW(read_grammar("line width: 0\naxiom: F"), GrammarError);
  EXPECT_FALSE(read_grammar("View of a fern\naxiom: F").render_settings.view);
}

}  // namespace
}  // namespace frond::test

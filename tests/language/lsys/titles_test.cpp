#include <gtest/gtest.h>

#include "tests/language/support.hpp"

namespace frond::test {
namespace {

TEST(Titles, ParsesASettingWithANonStandardName) {
  constexpr std::string_view text = "recursion 2\nTurn angle 22.5°\naxiom F\nF = F+F";
  EXPECT_EQ(summarise_grammar(text), "n=2 angle=22.5 F; F>F+F");
  EXPECT_EQ(summarise_grammar("F+F\nlevels 3\nF -> FF"), "n=3 F+F; F>FF");
  expect_notes({{text, "line 1 ('recursion 2') is read as 'generations: 2'"}});
}

TEST(Titles, PrefersAKeyToANonStandardName) {
  constexpr std::string_view text = "recursion 2\ngenerations: 5\naxiom: F";
  EXPECT_EQ(summarise_grammar(text), "n=5 F;");
  expect_notes({{text, "skipped as a title"}});
  EXPECT_EQ(summarise_grammar("modules: delta\naxiom: delta\ndelta -> F"), "delta; delta>F");
}

TEST(Titles, ReportsTitlesThatResembleSettingsCodeOrWords) {
  expect_notes({{"Steps 4\naxiom: F", "a setting needs a key"},
                {"4 iterations\naxiom: F", "a setting needs a key"},
                {"Koch curve, 60°\naxiom: F", "a setting needs a key"},
                {"Winkel 60\naxiom: F", "a setting needs a key"},
                {"N 5\naxiom: F", "a setting needs a key"},
                {"import turtle\naxiom: F", "does not run code"},
                {"setAngle(25);\nsize(600, 600);\naxiom: F", "line 2 ('size(600, 600)')"},
                {"F-F-F\naxiom: F", "line 1 ('F-F-F')"},
                {"1\n2\n3\n4\n5\n6\n7\naxiom: F", "(and 2 more like it)"},
                {"name: Koch angle: 60\naxiom: F", "'angle' on line 1 is skipped as part of the title"}});
}

TEST(Titles, SkipsOrdinaryTitlesWithoutANote) {
  expect_no_notes({"Figure 1.24 (b)\nPlant 2\nKoch curve (1904)\nL-SYSTEM\n3D bush\naxiom: F",
                   "1. Order of growth\naxiom: F", "Recursion in plants\naxiom: F",
                   "title: Part 1: ferns\naxiom: F"});
}

TEST(DashSeparators, AreRemovedWhereAMinusIsImplausible) {
  for (const std::string_view text : {"Axiom – X\nAngle – 25°\nX → F+X", "Axiom - X\nAngle - 25\nX -> F+X",
                                      "Axiom — X\nangle: 25\nX -> F+X"}) {
    EXPECT_EQ(summarise_grammar(text), "angle=25 X; X>F+X") << text;
    expect_notes({{text, "the dash after 'Axiom' on line 1 is read as ':'"}});
  }
  EXPECT_EQ(summarise_grammar("Iterations - 3\naxiom: F"), "n=3 F;");
}

TEST(DashSeparators, AreParsedAsMinusAfterASingleKey) {
  EXPECT_EQ(summarise_grammar("axiom - F + F"), "-F+F;");
  expect_notes({{"axiom - F + F", "is read as a minus"}, {"angle - 25\naxiom: F+F", "is read as a minus"}});
  expect_no_notes({"axiom: - F\nangle: - 25", "axiom -F\nangle -25", "ignore - +\naxiom: F-F+F"});
}

}  // namespace
}  // namespace frond::test

#include <gtest/gtest.h>

#include "tests/language/support.hpp"

namespace frond::test {
namespace {

TEST(InvalidInput, RejectsUnsupportedFeaturesByName) {
  expect_parse_errors({{"const: ( )\naxiom: F(1.5)", 2, 9, "parameters"},
                       {"const: ( )\naxiom: F\nF(x) -> F", 3, 2, "parameters"},
                       {"axiom: F\nF -> FF 0.5", 2, 10, "weights"},
                       {"axiom: A\nA -> {B, C}", 2, 8, "tables and statement blocks"},
                       {"axiom: A(1)\nA(x) : {y = x+1;} y > 0 -> A(y)", 2, 8, "tables and statement blocks"},
                       {"axiom: A\nA -> B : {0.3, 0.7}", 2, 10, "tables and statement blocks"},
                       {"axiom: A\ntable 1:", 2, 1, "'table' is not supported"},
                       {"#include leaf\naxiom: F", 1, 1, "'#include' is not supported"},
                       {"#define SQ(x) x*x\naxiom: F", 1, 11, "macros"},
                       {"Koch { ; a curve\nAngle 6\nAxiom F\nF=F+F", 1, 1, "Fractint"}});
}

TEST(InvalidInput, RejectsInvalidParameterLists) {
  expect_parse_errors({{"axiom: A\nA(x,y) -> F", 2, 1, "the rule for 'A(x,y)' can never match"},
                       {"axiom: F\nF(x) -> FF", 2, 1, "1 parameter, but the one on line 1 has no parameters"},
                       {"axiom: B(1)A\nB < A -> F", 2, 1, "can never match"},
                       {"axiom: A(1)\nA(x) -> F A(x,1)", 2, 11, "its rule on line 2 takes 1 parameter"},
                       {"axiom: F'(1,2)", 1, 9, "red, green and blue"},
                       {"axiom: F[(1)+]", 1, 9, "'[' takes no parameters"},
                       {"axiom: F\nF -> {(1)F}", 2, 6, "in the rule for 'F'"},
                       {"axiom: A(1)\nA(0.5) -> F", 2, 1, "could be one or a weight"},
                       {"axiom: A(1,2)\nA(x,2) -> F", 2, 5, "a parameter's name"},
                       {"axiom: A(1,2)\nA(x,x) -> F", 2, 5, "declares 'x' twice"},
                       {"axiom: A(1", 1, 9, "never closed"},
                       {"axiom: A(1,)", 1, 12, "expected a number"},
                       {"axiom: A(1)(2)", 1, 12, "no symbol's parameters"}});
}

TEST(InvalidInput, RejectsUnbalancedPolygonBraces) {
  expect_parse_errors(
      {{"axiom: A\nA -> {F+F[+F]", 2, 6, "the rule for 'A' opens a polygon that is never closed"},
       {"axiom: {F", 1, 8, "the axiom opens a polygon"},
       {"axiom: {A}\nA -> F}", 2, 7, "unmatched '}' in the rule for 'A'"}});
  EXPECT_EQ(summarise_grammar("axiom: PFQ\nP -> {\nQ -> }"), "PFQ; P>{ Q>}");
}

TEST(InvalidInput, RejectsInvalidKeysAndProductions) {
  expect_parse_errors({{"", 0, 0, "no axiom"},
                       {"F -> FF", 0, 0, "no axiom"},
                       {"Fern\nF -> FF", 1, 1, "no axiom"},
                       {"axiom:\nF\nF -> FF", 2, 1, "same line"},
                       {"axiom: F\nangel: 45", 2, 1, "unknown key 'angel'"},
                       {"axiom: F\ngrowth: F -> FF", 2, 1, "unknown key 'growth'"},
                       {"axiom: F\nstart: G", 2, 1, "already set by 'axiom' on line 1"},
                       {"axiom: F\r\nF -> FF\r\n  F -> G", 3, 3, "'F' already has a rule, on line 2"},
                       {"axiom: F\nF -> FF\n+F", 3, 1, "expected a rule"},
                       {"axiom: F\nF - > FF", 2, 1, "expected a rule"},
                       {"axiom: F\n→ FF", 2, 1, "expected a rule"},
                       {"axiom: F\nF -> FG G -> F", 2, 11, "an arrow within a word"},
                       {"axiom: F angle: 60", 1, 10, "'angle:' reads as prose"},
                       {"constants: + - angle: 60\naxiom: F", 1, 21, "a line of its own"},
                       {"axiom: F /* note", 1, 10, "never closed"},
                       {"axiom: F\ndraw: F\nmove: F", 3, 7, "both"},
                       {"axiom: F\ndraw: F +", 2, 9, "cannot draw or move"}});
}

TEST(InvalidInput, RejectsLegendsAndSettingsThatResembleProductions) {
  expect_parse_errors({{"axiom: F\nF -> F+F\n+ : left", 3, 1, "a legend"},
                       {"axiom: X\nX -> F+X\nF = draw", 3, 1, "a legend"},
                       {"axiom: F\nα = 60\nF -> F+F", 2, 1, "a setting"},
                       {"n=2, d=90°\nF-F\nF → F-F+F", 1, 6, "is 'angle:' meant?"},
                       {"axiom: F\nF -> F+F (1/3)", 2, 10, "a weight or a parameter"}});
}

TEST(InvalidInput, RejectsInvalidNumbers) {
  expect_parse_errors({{"axiom: F\nangle: nan", 2, 8, "finite number of degrees, not 'nan'"},
                       {"axiom: F\nangle: -inf", 2, 8, "finite"},
                       {"axiom: F\nangle: 1e999", 2, 8, "finite"},
                       {"axiom: F\nangle: pi/2", 2, 8, "finite"},
                       {"axiom: F\nangle:", 2, 7, "finite"},
                       {"axiom: F\ngenerations: -1", 2, 14, "integer from 0 to 1000000"},
                       {"axiom: F\ngenerations: 1000001", 2, 14, "integer"},
                       {"axiom: F\ngenerations: 2.5", 2, 14, "integer"},
                       {"axiom: F\nseed: 18446744073709551616", 2, 7, "integer"},
                       {"axiom: F\nStep length: 0", 2, 14, "positive"},
                       {"axiom: F\ninterpret:\ndepth: 1001", 3, 8, "from 1 to 1000"}});
}

TEST(InvalidInput, RejectsAmbiguousStatements) {
  expect_parse_errors({{"axiom: Fn\nn=5", 2, 1, "a key or a rule"},
                       {"w: Fw", 1, 1, "a key or a rule"},
                       {"axiom: F\nd=22.5°", 2, 1, "neither a key nor a symbol"},
                       {"axiom: F\ndepth: 5", 2, 1, "'generations'"},
                       {"axiom: F\nF -> FF # grows", 2, 9, "not a comment"},
                       {"axiom: F\nF -> FF//grows", 2, 8, "not a comment"},
                       {"axiom: F\nF -> FF; STEM", 2, 8, "not a comment"},
                       {"axiom: F\nF -> FF the stem", 2, 9, "'the' reads as prose"}});
}

TEST(BracketBalance, RejectsAnUnmatchedClosingBracket) {
  expect_parse_errors({{"axiom: F]", 1, 9, "unmatched ']'"},
                       {"axiom: ]F[", 1, 8, "unmatched ']'"},
                       {"axiom: [X]\nX -> F[+X]]X", 2, 11, "unmatched ']'"},
                       {"const: ( )\naxiom: F)", 2, 9, "unmatched ')'"},
                       {"axiom: A\nA -> B[A]]A\ninterpret:\n[ -> [+\n] -> ]-", 2, 10, "unmatched ']'"}});
}

TEST(BracketBalance, AllowsPairsSplitAcrossProductions) {
  for (const std::string_view text :
       {"axiom: P+FQ\nP -> [\nQ -> ]", "axiom: [+FQ\nQ -> ]", "axiom: P+F]\nP -> [", "axiom: [+A]\nA -> F][A",
        "axiom: +F]\n] -> F", "axiom: +F]\ninterpret:\n] ->"}) {
    EXPECT_TRUE(read_grammar(text).notes.empty()) << text;
  }
}

TEST(BracketBalance, ReportsAnUnmatchedOpeningBracket) {
  EXPECT_EQ(read_grammar("axiom: F\nF -> F[+F[-F]").notes,
            std::vector<std::string>{"the '[' at line 2, column 7 is never closed"});
}

}  // namespace
}  // namespace frond::test

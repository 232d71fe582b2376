#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/language/support.hpp"

namespace frond::test {
namespace {

constexpr std::string_view weed_summary = "n=3 angle=22.5 X; X>F[-X]+X F>FF";

void expect_weed_summary(std::initializer_list<std::string_view> texts) {
  for (const std::string_view text : texts) EXPECT_EQ(summarise_grammar(text), weed_summary) << text;
}

TEST(SyntaxVariants, AcceptsLineEndingsAndWhitespace) {
  expect_weed_summary(
      {"generations: 3\r\nangle: 22.5\r\naxiom: X\r\nX -> F[-X]+X\r\nF -> FF\r\n\x1A",
       "generations: 3\rangle: 22.5\raxiom: X\rX -> F[-X]+X\rF -> FF",
       "\n\tgenerations:\t3 \n\nangle\u00A0:\u202F22.5\naxiom: X\u200B\nX -> F [ - X ] + X\nF -> FF"});
}

TEST(SyntaxVariants, DecodesUtf8AndUtf16AndRejectsOtherEncodings) {
  constexpr std::string_view text = "\uFEFF# 🌿\r\nn=3, δ=22.5°\r\nω: X\r\nX → F[−X]+X\r\nF → FF";
  expect_weed_summary({encode_utf16(text), encode_utf16(text, std::endian::big),
                       "\xEF\xBB\xBFn=3\nangle=22.5\naxiom=X\nX=F[-X]+X\nF=FF",
                       "Gr\xE4ser\n# caf\xE9\nn=3 // \xFF\nangle=22.5 /* \xB0 */\naxiom=X\nX=F[-X]+X\nF=FF"});
  expect_parse_errors({{encode_utf16("axiom: F"), 1, 2, "UTF-16 without a byte-order mark"},
                       {"axiom: F\nangle: 25\xB0", 2, 10, "not valid UTF-8"},
                       {"axiom: F\nF -> F\x96G", 2, 7, "not valid UTF-8"},
                       {"axiom: F\x1B", 1, 9, "control character U+001B"},
                       {std::string_view("\x89PNG\r\n\x1A\n\0\0", 10), 3, 1, "not text"}});
}

TEST(SyntaxVariants, AcceptsKeyAliasesAndSeparators) {
  expect_weed_summary(
      {"GENERATIONS: 3\nAngle = +22.5 degrees\nAXIOM X\nX -> F[-X]+X\nF -> FF",
       "iterations: '3'\nangle : 22,5°\nstart : \"X\"\nX -> F[-X]+X\nF -> FF",
       "Order 3; angle 22.5◦; w: X; X -> F[-X]+X; F -> FF;",
       "title: Weed\nderivation length: 3\nangle: 22.5\naxiom: X\nproduction:\nX --> F[-X]+X\nF --> "
       "FF\nendlsystem"});
}

TEST(SyntaxVariants, AcceptsUnicodeForTheAngleAndTheEmptyWord) {
  EXPECT_EQ(summarise_grammar("axiom: F\nθ = 60°\nF -> λ"), summarise_grammar("axiom: F\nangle: 60\nF ->"));
  EXPECT_EQ(summarise_grammar("axiom: F\n𝛿 = 60°\nF -> ∅"), summarise_grammar("axiom: F\nangle: 60\nF ->"));
}

TEST(SyntaxVariants, AcceptsAllArrows) {
  for (const std::string_view arrow :
       {"→", "⇒", "⟶", "->", "-->", "--->", "=>", "==>", "−>", "—>", "=", ":"}) {
    expect_weed_summary({fmt::format("n=3\nangle: 22.5\naxiom: X\nX {0} F[-X]+X\nF{0}FF", arrow)});
  }
}

TEST(SyntaxVariants, AcceptsUnicodeMinusSigns) {
  for (const std::string_view minus : {"−", "–", "‐", "‑", "－"}) {
    EXPECT_EQ(summarise_grammar(fmt::format("angle: {0}30\naxiom: F{0}F", minus)), "angle=-30 F-F;");
  }
  expect_parse_errors({{"axiom: F—F", 1, 9, "'-' or '--'"}});
}

TEST(SyntaxVariants, AcceptsListsLabelsAndQuotes) {
  for (const std::string_view productions :
       {"rules : (X → F[-X]+X), (F → FF)", "Rules: X=F[-X]+X;F=FF", "X -> F[-X]+X,\nF -> FF",
        "p1 : X → F[-X]+X\np₂ : F → FF", "Rule 1: X=F[-X]+X\nRule2: F=FF\nRule 3:",
        "1) X -> F[-X]+X\n2. F -> FF", "'X' => \"F[-X]+X\"\n‘F’: “FF”",
        "Alphabet: X, F\nconstants: + - [ ]\nProduction rules:\nX=F[-X]+X\nF=FF"}) {
    expect_weed_summary({fmt::format("n=3, angle=22.5\naxiom: X\n{}", productions)});
  }
  EXPECT_EQ(summarise_grammar("axiom: 1+\n1: 11"), "1+; 1>11");
}

TEST(SyntaxVariants, IgnoresComments) {
  expect_weed_summary(
      {"# F -> G\n// n=1\n; F -> G\nn=3 # was 2, angle=1\nangle: 22.5\naxiom: X\nX -> F[-X]+X /* a\nb */\nF "
       "-> FF",
       "# define a weed /*\nn=3\nangle: 22.5\naxiom: X\nrules: # two\nX -> F[-X]/**/+X\nF -> FF"});
  EXPECT_EQ(summarise_grammar("axiom: S\nS -> S ///// F"), "S; S>S/////F");
}

TEST(SyntaxVariants, SubscriptedNamesAreSingleSymbols) {
  const Grammar grammar = read_grammar("axiom: Fl\nFl -> Fr+Fl\nFr -> F").grammar;
  EXPECT_EQ(derive_reference_symbols(grammar, 1).size(), 3);
  EXPECT_EQ(to_test_string(grammar, derive_reference_symbols(grammar, 2)), "F+Fr+Fl");
  EXPECT_EQ(read_grammar("axiom: Fl").grammar.axiom.size(), 2);
}

TEST(SyntaxVariants, SingleLetterKeyBeforeAnArrowIsAPredecessor) {
  EXPECT_EQ(summarise_grammar("axiom: nwN\nn -> F\nw => n\nN=w"), "nwN; n>F w>n N>w");
}

}  // namespace
}  // namespace frond::test

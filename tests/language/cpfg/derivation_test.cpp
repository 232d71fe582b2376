#include <fmt/format.h>
#include <gmock/gmock.h>

#include "language/analysis/grammar_traits.hpp"
#include "tests/language/cpfg/support.hpp"
#include "tests/support/test_grammars.hpp"

namespace frond::cpfg_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr bool interpreted_form = true;

bool has_pattern_match(std::string_view word, std::string_view pattern,
                       std::string_view context_filter = "") {
  return derive_word_text(fmt::format("{}\nAxiom: {}\n{} --> Z", context_filter, word, pattern), 1)
             .find('Z') != std::string::npos;
}

TEST(Productions, ApplyTheFirstMatch) {
  EXPECT_EQ(derive_word_text("Axiom: AB\nB --> X\nA < B --> Y", 1), "AX");
  EXPECT_EQ(derive_word_text("Axiom: AAAB\nAA --> X\nA < B --> Y", 1), "XAY");
  EXPECT_EQ(derive_word_text("Axiom: AA(1)A(1,2)\nA(x) --> *\n* < A > * : * --> B", 1), "BA(1,2)");
  EXPECT_EQ(derive_word_text("Axiom: leaf(2)\nleaf(n) : n > 1\n\t--> f(n)\n\tf(n/4)", 1), "f(2)f(0.5)");
  EXPECT_EQ(derive_word_text("Axiom: A-BA\nA->B --> -\nA--->-", 1), "-BA");
  EXPECT_TRUE(is_d0l(parse_test_model("Axiom: A\nA --> AB\nA > B --> C").grammar));
}

TEST(Productions, AcceptLongPredecessors) {
  for (const std::size_t length : {16U, 17U, 256U}) {
    const std::string symbol_run = repeat_string("A", 1000);
    const std::string expected_run = repeat_string("X", 1000 / length) + repeat_string("A", 1000 % length);
    EXPECT_EQ(
        derive_word_text(
            fmt::format("Axiom: {0}B{0}BC\n{1} --> X\nBC --> Y", symbol_run, repeat_string("A", length)), 1),
        fmt::format("{0}B{0}Y", expected_run));
  }
}

TEST(Productions, UseWeightsOnlyWithASeed) {
  const std::string body = "Axiom: " + repeat_string("A", 4000) + "\nA --> B : 3\nA --> C\nA --> D : 0";
  EXPECT_EQ(derive_word_text(body, 1), repeat_string("B", 4000));
  EXPECT_THAT(parse_test_model(body).notes, ElementsAre(HasSubstr("without 'seed:'")));
  const std::string word = derive_word_text("seed: 5\n" + body, 1);
  EXPECT_NEAR(static_cast<double>(std::ranges::count(word, 'B')), 3000, 120);
  EXPECT_EQ(word.find_first_not_of("BC"), std::string::npos);
}

TEST(Productions, ApplyCutsInTheNextStep) {
  const std::string_view body = "Axiom: A[BC[D]E]F\nB --> %";
  EXPECT_EQ(derive_word_text(body, 1), "A[%C[D]E]F");
  EXPECT_EQ(derive_word_text(body, 2), "A[]F");
  EXPECT_EQ(derive_word_text(body, 1, interpreted_form), "A[%C[D]E]F");
  EXPECT_EQ(
      derive_word_text(parse_test_model(body, "interpretation past %: off").grammar, 1, interpreted_form),
      "A[]F");
}

TEST(Contexts, FollowBranches) {
  for (const char* pattern : {"A < B", "A < C", "A > C", "A > [B]C", "B > ]", "B > =]", "A > [="}) {
    EXPECT_TRUE(has_pattern_match("A[B]C", pattern)) << pattern;
  }
  for (const char* pattern : {"B < C", "A > B", "B > C", "A[B] < C", "A > [=B"}) {
    EXPECT_FALSE(has_pattern_match("A[B]C", pattern)) << pattern;
  }
  EXPECT_TRUE(has_pattern_match("A[BD]C", "A > [B=]C"));
  EXPECT_TRUE(has_pattern_match("A[BD]C", "A > [B"));
  EXPECT_TRUE(has_pattern_match("A[D][B]C", "A > [=][B]"));
  EXPECT_FALSE(has_pattern_match("A[D][B]C", "A > [B]"));
  EXPECT_TRUE(has_pattern_match("ABC[DE][SG[HI[JK]L]MNO]", "BC < S > G[H=]M"));
}

TEST(Contexts, RequireAnExactBranchEndWithoutAnEqualsSign) {
  EXPECT_FALSE(has_pattern_match("A[BD]C", "A > [B]C"));
  EXPECT_FALSE(has_pattern_match("ABC[DE][SG[HI[JK]L]MNO]", "BC < S > G[H]M"));
  EXPECT_TRUE(has_pattern_match("A[B+]C", "A > [B]C", "ignore: +"));
  EXPECT_TRUE(has_pattern_match("A[B[DE]]C", "A > [B[D=]]C"));
  EXPECT_FALSE(has_pattern_match("A[B[DE]]C", "A > [B[D]=]C"));
}

TEST(Contexts, SkipNestedBranchesBeforeAnExactBranchEnd) {
  EXPECT_TRUE(has_pattern_match("A[B[D]]C", "A > [B]C"));
}

TEST(Contexts, MayIgnoreBrackets) {
  for (const char* context_filter : {"consider: ABC", "ignore: []"}) {
    for (const char* pattern : {"A > B", "B > C", "A < C"})
      EXPECT_TRUE(has_pattern_match("A[B]C", pattern, context_filter)) << pattern;
    for (const char* pattern : {"A > C", "B < C", "A > [B"})
      EXPECT_FALSE(has_pattern_match("A[B]C", pattern, context_filter)) << pattern;
  }
  EXPECT_TRUE(has_pattern_match("A+(1)[B]C", "A > C", "ignore: C\nconsider: ABC[]"));
}

TEST(Decomposition, RunsWithinEachStep) {
  const std::string_view body =
      "Axiom: A(3)\ndecomposition: no warnings\nmaximum depth: 2\nA(n) : n > 0 --> FA(n-1)";
  EXPECT_EQ(derive_word_text(body, 0), "A(3)");
  EXPECT_EQ(derive_word_text(body, 1), "FFA(1)");
  EXPECT_EQ(derive_word_text(body, 2), "FFFA(0)");
  EXPECT_EQ(derive_word_text("Axiom: A\nhomomorphism\nA --> AB", 0, interpreted_form), "AB");
  EXPECT_EQ(derive_word_text("Axiom: A\nhomomorphism\nmaximum depth: 0\nA --> AB", 0, interpreted_form), "A");
}

TEST(Decomposition, UsesTheContextOfTheAncestorModule) {
  EXPECT_EQ(derive_word_text("Axiom: LA\nL --> M\nA --> BC\ndecomposition\nB < C --> X\nL < C --> Y", 1),
            "MBY");
  EXPECT_EQ(derive_word_text(
                "Axiom: AR(2)\nhomomorphism\nmaximum depth: 2\nA --> BC\nB > C --> X\nB > R(n) --> Y(n)\n"
                "R(n) --> *",
                0, interpreted_form),
            "Y(2)C");
}

TEST(Expressions, FollowCpfgPrecedenceAndSemantics) {
  const std::initializer_list<std::pair<const char*, const char*>> cases = {{"t^3^t", "64"},
                                                                            {"-t^t", "4"},
                                                                            {"t^-1", "0.5"},
                                                                            {"!t+1", "1"},
                                                                            {"1+t*3", "7"},
                                                                            {"3>t>1", "0"},
                                                                            {"7/(t-2)", "7"},
                                                                            {"7.9%(t+0.9)", "1"},
                                                                            {"-7.9%t", "-1"},
                                                                            {"7%(t/4)", "0"},
                                                                            {"trunc(t+0.5)", "3"},
                                                                            {"trunc(-t-0.5)", "-2"},
                                                                            {"t<>2||0?1:t==2&&1?5:6", "5"},
                                                                            {"1.0e2/t", "50"},
                                                                            {"sin(45*t)", "1"},
                                                                            {"fabs(-t)+sign(t)", "3"}};
  for (const auto& [expression, value] : cases) {
    const std::string expected = fmt::format("B({})", value);
    EXPECT_EQ(derive_word_text(fmt::format("Axiom: A(2)\nA(t) --> B({})", expression), 1), expected)
        << expression;
    EXPECT_EQ(derive_word_text(fmt::format("#define t 2\nAxiom: B({})", expression), 0), expected)
        << expression;
  }
  EXPECT_EQ(derive_word_text("Axiom: A\nA --> B(Q)A", 2), "B(1)B(2)A");
}

TEST(Expressions, EvaluateUnknownNamesAsZero) {
  const ParseResult parse_result = parse_test_model("Axiom: A(size+1)");
  EXPECT_EQ(derive_word_text(parse_result.grammar, 0), "A(1)");
  EXPECT_THAT(parse_result.notes, ElementsAre(HasSubstr("'size' on line 2")));
}

// The float nearest to 0.1 is greater than 0.1; the float nearest to 0.7 is less than 0.7.
TEST(Expressions, CompareFloatsWithDoubles) {
  const auto derive_comparisons = [](const char* value) {
    return derive_word_text(
        fmt::format("Axiom: A({0})\nA(x) --> B(x=={0},x!={0},x<{0},x<={0},x>{0},x>={0},{0}<x)", value), 1);
  };
  EXPECT_EQ(derive_comparisons("0.1"), "B(0,1,0,0,1,1,1)");
  EXPECT_EQ(derive_comparisons("0.7"), "B(0,1,1,1,0,0,0)");
  EXPECT_EQ(derive_comparisons("0.5"), "B(1,0,0,1,0,1,0)");
}

TEST(MultiCharacterCommands, AreRewrittenAsSeparateModules) {
  EXPECT_EQ(derive_word_text("Axiom: @O(1)O(2)\nO(r) --> O(r*2)", 1), "@O(2)O(4)");
  EXPECT_EQ(derive_word_text("Axiom: @OAOA\nO < A --> B\n@ < O --> c", 1), "@cBOB");
}

}  // namespace
}  // namespace frond::cpfg_test

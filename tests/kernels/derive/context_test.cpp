#include <fmt/format.h>

#include "kernels/derive/derivation.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/test_grammars.hpp"
#include "tests/support/word_assertions.hpp"

namespace frond {
namespace {

class ContextTest : public LaunchConfigTest {
 protected:
  static testing::AssertionResult check_rewritten(std::string_view word, std::string_view productions,
                                                  std::string_view expected) {
    return check_derived_word(get_device(), fmt::format("axiom: {}\n{}\n", word, productions), 1, expected);
  }
  static testing::AssertionResult check_unchanged(std::string_view word, std::string_view productions) {
    return check_rewritten(word, productions, word);
  }
};
INSTANTIATE_TEST_SUITE_P(LaunchConfigs, ContextTest, get_production_launch_variants(),
                         testing::PrintToStringParamName());

TEST_P(ContextTest, LeftContextFollowsParentAndSkipsSiblingBranches) {
  EXPECT_TRUE(check_rewritten("A[B]C", "A < B -> X", "A[X]C"));
  EXPECT_TRUE(check_rewritten("A[B]C", "A < C -> X", "A[B]X"));
  EXPECT_TRUE(check_unchanged("A[B]C", "B < C -> X"));
  EXPECT_TRUE(check_rewritten("A[D][[B]C]", "A < B -> X\nA < C -> Y", "A[D][[X]Y]"));
  EXPECT_TRUE(check_rewritten("A[B[D]C]C", "AB < C -> X", "A[B[D]X]C"));
  EXPECT_TRUE(check_unchanged("[B]BA", "A < B -> X"));
}

TEST_P(ContextTest, RightContextStaysOnSameAxis) {
  EXPECT_TRUE(check_rewritten("A[B]C", "A > C -> X", "X[B]C"));
  EXPECT_TRUE(check_unchanged("A[B]C", "A > B -> X"));
  EXPECT_TRUE(check_unchanged("A[B]C", "B > C -> X"));
  EXPECT_TRUE(check_unchanged("BA", "A > B -> X"));
}

TEST_P(ContextTest, RightContextMatchesBranchPrefix) {
  EXPECT_TRUE(check_rewritten("A[B]C", "A > [B]C -> X", "X[B]C"));
  EXPECT_TRUE(check_rewritten("A[BD]C", "A > [B]C -> X", "X[BD]C"));
  EXPECT_TRUE(check_rewritten("A[D][B]C", "A > [][B] -> X", "X[D][B]C"));
  EXPECT_TRUE(check_unchanged("A[D][B]C", "A > [B] -> X"));
  EXPECT_TRUE(check_unchanged("AC[B]", "A > [B] -> X"));
  EXPECT_TRUE(check_rewritten("A+[+B]+C", "ignore: +\nA > [B]C -> X", "X+[+B]+C"));
  EXPECT_TRUE(check_rewritten("ABC[DE][SG[HI[JK]L]MNO]", "BC < S > G[H]M -> X", "ABC[DE][XG[HI[JK]L]MNO]"));
}

TEST_P(ContextTest, ClosingBracketMatchesEndOfBranchOrWord) {
  EXPECT_TRUE(check_rewritten("A[B]C", "B > ] -> X", "A[X]C"));
  EXPECT_TRUE(check_rewritten("BB[BB+]B[C]", "ignore: +\nB > ] -> X", "BB[BX+]X[C]"));
}

TEST_P(ContextTest, ConsiderListDoesNotIgnoreBrackets) {
  EXPECT_TRUE(check_rewritten("AD[DB]DC", "consider: A B C\nA > C -> X\nA < C -> Y", "XD[DB]DY"));
  EXPECT_TRUE(check_unchanged("AD[DB]DC", "consider: A B C\nA > B -> X\nB > C -> X\nB < C -> X"));
}

TEST_P(ContextTest, TakesPrecedenceOverContextFreeProduction) {
  EXPECT_TRUE(check_rewritten("BAB", "B -> Y\nA < B -> X", "YAX"));
}

TEST_P(ContextTest, BindsParametersFromLeftToRight) {
  EXPECT_TRUE(check_rewritten("A(1)+(9)B(2,3)[C(4)D(5)[A(6)B(0,0)]+(9)C(7)]",
                              "ignore: +\nA(a)B(b,c) < C(d)D(e) > [A(f)]C(g) -> X(g,f,e,d,c,b,a)",
                              "A(1)+(9)B(2,3)[X(7,6,5,4,3,2,1)[A(6)B(0,0)]+(9)C(7)]"));
}

TEST_P(ContextTest, PropagatesAcropetalAndBasipetalSignals) {
  const std::string acropetal_grammar = "ignore: + -\naxiom: B[+A]A[-A]A[+A]A\nB < A -> B\n";
  EXPECT_TRUE(check_derived_word(get_device(), acropetal_grammar, 1, "B[+B]B[-A]A[+A]A"));
  EXPECT_TRUE(check_derived_word(get_device(), acropetal_grammar, 2, "B[+B]B[-B]B[+A]A"));
  const std::string basipetal_grammar = "ignore: + -\naxiom: A[+A]A[-A]A[+A]B\nA > B -> B\n";
  EXPECT_TRUE(check_derived_word(get_device(), basipetal_grammar, 1, "A[+A]A[-A]B[+A]B"));
  EXPECT_TRUE(check_derived_word(get_device(), basipetal_grammar, 3, "B[+A]B[-A]B[+A]B"));
}

TEST_P(ContextTest, SkipsOneMillionIgnoredSymbols) {
  const std::string ignored_symbols = repeat_string("+-", 500'000);
  EXPECT_TRUE(check_rewritten("A" + ignored_symbols + "B", "ignore: + -\nA < B -> Y\nA > B -> X",
                              "X" + ignored_symbols + "Y"));
}

TEST_P(ContextTest, SkipsLongOrDeeplyNestedBranch) {
  for (const std::string& branch : {'[' + repeat_string("CB", 500'000) + "]",
                                    repeat_string("[C", 100'000) + repeat_string("]", 100'000)}) {
    EXPECT_TRUE(check_rewritten("A" + branch + "B", "A < B -> Y\nA > B -> X", "X" + branch + "Y"));
    EXPECT_TRUE(check_rewritten("A" + branch + "B", "A < B -> Y\nA > [C]B -> X", "X" + branch + "Y"));
  }
}

// Not compared with the reference rewriter. A naive search would traverse every earlier sibling for each
// match.
TEST_P(ContextTest, SkipsManySiblingBranches) {
  const auto make_word = [](std::string_view first, std::string_view branch, std::string_view last) {
    return fmt::format("{}{}{}", first, repeat_string(branch, 200'000), last);
  };
  const Grammar grammar =
      parse_test_grammar("A < C -> Z\nA < B -> Y\nA > B -> X\naxiom: " + make_word("A", "[CC]", "B"));
  std::string actual_word;
  for (const Symbol symbol :
       get_device().read_all(Derivation(get_device(), grammar).derive_word({1}).symbols)) {
    actual_word += grammar.alphabet.at(symbol).name;
  }
  EXPECT_TRUE(actual_word == make_word("X", "[ZC]", "Y"));
}

}  // namespace
}  // namespace frond

// Tests productions whose expected words are derived by hand or taken from The Algorithmic Beauty of Plants
// (ABOP).

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "kernels/derive/derivation.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/test_grammars.hpp"
#include "tests/support/word_assertions.hpp"

namespace frond {
namespace {

using ProductionTest = LaunchConfigTest;
INSTANTIATE_TEST_SUITE_P(LaunchConfigs, ProductionTest, get_production_launch_variants(),
                         testing::PrintToStringParamName());

// ABOP figure 1.34.
TEST_P(ProductionTest, SelectsByCondition) {
  const std::string_view text =
      "axiom: B(2)A(4,4)\nA(x,y) : y <= 3 -> A(x*2,x+y)\nA(x,y) : y > 3 -> B(x)A(x/y,0)\n"
      "B(x) : x < 1 -> C\nB(x) : x >= 1 -> B(x-1)\n";
  EXPECT_TRUE(check_derived_word(get_device(), text, 1, "B(1)B(4)A(1,0)"));
  EXPECT_TRUE(check_derived_word(get_device(), text, 2, "B(0)B(3)A(2,1)"));
  EXPECT_TRUE(check_derived_word(get_device(), text, 3, "CB(2)A(4,3)"));
  EXPECT_TRUE(check_derived_word(get_device(), text, 4, "CB(1)A(8,7)"));
}

// ABOP equation 1.1. Capital letters are cells with left polarity.
TEST_P(ProductionTest, DerivesAnabaena) {
  EXPECT_TRUE(
      check_derived_word(get_device(), "axiom: a\na -> Ab\nA -> Ba\nb -> a\nB -> A\n", 4, "BaBaaBaa"));
}

// ABOP section 1.10.2.
TEST_P(ProductionTest, DerivesAnabaenaWithHeterocysts) {
  const Grammar grammar = parse_test_grammar(
      "define: CH = 900\ndefine: CT = 0.4\ndefine: ST = 3.9\nignore: f H\n"
      "axiom: -(90)F(0,0,CH)F(4,1,CH)F(0,0,CH)\n"
      "F(s,t,c) : t == 1 && s >= 6 -> F(s/3*2,2,c)f(1)F(s/3,1,c)\n"
      "F(s,t,c) : t == 2 && s >= 6 -> F(s/3,2,c)f(1)F(s/3*2,1,c)\n"
      "F(h,i,k) < F(s,t,c) > F(o,p,r) : s < 6 && (s > ST || c > CT) && t != 0 -> "
      "F(s+0.1,t,c+0.25*(k+r-3*c))\n"
      "F(h,i,k) < F(s,t,c) > F(o,p,r) : !(s > ST || c > CT) -> F(0,0,CH)H(1)\n"
      "H(s) : s < 3 -> H(s*1.1)\n");
  EXPECT_TRUE(check_derivation(get_device(), grammar, 200));
  const reference::Word word =
      read_word(get_device(), grammar, Derivation(get_device(), grammar).derive_word({200}));
  const auto is_heterocyst = [&](Symbol symbol) { return grammar.alphabet.at(symbol).name == "H"; };
  EXPECT_GT(std::ranges::count_if(word.symbols, is_heterocyst), 1);
}

TEST_P(ProductionTest, SelectsLeftmostOverlappingPredecessor) {
  EXPECT_TRUE(check_derived_word(get_device(), "axiom: AAAB\nAA -> X\nA < B -> Y\n", 1, "XAY"));
  EXPECT_TRUE(check_derived_word(get_device(), "axiom: ABC\nBC -> Y\nAB -> X\n", 1, "XC"));
  EXPECT_TRUE(check_derived_word(get_device(), "ignore: +\naxiom: A+AA[A]\nAA -> X\n", 1, "A+X[A]"));
}

// Which overlapping matches are applied depends on the first symbol of the word.
TEST_P(ProductionTest, ResolvesOverlapsAcrossWholeWord) {
  for (const std::size_t length : {std::size_t{2}, std::size_t{3}, max_predecessor_size}) {
    for (const std::string_view prefix : {"", "B"}) {
      const std::string text = fmt::format("axiom: {}{}\n{} -> X\n", prefix, repeat_string("A", 100'003),
                                           repeat_string("A", length));
      EXPECT_TRUE(check_derived_word(get_device(), text, 1,
                                     fmt::format("{}{}{}", prefix, repeat_string("X", 100'003 / length),
                                                 repeat_string("A", 100'003 % length))));
    }
  }
}

TEST_P(ProductionTest, CutErasesRestOfBranchInNextStep) {
  const std::string_view text = "axiom: A[BC[+D]E]F\nB -> %\n";
  EXPECT_TRUE(check_derived_word(get_device(), text, 1, "A[%C[+D]E]F"));
  EXPECT_TRUE(check_derived_word(get_device(), text, 1, "A[]F", /*is_interpreted=*/true));
  EXPECT_TRUE(check_derived_word(get_device(), text, 2, "A[]F"));
  EXPECT_TRUE(check_derived_word(get_device(), "axiom: A%B[C]D\nA -> AA\n", 1, "AA"));
  EXPECT_TRUE(check_derived_word(get_device(), "axiom: F[B+F]F\ninterpret:\nB -> F%\n", 0, "F[F]F",
                                 /*is_interpreted=*/true));
}

TEST_P(ProductionTest, CutSpansManyChunks) {
  const std::string branches = repeat_string("[A%A]A", 50'000);
  EXPECT_TRUE(check_derived_word(get_device(), fmt::format("axiom: [B%{0}]{0}%{0}\nB -> C\n", branches), 1,
                                 "[C]" + repeat_string("[A]A", 50'000)));
}

TEST_P(ProductionTest, MatchesCutSymbolBeforeErasure) {
  EXPECT_TRUE(check_derived_word(get_device(), "axiom: [A%B][C%B]\nA < % -> X\n", 1, "[AXB][C]"));
  EXPECT_TRUE(check_derived_word(get_device(), "axiom: [A%B]\nA > %B -> X\n", 1, "[X]"));
  EXPECT_TRUE(check_derived_word(get_device(), "axiom: [A%B][C%B]\nA% -> X\n", 1, "[XB][C]"));
}

TEST_P(ProductionTest, DecomposesEachGenerationExceptAxiom) {
  const auto make_text = [](Generation depth) {
    return fmt::format("axiom: AB(1)\nA -> AB(3)\ndecomposition:\ndepth: {}\nB(n) : n > 0 -> FB(n-1)\n",
                       depth);
  };
  EXPECT_TRUE(check_derived_word(get_device(), make_text(2), 0, "AB(1)"));
  EXPECT_TRUE(check_derived_word(get_device(), make_text(2), 1, "AFFB(1)FB(0)"));
  EXPECT_TRUE(check_derived_word(get_device(), make_text(2), 2, "AFFB(1)FFFB(0)FB(0)"));
  EXPECT_TRUE(check_derived_word(get_device(), make_text(100), 1, "AFFFB(0)FB(0)"));
}

TEST_P(ProductionTest, InterpretsUpToMaxDepth) {
  const std::string_view text =
      "axiom: B(1)\nB(n) -> B(n+1)\ninterpret:\ndepth: 3\nB(n) : n > 0 -> F(n)B(n-1)\n";
  EXPECT_TRUE(check_derived_word(get_device(), text, 4, "B(5)"));
  EXPECT_TRUE(check_derived_word(get_device(), text, 4, "F(5)F(4)F(3)B(2)", /*is_interpreted=*/true));
  EXPECT_TRUE(check_derived_word(get_device(), text, 0, "F(1)B(0)", /*is_interpreted=*/true));
}

TEST_P(ProductionTest, HandlesLongSuccessors) {
  const Grammar weighted =
      parse_test_grammar(fmt::format("axiom: {}\nA -> {}A : 1\nA -> : 1\nA -> CA : 1\n",
                                     repeat_string("AB", 30), repeat_string("BCD", 3333)));
  EXPECT_TRUE(check_derivation(get_device(), weighted, 3));
  const Grammar parametric = parse_test_grammar(
      fmt::format("axiom: A(1)CA(2)A(3)\nA(x) : x != 3 -> {}A(x+1)\n", repeat_string("B(x,x/3)CD(2)", 3333)));
  EXPECT_TRUE(check_derivation(get_device(), parametric, 3));
}

TEST_P(ProductionTest, HandlesHundredsOfConditions) {
  for (const int count : {40, 300}) {
    std::string text = "axiom: A(1)\n";
    for (int index = 0; index < count; ++index)
      text +=
          fmt::format("A(x) : x == {} -> A({})BA({})\n", index, 2 * index % count, (2 * index + 1) % count);
    EXPECT_TRUE(check_derivation(get_device(), parse_test_grammar(text), 11)) << count;
  }
}

TEST_P(ProductionTest, HandlesMaxParameterCount) {
  std::string values = "0";
  std::string names = "p0";
  std::string rotated;
  for (std::size_t index = 1; index < max_parameters; ++index) {
    values += fmt::format(",{}", index);
    names += fmt::format(",p{}", index);
    rotated += fmt::format("p{},", index);
  }
  const std::string text =
      fmt::format("axiom: A({0})\nA({1}) -> A({2}p0+1)BA({1})\n", values, names, rotated);
  EXPECT_TRUE(check_derivation(get_device(), parse_test_grammar(text), 12));
}

TEST_P(ProductionTest, HandlesEmptyWords) {
  for (const char* productions : {"A -> : 1\nA -> : 2\nB ->", "A < B ->\nA > B ->", "AB ->", "A -> %",
                                  "A -> C(1)\nB ->\nC(x) : x > 0 ->"}) {
    EXPECT_TRUE(check_derived_word(get_device(), fmt::format("axiom:\nZ -> AB\n{}\n", productions), 2, ""))
        << productions;
    EXPECT_TRUE(check_derived_word(get_device(), fmt::format("axiom: AB\n{}\n", productions), 4, "",
                                   /*is_interpreted=*/true))
        << productions;
  }
}

TEST_P(ProductionTest, MatchesReferenceOnApicalGrowth) {
  for (const char* text : apical_growth_grammars) {
    for (const Generation generation : {7U, 40U, 333U})
      EXPECT_TRUE(check_derivation(get_device(), parse_test_grammar(text), generation)) << text << generation;
  }
  EXPECT_TRUE(check_derivation(
      get_device(),
      parse_test_grammar("axiom: A(0)\ndecompose:\ndepth: 200\nA(x) : x < 150 -> F(random())A(x+1)+"), 2));
}

TEST_P(ProductionTest, ReportsErrorGenerationAfterLongInertPrefix) {
  EXPECT_THAT(
      [&] {
        Derivation(get_device(), parse_test_grammar("axiom: A(0)\nA(x) -> F(1/(x-200))A(x+1)"))
            .derive_word({300});
      },
      testing::ThrowsMessage<GrammarError>(testing::HasSubstr("in generation 201,")));
}

TEST(ConstantAxiomTest, IsUploadedWithoutCompilingProgram) {
  DeviceContext device(get_test_device().get_info());
  const Word word = Derivation(device, parse_test_grammar("axiom: A(1,-2.5)FB(3)")).derive_word({});
  EXPECT_EQ(device.read_all(word.parameters), (std::vector<float>{1, -2.5, 0, 0, 3, 0}));
  EXPECT_EQ(device.get_program_count(), 0U);
}

TEST(ExpressionProgramCacheTest, ReusesProgramsForDifferentConstantsAndExpressions) {
  DeviceContext& device = get_test_device();
  const auto make_text = [](int start, std::string_view successor) {
    return fmt::format("define: start = {}\naxiom: A(start)\nA(x) : x > 0 -> {}\n", start, successor);
  };
  EXPECT_TRUE(check_derived_word(device, make_text(1, "A(x+start)"), 2, "A(3)"));
  const auto program_count = device.get_program_count();
  EXPECT_TRUE(check_derived_word(device, make_text(5, "A(x+start)"), 2, "A(15)"));
  EXPECT_TRUE(check_derived_word(device, make_text(4, "B(sqrt(x),x,1)A(x*x)"), 2, "B(2,4,1)B(4,16,1)A(256)"));
  EXPECT_EQ(device.get_program_count(), program_count);
}

}  // namespace
}  // namespace frond

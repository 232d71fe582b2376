// Tests errors that are detected only during derivation.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "kernels/derive/derivation.hpp"
#include "kernels/primitives/bracket_scan.hpp"
#include "tests/reference/rewriter.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/test_grammars.hpp"
#include "tests/support/word_assertions.hpp"

namespace frond {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Property;
using testing::Throws;

class InvalidInputTest : public LaunchConfigTest {
 protected:
  static void expect_grammar_error(const std::string& text, Generation generation,
                                   std::uint32_t expected_line, const std::string& expected_message) {
    SCOPED_TRACE(text.substr(0, 200));
    const Grammar grammar = parse_test_grammar(text);
    const auto throws_expected_error = Throws<GrammarError>(AllOf(
        Property(&GrammarError::what, HasSubstr(expected_message)),
        testing::ResultOf([](const GrammarError& error) { return error.get_diagnostic().position.line; },
                          expected_line)));
    EXPECT_THAT(
        [&] {
          Derivation(get_device(), grammar).derive_word({.generation = generation, .is_interpreted = true});
        },
        throws_expected_error);
    EXPECT_THAT(
        [&] {
          reference::apply_interpretation(grammar, reference::derive_word(grammar, generation), generation);
        },
        throws_expected_error);
    if (generation > 0) {
      EXPECT_TRUE(check_derivation(get_device(), grammar, generation - 1));
    }
  }
};
INSTANTIATE_TEST_SUITE_P(LaunchConfigs, InvalidInputTest, get_production_launch_variants(),
                         testing::PrintToStringParamName());

TEST_P(InvalidInputTest, ReportsProductionWithNegativeWeight) {
  expect_grammar_error("axiom: A(2)\nA(x) -> A(x-1) : 1\nA(x) -> A(x-1) : x\n", 4, 3, "negative");
}

TEST_P(InvalidInputTest, ReportsProductionWithNonFiniteValue) {
  expect_grammar_error("axiom: B(1)A(2)\nB(x) -> B(x)\nA(x) -> A(x-1)B(1/x)\n", 3, 3, "finite");
  expect_grammar_error("axiom: A(1)\nA(x) -> A(x-1)B(1,sqrt(x))\n", 3, 2, "finite");
  expect_grammar_error("axiom: A(1000000)\n\nA(x) -> A(x*x)\n", 3, 3, "finite");
  expect_grammar_error("axiom: A(1)\nA(x) -> A(x-1) : 1\nA(x) -> A(x-1) : 1/x\n", 2, 3, "finite");
  expect_grammar_error("axiom: A(1)\nA(x) : 1/x -> A(x-1)\n", 2, 2, "finite");
}

TEST_P(InvalidInputTest, ReportsProductionWithInexactRemainder) {
  expect_grammar_error("axiom: A(1)\nA(s) -> A((s*1103515245+12345)%65536)\n", 1, 2, "remainder");
  // 2^24 itself is exact, so generation 2 succeeds.
  for (const char* production :
       {"A(2*x) B(x % 7)", "A(2*x) B(fmod(-x, 7))", "A(2*x) B(7 % x)", "A(2*x) B(min(x % 7, 0))",
        "A(2*x) B(x % 2 == 0 ? 1 : 2)", "A(2*x) B(x > 0 && x % 2)", "A(2*x) : x % 2 + 1"})
    expect_grammar_error(fmt::format("axiom: A(2^23)\nA(x) -> {}\n", production), 3, 2, "remainder");
  expect_grammar_error("axiom: A(2^23)\nA(x) : x % 2 == 0 -> A(2*x)\n", 3, 2, "remainder");
}

TEST_P(InvalidInputTest, AcceptsUnusedOrExplicitlyAllowedInexactRemainder) {
  EXPECT_TRUE(check_derived_word(
      get_device(),
      "axiom: A(1e9)\nA(x) -> B(x < 1e6 ? x % 7 : 1, x > 1e6 ? 2 : x % 7, x < 1e6 && x % 2, "
      "x % 2 || x > 1e6, trunc(x) == x, x / 1e8 % 2^31)",
      1, "B(1,2,0,1,1,10)"));
  EXPECT_TRUE(check_derived_word(get_device(),
                                 "readings: inexact-remainders\naxiom: A(1e9)\nA(x) -> B(x % 7)", 1, "B(6)"));
  EXPECT_TRUE(check_derived_word(
      get_device(), "Lsystem: 1\nderivation length: 1\naxiom: A(1000000000)\nA(x) --> B(x % 7)\nendlsystem\n",
      1, "B(6)"));
}

TEST_P(InvalidInputTest, ReportsInterpretationAndDecompositionProductions) {
  expect_grammar_error("axiom: A(2)\nA(x) -> A(x-1)\ninterpret:\nA(x) -> F(1/x)\n", 2, 4, "finite");
  expect_grammar_error("axiom: A(2)\nA(x) -> A(x-1)B(x)\ndecomposition:\nB(x) -> F(1/x)\n", 3, 4, "finite");
}

TEST_P(InvalidInputTest, DetectsSingleErrorInLongWord) {
  expect_grammar_error(fmt::format("A(x) -> A(1/x)\naxiom: {0}A(0){0}\n", repeat_string("A(1)", 10'000)), 1,
                       1, "finite");
}

TEST_P(InvalidInputTest, IgnoresErrorsInNonMatchingProductions) {
  EXPECT_TRUE(
      check_derived_word(get_device(), "axiom: A(0)A(2)\nA(x) : x > 0 -> A(1/x) : x-1\n", 1, "A(0)A(0.5)"));
}

TEST_P(InvalidInputTest, RejectsUnmatchedBracketsWithContextsOrCuts) {
  for (const char* production : {"A < B -> C", "A > B -> C", "B -> %"}) {
    const Grammar grammar = parse_test_grammar(fmt::format("axiom: AQABP\nP -> [\nQ -> ]\n{}\n", production));
    EXPECT_THROW(Derivation(get_device(), grammar).derive_word({2}), UnmatchedBracketError) << production;
  }
}

TEST(DerivationMemoryLimitTest, ReportsGenerationReachedWithoutGrowthMatrix) {
  DeviceContext device(make_small_device_info());
  for (const char* text :
       {"axiom: A\nA -> AA : 1\nA -> AAA : 1\n", "axiom: A(1)\nA(x) : x > 0 -> A(x)A(x+1)\n"}) {
    const Grammar grammar = parse_test_grammar(text);
    Generation last_generation = 0;
    std::string message;
    try {
      for (; last_generation < 40; ++last_generation)
        Derivation(device, grammar).derive_word({last_generation + 1});
    } catch (const TooLargeError& error) {
      message = error.what();
    }
    EXPECT_GT(last_generation, 10U) << text;
    EXPECT_THAT(message, testing::EndsWith(fmt::format("reached generation {}", last_generation)));
    // A much later generation would exceed max_streamed_symbols, which is reported before deriving.
    EXPECT_THAT([&] { Derivation(device, grammar).derive_word({40}); },
                testing::ThrowsMessage<TooLargeError>(
                    testing::EndsWith(fmt::format("reached generation {}", last_generation))));
    EXPECT_TRUE(check_derivation(device, grammar, last_generation));
  }
}

}  // namespace
}  // namespace frond

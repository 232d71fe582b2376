#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <optional>
#include <string>

#include "language/printer/canonical_form.hpp"
#include "language/printer/printer.hpp"
#include "tests/language/support.hpp"
#include "tests/support/random/test_rng.hpp"
#include "tests/support/test_grammars.hpp"

namespace frond::test {
namespace {

std::string convert_text(std::string_view text, const ReadOptions& options = {}) {
  return print_grammar(read_grammar(text, options));
}

// Expects `text` and its conversion to be equivalent when both are read with `overrides`.
void expect_override_survives_conversion(std::string_view text, const ConstantValues& overrides,
                                         ReadOptions options = {}) {
  const std::string converted = convert_text(text, options);
  options.constants = overrides;
  EXPECT_TRUE(are_equivalent(read_grammar(converted, {.constants = overrides}), read_grammar(text, options)))
      << converted;
}

TEST(ConstantPrinting, KeepsDefinesInWordsConditionsAndWeights) {
  constexpr std::string_view text =
      "define: r = 0.3 in 0..1\ndefine: s = r*2+1\ndefine: unused = 4\naxiom: A(s)\n"
      "A(x) : x > r/2 -> F(1-r) A(x*(s-r)) : r\nA(x) : x > r/2 -> F(r ? x : 2) : 1-r\n";
  EXPECT_EQ(convert_text(text), text);
  expect_override_survives_conversion(text, {{"r", 0}});
  expect_override_survives_conversion(text, {{"s", 7}});
}

TEST(ConstantPrinting, KeepsDefinesInEveryNumericSetting) {
  constexpr std::string_view text =
      "define: n = 1\ngenerations: n\nangle: 360/n\nseed: n-1\ninitial heading: n-1\ninitial step: n\n"
      "initial width: n\ninitial colour: -n\nstep factor: n/2\nwidth factor: n/4\n"
      "tropism: n -n (n > 1) n/8\nwidest: n*2%\nline width: n\norbit: n-1 1-n\nturtle: L turn-left n*30\n"
      "axiom: FLAB\n\ndecompose:\ndepth: n+1\nA -> F\n\ninterpret:\ndepth: n\nB -> F\n";
  EXPECT_EQ(convert_text(text), text);
  expect_override_survives_conversion(text, {{"n", 3}});
  expect_override_survives_conversion("define: n = 1\nwidth unit: n/2\naxiom: F", {{"n", 3}});
}

TEST(ConstantPrinting, PrintsAnOverriddenDefineAsItsValue) {
  EXPECT_EQ(convert_text("define: a = 1, b = a*2\naxiom: F(b)", {.constants = {{"b", 5}}}),
            "define: a = 1\ndefine: b = 5\naxiom: F(b)\n");
}

TEST(ConstantPrinting, RenamesParametersThatWouldShadowADefine) {
  EXPECT_EQ(convert_text("define: x = 2\naxiom: F(1)\nF(a) -> F(a*x)"),
            "define: x = 2\naxiom: F(1)\nF(x_) -> F(x_*x)\n");
}

TEST(ConstantPrinting, KeepsTheMeaningOfASoleWeight) {
  for (const char* option_line :
       {"", "readings: literal\n", "readings: literal lone-weights-are-chances\n"}) {
    for (const double weight : {0.1, 1.0}) {
      const std::string text = fmt::format("{}define: p = {}\naxiom: F\nF -> FF : p", option_line, weight);
      expect_override_survives_conversion(text, {{"p", 0.7}});
      expect_override_survives_conversion(text, {{"p", 1}});
    }
  }
}

TEST(ConstantPrinting, KeepsANonFiniteBranchThatIsNotSelected) {
  constexpr std::string_view text = "define: r = 0\naxiom: F(3)\nF(x) -> F(r > 0 ? x*(1/r) : x)\n";
  EXPECT_EQ(convert_text(text), text);
  EXPECT_EQ(derive_reference_text(read_grammar(text).grammar, 1), "F(3)");
  EXPECT_EQ(derive_reference_text(read_grammar(text, {.constants = {{"r", 2}}}).grammar, 1), "F(1.5)");
}

TEST(ConstantPrinting, KeepsCpfgMacrosOfTheModelAndItsViewFile) {
  const ReadOptions options{
      .file_name = "plant.l", .load_auxiliary_file = [](const std::string& name) {
        return name == "plant.v"
                   ? std::optional<std::string>(
                         "#define PARTS 8\n#define W 2\nangle factor: PARTS\ninitial line width: W")
                   : std::nullopt;
      }};
  constexpr std::string_view text =
      "#define STEPS 3\n#define R -0.25\n#define TWICE (R*2)\n#define UNUSED 1\nLsystem: 1\n"
      "derivation length: STEPS\nAxiom: A(TWICE)\nA(x) : x < STEPS --> F(1-R)+A(x/R)\nendlsystem";
  EXPECT_EQ(
      convert_text(text, options),
      "define: STEPS = 3\ndefine: R = -0.25\ndefine: UNUSED = 1\ndefine: PARTS = 8\ndefine: W = 2\n"
      "generations: STEPS\nangle: 360/PARTS\ninitial width: W\nwidth unit: 1\norbit: 0 0\naxiom: A(R*2)\n"
      "A(x) : x < STEPS -> F(1-R) + A(x/(R+!R))\n");
  for (const double value : {0.0, 0.7, -3.0})
    expect_override_survives_conversion(text, {{"R", value}, {"STEPS", 5}, {"PARTS", 7}, {"W", 1}}, options);
}

TEST(ConstantPrinting, OmitsCpfgMacrosThatItCannotReference) {
  EXPECT_EQ(
      convert_text("#define FLAG 1\n#define _N 2\nLsystem: 1\n#if FLAG\nAxiom: F(_N+1)\n#endif\nendlsystem"),
      "generations: 0\nangle: 45\norbit: 0 0\naxiom: F(2+1)\n");
  EXPECT_EQ(convert_text("#define generation 2\nLsystem: 1\nAxiom: F(Q+generation)\nendlsystem"),
            "generations: 0\nangle: 45\norbit: 0 0\naxiom: F(generation+2)\n");
}

TEST(ConstantPrinting, BoundsTheSizeOfAUniform) {
  EXPECT_EQ(
      derive_reference_text(
          read_grammar(convert_text("define: r = 1\naxiom: F(r" + repeat_string("+r", 99'999) + ")")).grammar,
          0),
      "F(100000)");
  // Lowering a cpfg division doubles its divisor.
  EXPECT_EQ(derive_reference_text(
                read_grammar(convert_text("#define R 1\nLsystem: 1\nAxiom: F(" + repeat_string("R/(", 45) +
                                          "R" + repeat_string(")", 46) + "\nendlsystem"))
                    .grammar,
                0),
            "F(1)");
}

std::string generate_expression_text(TestRng& rng, int depth) {
  constexpr std::array leaves{"r", "s", "r", "x", "generation", "random()", "2", "0.1", "1e-3", "pi"};
  constexpr std::array patterns{
      "{}+{}",   "{}-{}",  "{}*{}",         "{}/{}",           "({})%({})",    "({})^{}", "-{}",
      "!{}",     "({})",   "(({}) < ({}))", "(({}) != ({}))",  "{} && {}",     "{} | {}", "({} ? {} : {})",
      "sin({})", "ln({})", "min({},{})",    "clamp({},{},{})", "random({},{})"};
  if (depth == 0 || rng.is_one_in(5)) return rng.pick_element(leaves);
  std::array<std::string, 3> operands;
  for (std::string& operand : operands) operand = generate_expression_text(rng, depth - 1);
  return fmt::format(fmt::runtime(rng.pick_element(patterns)), operands[0], operands[1], operands[2]);
}

// Returns nullopt if a constant part is not finite.
std::optional<Grammar> read_if_finite(std::string_view text, double ratio) try {
  return read_grammar(text, {.constants = {{"r", ratio}}}).grammar;
} catch (const GrammarError& error) {
  EXPECT_THAT(error.what(), testing::HasSubstr("not finite"));
  return std::nullopt;
}

TEST(ConstantPrinting, RandomExpressionsRoundTripForEveryOverride) {
  int comparison_count = 0;
  for (std::uint32_t seed = 0; seed < 500; ++seed) {
    TestRng rng(seed);
    const std::string text = fmt::format("define: r = 0.3, s = 2-r/3\naxiom: F(1)\nF(x) -> F({})",
                                         generate_expression_text(rng, 4));
    SCOPED_TRACE(text);
    const std::optional<Grammar> grammar = read_if_finite(text, 0.3);
    if (!grammar) continue;
    const std::string converted = print_grammar({*grammar});
    EXPECT_EQ(convert_text(converted), converted);
    for (const double ratio : {0.3, 0.0, -2.0, 7.1}) {
      const std::optional<Grammar> expected = read_if_finite(text, ratio);
      const std::optional<Grammar> actual = read_if_finite(converted, ratio);
      ASSERT_EQ(actual.has_value(), expected.has_value()) << converted;
      if (!expected) continue;
      EXPECT_TRUE(are_equivalent(*actual, *expected)) << converted << "r = " << ratio;
      ++comparison_count;
    }
  }
  EXPECT_GT(comparison_count, 1000);
}

}  // namespace
}  // namespace frond::test

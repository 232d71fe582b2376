#include "language/analysis/exact_size.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/language/support.hpp"
#include "tests/support/test_grammars.hpp"

namespace frond::test {
namespace {

TEST(ExactSize, PythagorasMatchesClosedFormBeyond64Bits) {
  const Grammar grammar = parse_test_grammar(pythagoras_text);
  EXPECT_EQ(format_exact_size(grammar, 28).symbols, "4563402750");
  EXPECT_EQ(format_exact_size(grammar, 60).symbols, "38046409652025950206");
  EXPECT_EQ(format_exact_size(grammar, 100).symbols, "67185481812096158279325269884926");
  EXPECT_EQ(format_exact_size(grammar, 100).segments, "64650180611639699476331863474176");
}

TEST(ExactSize, ReturnsAllDigitsAtMaxGenerations) {
  const FormattedSize size =
      format_exact_size(parse_test_grammar("axiom: F+\nF -> FFFFFFFFFF"), max_generations);
  EXPECT_TRUE(size.segments == "1" + std::string(max_generations, '0'));
  EXPECT_TRUE(size.symbols == "1" + std::string(max_generations - 1, '0') + "1");
}

TEST(ExactSize, ApproximatesWhenExactDigitsAreTooExpensive) {
  constexpr int symbol_count = 26;
  std::string text = "axiom: aF\ndraw: F\nmove: G\n";
  for (int index = 0; index < symbol_count; ++index) {
    text += fmt::format("{:c} -> {:c}{:c}{:c}\n", 'a' + index, 'a' + index, 'a' + (index + 1) % symbol_count,
                        'a' + (index + 5) % symbol_count);
  }
  const FormattedSize size = format_exact_size(parse_test_grammar(text), max_generations);
  EXPECT_EQ(size.symbols, "about 1.8e477121");  // 3^1000000
  EXPECT_EQ(size.segments, "1");
}

TEST(ExactSize, ShortFormRoundsToTwoSignificantDigits) {
  EXPECT_EQ(format_short_size(parse_test_grammar(pythagoras_text), 26).symbols, "1,073,741,822");
  EXPECT_EQ(format_short_size(parse_test_grammar(pythagoras_text), 60).symbols, "3.8e19");
  EXPECT_EQ(format_short_size(parse_test_grammar("axiom: F\nF -> FF"), 93).segments, "9.9e27");
  EXPECT_EQ(format_short_size(parse_test_grammar("axiom: F\nF -> FF"), 196).segments, "1.0e59");
  EXPECT_EQ(format_short_size(parse_test_grammar("axiom: F\nF -> FFFFFFFFFF"), 5000).segments, "1.0e5000");
  EXPECT_EQ(format_short_size(parse_test_grammar("axiom: F\nF ->"), 5).segments, "0");
}

}  // namespace
}  // namespace frond::test

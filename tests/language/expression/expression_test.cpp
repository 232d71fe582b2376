#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <utility>
#include <vector>

#include "language/lsys/syntax/expression_parser.hpp"
#include "language/source/text_decoding.hpp"
#include "tests/language/support.hpp"
#include "tests/reference/expression_evaluator.hpp"
#include "tests/support/test_grammars.hpp"

namespace frond::test {
namespace {

// In the returned grammar text, `expression` starts at line 2, column 13.
std::string wrap_in_production(std::string_view expression) {
  return fmt::format("axiom: A(1,2)\nA(x,y) -> F({})", expression);
}

Expression compile_test_expression(std::string_view expression) {
  return read_grammar(wrap_in_production(expression)).grammar.productions.at(0).arguments.at(0);
}

void expect_postfix(std::initializer_list<std::pair<std::string_view, std::string_view>> cases) {
  for (const auto& [text, expected_postfix] : cases)
    EXPECT_EQ(to_test_string(compile_test_expression(text)), expected_postfix) << text;
}

// `random_values[i]` replaces the random value with index i + 1.
float evaluate_test_expression(std::string_view expression, float x, float y,
                               const std::vector<float>& random_values = {}) {
  Expression code = compile_test_expression(expression);
  for (Instruction& instruction : code) {
    if (instruction.operation == op_random)
      instruction = {op_number, 0, random_values.at(instruction.index - 1)};
  }
  return reference::evaluate_expression(code, {.variables = {x, y}}, {});
}

TEST(Expressions, FollowOperatorPrecedence) {
  expect_postfix({{"x+y*2", "$0 $1 2 * +"},
                  {"x-y-1", "$0 $1 - 1 -"},
                  {"x/y%2", "$0 $1 / 2 %"},
                  {"-x^2", "$0 2 ^ neg"},
                  {"x^y^2", "$0 $1 2 ^ ^"},
                  {"x^-y*2", "$0 $1 neg ^ 2 *"},
                  {"!x | y & x<1", "$0 ! $1 $0 1 < && ||"},
                  {"x<1 == y>1", "$0 1 < $1 1 > =="},
                  {"x ? 1 : y ? 2 : 3", "$0 1 $1 2 3 ?: ?:"}});
}

TEST(Expressions, SyntaxTreeHasSourceSpansInPostOrder) {
  constexpr std::u32string_view text = U"(1+2)*-sin(3)";
  std::vector<std::string> spans;
  for (const SyntaxNode& node : lsys::parse_expression({text, {1, 1}}, {}))
    spans.push_back(to_utf8(text.substr(node.begin, node.end - node.begin)));
  EXPECT_EQ(spans, (std::vector<std::string>{"1", "2", "1+2", "3", "sin(3)", "-sin(3)", "(1+2)*-sin(3)"}));
}

TEST(Expressions, AcceptAlternativeNotations) {
  expect_postfix({{"x=1", "$0 1 =="},
                  {"x<>1", "$0 1 !="},
                  {"x≠1", "$0 1 !="},
                  {"x ≤ .5", "$0 0.5 <="},
                  {"x≥1e-3", "$0 0.001 >="},
                  {"x∗2−1", "$0 2 * 1 -"},
                  {"x∧2", "$0 2 ^"},
                  {"x&&y||1", "$0 $1 && 1 ||"},
                  {"+45°", "45"},
                  {"generation", "generation"}});
}

TEST(Expressions, FoldConstantsInDoublePrecision) {
  expect_postfix({{"2^3^2", "512"},
                  {"-2^2", "-4"},
                  {"-7%4", "-3"},
                  {"(1e9+1)-1e9", "1"},
                  {"1e60/1e59", "10"},
                  {"x*(2+3)", "$0 5 *"},
                  {"0 ? x/(1/0) : y", "$1"},
                  {"(1<2)+(2<=2)+(1>2)+(1>=2)+(1==1)+(1!=1)", "3"},
                  {"(1&&0)+(1||0)+!0", "2"},
                  {"pi", "3.1415927"}});
}

TEST(Expressions, EvaluateBuiltInFunctions) {
  expect_postfix({{"sin(30)", "0.5"},
                  {"cos(90)", "0"},
                  {"cos(1e20)", "0.17364818"},  // 1e20 mod 360 = 280
                  {"tan(45)", "1"},
                  {"asin(1)+acos(0)+atan(1)", "225"},
                  {"atan2(1,-1)", "135"},
                  {"fabs(-2)*sign(-3)", "-2"},
                  {"floor(-1.5)", "-2"},
                  {"ceil(-1.5)", "-1"},
                  {"round(-2.5)", "-3"},
                  {"trunc(-2.7)", "-2"},
                  {"ln(exp(2))*sqrt(9)", "6"},
                  {"floor(log10(1000))+log2(8)", "6"},
                  {"pow(2,3)+fmod(7,4)", "11"},
                  {"min(1,2)+max(3,4)", "5"},
                  {"clamp(x,0,1)", "$0 0 max 1 min"}});
  EXPECT_FLOAT_EQ(evaluate_test_expression("log10(x)+log2(y)", 100, 8), 5);
}

TEST(Expressions, EachRandomCallHasItsOwnIndex) {
  EXPECT_EQ(describe_productions("axiom: A(random())\nA(x) : ran(2) < 1 -> A(random()+random())"),
            "A(_):2 ?2 * 1 < -> A(?3 ?4 +)");
  EXPECT_FLOAT_EQ(evaluate_test_expression("random(x,y)", 2, 6, {0.25F}), 3);
  EXPECT_FLOAT_EQ(evaluate_test_expression("nran(10,3)", 0, 0, {1 - std::exp(-2.F), 0.5F}), 4);
  EXPECT_FLOAT_EQ(evaluate_test_expression("nran(10,3)", 0, 0, {0.F, 0.F}), 10);
}

TEST(Expressions, RejectInvalidInput) {
  expect_parse_errors(
      {{wrap_in_production("x+z"), 2, 15, "unknown parameter 'z'; the rule for 'A(x,y)' declares 'x', 'y'"},
       {"axiom: A\nA -> B(A)A", 2, 8, "constants: ( )"},
       {wrap_in_production("sine(x)"), 2, 13, "unknown function 'sine'"},
       {wrap_in_production("min(x)"), 2, 13, "takes 2 arguments, not 1"},
       {wrap_in_production("2x"), 2, 14, "expected an operator"},
       {wrap_in_production("x+"), 2, 15, "expected a number or a name"},
       {wrap_in_production("50%"), 2, 13, "0.5 for 50%"},
       {wrap_in_production("x?1"), 2, 16, "the ':'"},
       {wrap_in_production("0<x<1"), 2, 16, "do not chain"},
       {wrap_in_production("1/0"), 2, 13, "'1/0' is not finite, in the rule for 'A(x,y)'"},
       {wrap_in_production("x+sqrt(-1)"), 2, 13, "not finite"},
       {wrap_in_production("1e39"), 2, 13, "not finite"},
       {wrap_in_production("1.2.3"), 2, 13, "not a finite number"}});
}

TEST(Expressions, EnforceDepthAndLengthLimits) {
  EXPECT_EQ(compile_test_expression(repeat_string("x^", max_expression_depth - 1) + "x").size(),
            2 * max_expression_depth - 1);
  expect_parse_errors(
      {{wrap_in_production(repeat_string("x^", max_expression_depth) + "x"), 2, 13, "16 values"},
       {wrap_in_production(repeat_string("(", 100'000) + "1" + repeat_string(")", 100'000)), 2, 113,
        "too deeply"},
       {wrap_in_production(repeat_string("-", 100'000) + "1"), 2, 112, "too deeply"},
       {wrap_in_production(repeat_string("x+", 500) + "x"), 2, 13, "too long"},
       {wrap_in_production(repeat_string("random(", 50) + "x" + repeat_string(",1)", 50)), 2, 13,
        "too long"}});
}

}  // namespace
}  // namespace frond::test

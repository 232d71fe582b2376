#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "kernels/derive/derivation.hpp"
#include "tests/reference/rewriter.hpp"
#include "tests/support/random/test_rng.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/word_assertions.hpp"

namespace frond {
namespace {

using Operands = std::array<float, 3>;

// Generation 1 has one module for each element of `inputs`, whose first parameter is the value of
// `expression`.
Grammar make_expression_grammar(const Expression& expression, const std::vector<Operands>& inputs) {
  Grammar grammar;
  grammar.alphabet = {{.name = "P", .parameter_count = 3}, {.name = "R", .parameter_count = 1}};
  grammar.axiom.assign(inputs.size(), 0);
  for (const Operands& operands : inputs) {
    for (const float operand : operands) grammar.axiom_arguments.push_back({{op_number, 0, operand}});
  }
  grammar.productions = {{0, {1}, {}, {expression}}};
  return grammar;
}

Expression make_operation_expression(Operation operation) {
  Expression expression{{op_variable, 0}};
  if (operation >= first_binary_op) expression.push_back({op_variable, 1});
  if (operation == op_select) expression.push_back({op_variable, 2});
  expression.push_back({operation});
  return expression;
}

class ExpressionTest : public LaunchConfigTest {
 protected:
  static reference::Word derive_results(const Grammar& grammar) {
    return read_word(get_device(), grammar, Derivation(get_device(), grammar).derive_word({1}));
  }
};

INSTANTIATE_TEST_SUITE_P(LaunchConfigs, ExpressionTest,
                         testing::Values(LaunchConfigVariant{}, LaunchConfigVariant{64, 8, 512},
                                         host_variant),
                         testing::PrintToStringParamName());

struct Example {
  Operation operation;
  Operands operands;
  float result;
};

TEST_P(ExpressionTest, ReturnsKnownValues) {
  const std::vector<Example> examples{{op_negate, {2}, -2},
                                      {op_not, {0}, 1},
                                      {op_not, {-0.5}, 0},
                                      {op_abs, {-3}, 3},
                                      {op_sign, {-3}, -1},
                                      {op_sign, {0}, 0},
                                      {op_floor, {-1.5}, -2},
                                      {op_ceil, {-1.5}, -1},
                                      {op_round, {2.5}, 3},
                                      {op_round, {-0.5}, -1},
                                      {op_round, {0.49999997F}, 0},
                                      {op_trunc, {-1.5}, -1},
                                      {op_trunc, {1e9}, 1e9},
                                      {op_sqrt, {9}, 3},
                                      {op_exp, {1}, std::numbers::e_v<float>},
                                      {op_log, {10}, std::numbers::ln10_v<float>},
                                      {op_sin, {30}, 0.5},
                                      {op_cos, {60}, 0.5},
                                      {op_tan, {-45}, -1},
                                      {op_asin, {0.5}, 30},
                                      {op_acos, {-0.5}, 120},
                                      {op_atan, {1}, 45},
                                      {op_add, {2, 3}, 5},
                                      {op_subtract, {2, 3}, -1},
                                      {op_multiply, {2, 3}, 6},
                                      {op_divide, {3, 2}, 1.5},
                                      {op_remainder, {-7.5, 2}, -1.5},
                                      {op_remainder, {7, -2}, 1},
                                      {op_power, {2, 10}, 1024},
                                      {op_power, {-2, 3}, -8},
                                      {op_power, {0, 0}, 1},
                                      {op_atan2, {1, -1}, 135},
                                      {op_min, {2, 3}, 2},
                                      {op_max, {2, 3}, 3},
                                      {op_less, {2, 2}, 0},
                                      {op_less, {2, 3}, 1},
                                      {op_less_equal, {2, 2}, 1},
                                      {op_less_equal, {3, 2}, 0},
                                      {op_greater, {2, 2}, 0},
                                      {op_greater, {3, 2}, 1},
                                      {op_greater_equal, {2, 2}, 1},
                                      {op_greater_equal, {2, 3}, 0},
                                      {op_equal, {2, 2}, 1},
                                      {op_not_equal, {2, 2}, 0},
                                      {op_and, {2, -3}, 1},
                                      {op_and, {2, 0}, 0},
                                      {op_or, {0, 0.5}, 1},
                                      {op_or, {0, 0}, 0},
                                      {op_select, {-1, 4, 5}, 4},
                                      {op_select, {0, 4, 5}, 5}};
  for (const auto& [operation, operands, result] : examples) {
    const Grammar grammar = make_expression_grammar(make_operation_expression(operation), {operands});
    EXPECT_FLOAT_EQ(derive_results(grammar).parameters.at(0), result) << "operation " << operation;
    EXPECT_FLOAT_EQ(reference::derive_word(grammar, 1).parameters.at(0), result) << "operation " << operation;
  }
}

std::vector<Operands> generate_inputs(float min_value, float max_value) {
  TestRng rng(1);
  std::vector<Operands> inputs(2000);
  for (Operands& operands : inputs) {
    for (float& operand : operands) {
      operand = rng.next_float(min_value, max_value);
      // Multiples of 0.5 produce rounding ties and equal operands.
      if (rng.is_one_in(3)) operand = std::floor(2 * operand) / 2 + 0.5F;
    }
  }
  return inputs;
}

TEST_P(ExpressionTest, ExactOperationsMatchReferenceBitwise) {
  for (const Operation operation :
       {op_negate,        op_not,      op_abs,       op_sign, op_floor, op_ceil,  op_round,      op_trunc,
        op_add,           op_subtract, op_multiply,  op_min,  op_max,   op_less,  op_less_equal, op_greater,
        op_greater_equal, op_equal,    op_not_equal, op_and,  op_or,    op_select}) {
    EXPECT_TRUE(check_derivation(
        get_device(), make_expression_grammar(make_operation_expression(operation), generate_inputs(-3, 3)),
        1))
        << operation;
  }
  for (const Operation operation : {op_sqrt, op_divide, op_remainder}) {
    EXPECT_TRUE(check_derivation(
        get_device(),
        make_expression_grammar(make_operation_expression(operation), generate_inputs(0.001F, 1000)), 1))
        << operation;
  }
}

TEST_P(ExpressionTest, EmulatedDivisionAndSqrtRoundCorrectly) {
  LaunchConfig launch_config = get_device().get_launch_config();
  launch_config.emulates_rounding = true;
  DeviceContext device(get_device().get_info(), launch_config);
  // Alternates arbitrary finite floats, including subnormals, with small integers, whose quotients and square
  // roots are often exact.
  TestRng rng(2);
  std::vector<Operands> inputs;
  const auto make_float = [&] {
    return std::bit_cast<float>(static_cast<std::uint32_t>(rng.next_below(0x7f800000)));
  };
  const auto make_integer = [&] { return static_cast<float>(rng.next_below(200)); };
  while (inputs.size() < 40'000) {
    const float sign = rng.is_one_in(2) ? 1.0F : -1.0F;
    const Operands operands = inputs.size() % 2 == 0 ? Operands{make_float(), sign * make_float()}
                                                     : Operands{make_integer(), sign * make_integer()};
    if (std::isfinite(operands[0] / operands[1])) inputs.push_back(operands);
  }
  for (const Operation operation : {op_divide, op_sqrt})
    EXPECT_TRUE(
        check_derivation(device, make_expression_grammar(make_operation_expression(operation), inputs), 1))
        << operation;
  EXPECT_TRUE(check_derived_word(
      device, "axiom: A(0,1e-30)\nA(x,y) -> B(1/x > 1e38, -1/x < -1e38, 1e30/y > 1e38, x/x == x/x, 1/(1/x))",
      1, "B(1,1,1,0,0)"));
}

TEST_P(ExpressionTest, LogarithmOfIntegerPowerIsExact) {
  for (const auto& [operation, base, max_exponent] : {std::tuple{op_log2, 2.0, 64}, {op_log10, 10.0, 10}}) {
    std::vector<Operands> inputs;
    for (int exponent = -max_exponent; exponent <= max_exponent; ++exponent)
      inputs.push_back({static_cast<float>(std::pow(base, exponent))});
    const std::vector<float> results =
        derive_results(make_expression_grammar(make_operation_expression(operation), inputs)).parameters;
    for (std::size_t index = 0; index < inputs.size(); ++index)
      EXPECT_EQ(results.at(3 * index), static_cast<int>(index) - max_exponent) << "base " << base;
  }
}

TEST_P(ExpressionTest, MultiplyAddIsNotFused) {
  const Expression product_and_sum{
      {op_variable, 0}, {op_variable, 1}, {op_multiply}, {op_variable, 2}, {op_add}};
  EXPECT_TRUE(
      check_derivation(get_device(), make_expression_grammar(product_and_sum, generate_inputs(-3, 3)), 1));
}

struct Domain {
  Operation operation;
  float min_value;
  float max_value;
};

TEST_P(ExpressionTest, TranscendentalFunctionsAreWithin16Ulps) {
  const std::vector<Domain> domains{{op_exp, -20, 20},        {op_log, 0.001F, 1000}, {op_log2, 0.001F, 1000},
                                    {op_log10, 0.001F, 1000}, {op_sin, -720, 720},    {op_sin, 1e5, 1e6},
                                    {op_cos, -720, 720},      {op_cos, 1e5, 1e6},     {op_tan, -75, 75},
                                    {op_asin, -1, 0.99F},     {op_acos, -1, 0.99F},   {op_atan, -50, 50},
                                    {op_power, 0.1F, 9},      {op_atan2, -5, 5}};
  for (const auto& [operation, min_value, max_value] : domains) {
    const Grammar grammar =
        make_expression_grammar(make_operation_expression(operation), generate_inputs(min_value, max_value));
    const std::vector<float> actual = derive_results(grammar).parameters;
    const std::vector<float> expected = reference::derive_word(grammar, 1).parameters;
    ASSERT_EQ(actual.size(), expected.size());
    for (std::size_t index = 0; index < expected.size(); ++index) {
      // OpenCL allows an error of 16 ulps for pow. Near a zero of the function, the operand's error
      // dominates.
      const float max_error =
          16 * std::numeric_limits<float>::epsilon() * std::max(1.0F, std::abs(expected[index]));
      ASSERT_NEAR(actual[index], expected[index], max_error)
          << "operation " << operation << ", input " << index / 3;
    }
  }
}

TEST_P(ExpressionTest, SupportsMaxStackDepth) {
  Expression expression;
  for (std::uint32_t depth = 0; depth < max_expression_depth; ++depth)
    expression.push_back({op_variable, depth % 3});
  expression.insert(expression.end(), max_expression_depth - 1, {op_subtract});
  EXPECT_TRUE(check_derivation(get_device(), make_expression_grammar(expression, generate_inputs(-3, 3)), 1));
}

TEST_P(ExpressionTest, AllowsNonFiniteIntermediateValues) {
  const Expression guarded_division{{op_variable, 1}, {op_variable, 0}, {op_variable, 1},
                                    {op_divide},      {op_variable, 2}, {op_select}};
  EXPECT_EQ(derive_results(make_expression_grammar(guarded_division, {{1, 0, 7}})).parameters.at(0), 7);
}

TEST_P(ExpressionTest, ReadsGenerationInEveryPhase) {
  Grammar grammar;
  grammar.alphabet = {{.name = "P", .parameter_count = 4}};
  const auto make_generation_recorder = [](std::uint32_t parameter_index) {
    std::vector<Expression> arguments{
        {{op_variable, 0}}, {{op_variable, 1}}, {{op_variable, 2}}, {{op_variable, 3}}};
    arguments.at(parameter_index) = {{op_generation}};
    return std::vector<Production>{{0, {0}, {}, arguments}};
  };
  grammar.axiom = {0};
  grammar.axiom_arguments.assign(4, {{op_generation}});
  grammar.productions = make_generation_recorder(1);
  grammar.decomposition = make_generation_recorder(2);
  grammar.interpretation = make_generation_recorder(3);
  const Word word = Derivation(get_device(), grammar).derive_word({.generation = 5, .is_interpreted = true});
  EXPECT_EQ(read_word(get_device(), grammar, word).parameters, (std::vector<float>{0, 5, 5, 5}));
}

}  // namespace
}  // namespace frond

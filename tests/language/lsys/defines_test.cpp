#include <gtest/gtest.h>

#include <limits>

#include "tests/language/support.hpp"

namespace frond::test {
namespace {

constexpr std::string_view dependent_defines_text =
    "define: a = 2 in 1..3\n#define b a*2 /* twice */\nangle: 360/b\nn = b+1\naxiom: F(b)";

TEST(Defines, AreUsableInOtherDefinesKeysAndWords) {
  const Grammar grammar = read_grammar(dependent_defines_text).grammar;
  ASSERT_EQ(grammar.constants.size(), 2);
  EXPECT_EQ(grammar.constants[0].range, (std::pair{1.0, 3.0}));
  EXPECT_EQ(grammar.constants[1].name, "b");
  EXPECT_FALSE(grammar.constants[1].range);
  EXPECT_EQ(grammar.angle_degrees, 90);
  EXPECT_EQ(grammar.generations, 5);
  EXPECT_EQ(to_test_string(grammar.axiom_arguments.at(0)), "4");
}

TEST(Defines, OverridePropagatesToDependentValues) {
  const Grammar grammar = read_grammar(dependent_defines_text, {.constants = {{"a", 5}}}).grammar;
  EXPECT_EQ(grammar.constants[0].value, 5);
  EXPECT_EQ(grammar.angle_degrees, 36);
  EXPECT_EQ(to_test_string(grammar.axiom_arguments.at(0)), "10");
  EXPECT_THROW(read_grammar(dependent_defines_text, {.constants = {{"c", 1}}}), GrammarError);
  EXPECT_THROW(
      read_grammar(dependent_defines_text, {.constants = {{"b", std::numeric_limits<double>::infinity()}}}),
      GrammarError);
}

TEST(Defines, EachMaximalConstantSubexpressionIsOneUniform) {
  const Grammar grammar = read_grammar("define: r = 0.1\naxiom: F(1)\nF(x) -> F((1-r)*3*x + 2*4)").grammar;
  ASSERT_EQ(grammar.uniforms.size(), 1);
  EXPECT_EQ(grammar.uniforms[0].value, (1 - 0.1) * 3);
  EXPECT_EQ(grammar.uniforms[0].tree.size(), 5);
  EXPECT_EQ(
      grammar.productions.at(0).arguments.at(0),
      (Expression{{op_uniform, 0, 2.7F}, {op_variable, 0}, {op_multiply}, {op_number, 0, 8}, {op_add}}));
}

TEST(Defines, MayShareALineAndFollowTheirUse) {
  EXPECT_EQ(describe_productions("axiom: A\nA -> F(a,n,α)\ndefine: a = max(1,2), n = 3; α = 4 # all three"),
            "A -> F(2,3,4)");
}

TEST(Defines, ShadowBuiltInNamesAndAreShadowedByParameters) {
  EXPECT_EQ(describe_productions("define: pi = 3, x = 4\naxiom: A(x)\nA(x) -> A(x*pi)"), "A(_) -> A($0 3 *)");
}

TEST(Defines, RejectInvalidDefinitions) {
  expect_parse_errors({{"define: a = b\ndefine: b = 1\naxiom: F", 1, 13, "unknown name 'b'"},
                       {"define: a = 1\ndefine: a = 2\naxiom: F", 2, 9, "already defined"},
                       {"define: a = ran(1)\naxiom: F", 1, 13, "must be constant"},
                       {"define: a = 1/0\naxiom: F", 1, 13, "not finite"},
                       {"define: a = 0,5\naxiom: F", 1, 15, "a name and a value"},
                       {"define: a\naxiom: F", 1, 9, "a name and a value"},
                       {"define: a = 5 in 0..1\naxiom: F", 1, 13, "outside its range"},
                       {"define: a = 1 in 2..0\naxiom: F", 1, 18, "minimum must be less"},
                       {"define: a = 1 in 0...5\naxiom: F", 1, 18, "a range such as"},
                       {"r = 0.7\naxiom: F(r)", 1, 1, "'define:'"},
                       {"ratio = 0.7\naxiom: F(ratio)", 1, 1, "'define:'"}});
}

}  // namespace
}  // namespace frond::test

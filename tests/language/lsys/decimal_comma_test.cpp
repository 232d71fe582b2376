#include <gtest/gtest.h>

#include "tests/language/support.hpp"

namespace frond::test {
namespace {

TEST(DecimalComma, IsReportedWhenTheTurtleIgnoresTheFraction) {
  expect_notes({{"axiom: F(0,5)", "the comma in '0,5' on line 1 separates parameters"},
                {"axiom: F+(22,5)F", "'+' uses only its first"},
                {"axiom: A(1)\nA(x) -> F(x*0,75)A(x)", "'0,75'"}});
}

TEST(DecimalComma, IsNotReportedForParameterSeparators) {
  expect_no_notes({"axiom: F(1,0)\nF(x,t) -> F(x,2)", "axiom: F(1, 5)", "axiom: F(1.5,2)F(1,0.5)",
                   "axiom: F(min(1,5))", "axiom: F'(10,20,30)A(1,5)", "define: r1 = 2\naxiom: F(r1,5)"});
  EXPECT_EQ(summarise_grammar("axiom: 0\n0->1,1->10"), "0; 0>1 1>10");
}

TEST(DecimalComma, IsMentionedInErrorMessages) {
  expect_parse_errors({{"axiom: A(1,5)\nA(x) -> F", 2, 1, "the comma in '1,5'"},
                       {"axiom: A(1)\nA(x) -> A(x*0,7)", 2, 9, "the comma in '0,7'"},
                       {"axiom: F\nF -> FF : 0,5", 2, 12, "not a comma"},
                       {"axiom: F\nF 0,5 -> FF", 2, 4, "not a comma"},
                       {"axiom: A(1)\nA(x) : x > 0,5 -> F", 2, 13, "not a comma"},
                       {"define: r = 0,5\naxiom: F", 1, 15, "not a comma"}});
}

TEST(DecimalComma, IsReportedInANumberList) {
  expect_notes({{"tropism: 0 -1 0,25\naxiom: F", "the comma in '0,25' on line 1 separates two numbers"}});
  expect_parse_errors({{"tropism: 0 -1 0 0,25\naxiom: F", 1, 10, "not a comma"}});
  expect_no_notes(
      {"tropism: 0,-1,0,0.25\naxiom: F", "tropism: 0,1,0 0.25\naxiom: F", "tropism: 0, -1, 0, 1\naxiom: F"});
}

}  // namespace
}  // namespace frond::test

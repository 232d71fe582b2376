#include <gtest/gtest.h>

#include "tests/language/support.hpp"

namespace frond::test {
namespace {

TEST(Reachability, ReportsAProductionForAnUnreachableSymbol) {
  expect_notes({{"axiom: X\nx -> F[+x]", "never leads to 'x'; the 'X' on line 1 differs in case"},
                {"axiom: F\nF -> F+F\nY -> YF", "the rule for 'Y' on line 3 never applies"},
                {"α = 60\naxiom = F\nF = F+F", "the rule for 'α' on line 1 never applies"},
                {"axiom: F+A\nB < A -> F", "never leads to 'B'"},
                {"axiom: FX-\n-X -> F-X", "no rule matches the axiom"},
                {"axiom: A\nB -> FF\ninterpret:\nA -> F+B", "belongs under 'interpret:'"}});
}

TEST(Reachability, ReportsInsufficientInterpretationDepth) {
  expect_notes({{"axiom: A\ninterpret:\nA -> P\nP -> {f+f+f}", "set 'depth:' above 1"},
                {"axiom: A\ninterpret:\ndepth: 2\nA -> B\nB -> C\nC -> F", "set 'depth:' above 2"},
                {"axiom: A+P\ninterpret:\nA -> P\nP -> F", "the 'P' that line 3 produces is not rewritten"},
                {"axiom: A(3)\ninterpret:\nA(n) : n > 0 -> F+A(n-1)", "unless 'depth:' is set"}});
}

TEST(Reachability, AcceptsReachableProductions) {
  expect_no_notes({"axiom: A\nA -> F+B\nC -> F\ndecompose:\nB -> C", "axiom: F+A\nA > ] -> F",
                   "axiom: A\ninterpret:\ndepth: 2\nA -> P\nP -> F",
                   "axiom: F+A-\ninterpret:\n+ -> -\n- -> +\nA -> FA",
                   "axiom: A+P\ninterpret:\ndepth: 1\nA -> P\nP -> F"});
}

TEST(Shadowing, ReportsShadowedOrAlwaysFalseConditions) {
  expect_notes({{"axiom: F(1)\nF(x) : x > 0 -> f\nF(y) : y > 5 -> G", "the rule on line 2 matches first"},
                {"axiom: F(1)\nF(x) : x <= 2 -> f\nF(x) : x == 2 -> G", "the rule on line 2 matches first"},
                {"axiom: F(1)\nF(x) : x*x > 2 -> f\nF(x) : x*x > 2 -> G", "the rule on line 2 matches first"},
                {"axiom: F\nF : 1 > 2 -> FF", "always false"}});
}

TEST(Shadowing, AcceptsSatisfiableConditions) {
  expect_no_notes({"axiom: F(1)\nF(x) : x > 5 -> f\nF(x) : x > 0 -> G",
                   "axiom: F(1)\nF(x) : x < 2 -> f\nF(x) : x <= 2 -> G",
                   "axiom: F(1)\nF(x) : x > 0 -> f : 1\nF(x) : x > 0 -> G : 1",
                   "axiom: F\nF : random() < 0.5 -> f\nF : random() < 0.5 -> G",
                   "define: flag = 0\naxiom: F\nF : flag -> FF"});
}

TEST(Shadowing, ReportsAnEmptyInterval) {
  expect_notes({{"axiom: F(1)\nF(x) : x > 5 && x < 3 -> f", "always false"},
                {"axiom: F(1,2)\nF(x,y) : x == 1 && y > 0 && x == 2 -> f", "always false"}});
  expect_no_notes({"axiom: F(1)\nF(x) : x >= 3 && x <= 3 -> f", "axiom: F(1)\nF(x) : x > 5 || x < 3 -> f",
                   "axiom: F(1,2)\nF(x,y) : x > 5 && y < 3 -> f",
                   "axiom: F(1)\nF(x) : !(x > 5 && x < 3) -> f"});
}

TEST(Adjacency, ReportsAContextThatIsNeverAdjacent) {
  expect_notes({{"axiom: S+F\nS < F -> S", "'S' is never its left neighbour"},
                {"axiom: A\nA -> F[+B]A\nB > A -> FF", "'A' is never its right neighbour"},
                {"axiom: F[+S]A\nS < A -> F", "'S' is never its left neighbour"}});
}

TEST(Adjacency, AcceptsContextsThatCanMatch) {
  expect_no_notes({"ignore: +\naxiom: S+F\nS < F -> S", "axiom: S[+F][A]\nS < A -> F",
                   "axiom: A[+F]S\nA > S -> F", "axiom: SXF\nX -> [+F]\nS < F -> S",
                   "axiom: XY\nX -> +Z\nZ -> FS\nY -> A+\nS < A -> F", "axiom: A[+F]\nA > [+F] -> F",
                   "axiom: SX+F\nX+ ->\nS < F -> S", "ignore: X\naxiom: FXA\nX -> S\nS < A -> F",
                   "axiom: SXF\nS < F -> S\ndecompose:\nX ->"});
}

}  // namespace
}  // namespace frond::test

#include <gtest/gtest.h>

#include "tests/language/support.hpp"

namespace frond::test {
namespace {

TEST(InertSymbols, ReportsProse) {
  EXPECT_EQ(summarise_grammar("axiom: F\nF -> F+F or F-F"), "F; F>F+ForF-F");
  expect_notes({{"axiom: F\nF -> F+F or F-F", "'or' on line 2 is read as 2 symbols; for a choice"},
                {"axiom: A\nA -> AB OR BA", "'OR'"},
                {"Axiom is F", "'is'"},
                {"axiom: X\nX -> F[+Leaf]X", "'Leaf'"},
                {"axiom: X\nX -> F[+Bud]X", "'Bud'"},
                {"axiom = X\nX = F+X\nF = forward", "'forward'"},
                {"axiom: F+X\nX -> NULL", "'NULL'"},
                {"axiom: F\nF -> F+F или F-F", "'или'"}});
}

TEST(InertSymbols, ReportsNumbers) {
  expect_notes({{"axiom: F\nF -> F+30F", "'+(30)'"},
                {"axiom: F & 45 F", "'&(45)'"},
                {"axiom: F10+F5", "'F(10)'"},
                {"axiom: 3F+F", "not a repeat count"},
                {"axiom: F\nF -> F[+F] 50", "or a weight"}});
}

TEST(InertSymbols, ReportsPunctuationAndCaseMismatches) {
  expect_notes({{"axiom: F\nF -> F+F.", "not as a full stop"},
                {"axiom: «F»", "'«'"},
                {"axiom: F+F\\", "not as a line break"},
                {"axiom: F\nF -> F+F # p1", "not as the start of a comment"},
                {"axiom: X\nX -> F[+x][-X]", "the 'x' on line 2 does nothing"}});
}

TEST(InertSymbols, AcceptsOrdinaryMarkerSymbols) {
  expect_no_notes({"axiom: F[+abc]xyz", "axiom: F1F0+F", "axiom: F+1\n1 -> 0[+1]", "axiom: F A2 + X3",
                   "axiom: F or F\no -> r\nr -> o", "constants: e u v\naxiom: F+uve",
                   "modules: Leaf\naxiom: F+Leaf", "axiom: {.F.+F.}", "axiom: F+F ABCD WXYZ",
                   "axiom: F // A # F", "draw: h\naxiom: hello", "readings: literal\naxiom: F+30F or F."});
}

TEST(InertSymbols, ReportsAHomoglyphOfAnotherSymbol) {
  expect_notes(
      {{"axiom: X\nX -> F[+\u0425][-X]", "on line 2 is U+0425, a different symbol from the Latin 'X'"},
       {"axiom: FA\n\u0391 -> F+A", "U+0391"}});
  expect_no_notes({"axiom: \u0425\n\u0425 -> F+\u0425"});
}

TEST(TrailingNumber, IsReportedAfterAWordWithoutSpaces) {
  expect_notes({{"axiom: F\nF -> F+F--F+F (1.2)", "'(1.2)' on line 2 is read as a parameter"},
                {"axiom: X\nX -> F[+X]F (50)", "not as a label or a weight"}});
  expect_no_notes({"axiom: X\nX -> F[+X]F(50)", "axiom: X\nX -> F (50)", "axiom: X\nX -> X + F (50)",
                   "axiom: X\nX -> F+A (2)\nA(x) -> F(x)"});
}

}  // namespace
}  // namespace frond::test

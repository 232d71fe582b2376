#include <gtest/gtest.h>

#include "tests/language/support.hpp"

namespace frond::test {
namespace {

TEST(Lpy, UsesLpyDefaults) {
  const Grammar grammar =
      read_grammar("Axiom: F++F\nproduction:\ndecomposition:\nF --> FF\nendlsystem").grammar;
  EXPECT_EQ(grammar.default_angle_degrees, 60);
  EXPECT_EQ(grammar.generations, 1);
  EXPECT_EQ(grammar.decomposition_depth, 1);
}

TEST(Lpy, IsStillDetectedWhenAKeyIsAdded) {
  EXPECT_EQ(get_turtle_commands("angle: 30\nAxiom: F+G\nproduction:\nendlsystem", 0), "F+");
}

TEST(Lpy, IsNotDetectedInOtherFormats) {
  for (const std::string_view text : {"Axiom: F+G\nderivation length: 1\nproduction:\nF --> FF",
                                      "axiom: F+G\nproduction:\nF -> FF\nendlsystem"}) {
    EXPECT_EQ(read_grammar(text).grammar.default_angle_degrees, 90) << text;
    EXPECT_EQ(get_turtle_commands(text, 0), "F+F") << text;
  }
  expect_notes({{"Axiom: F+F\nderivation length: 1\nproduction:", "60 degrees does not apply"}});
}

TEST(Lpy, ParsesTheAngleFromSetAngleIncrement) {
  EXPECT_EQ(summarise_grammar("context().turtle.setAngleIncrement(45)\nAxiom: F+F\nproduction:\nendlsystem"),
            "n=1 angle=45 F+F;");
  EXPECT_EQ(
      summarise_grammar("Axiom: F\ncontext().turtle.setAngleIncrement(90/4) # turn\nproduction:\nendlsystem"),
      "n=1 angle=22.5 F;");
}

TEST(Lpy, ErasesWithAnAsteriskAndTriesProductionsInOrder) {
  const Grammar grammar =
      read_grammar("Axiom: BA(1)C\nproduction:\nA(x) : x > 0 --> F\nB < A(x) --> f\nC --> *\nendlsystem")
          .grammar;
  EXPECT_EQ(to_test_string(grammar, derive_reference_symbols(grammar, 1)), "BF");
}

TEST(Lpy, RejectsPredefinedModulesAndPython) {
  expect_parse_errors(
      {{"Axiom: Frame\nproduction:\nendlsystem", 1, 8, "'Frame' is a predefined module of L-Py"},
       {"Axiom: A\nproduction:\nA --> F Left(30) A\nendlsystem", 3, 9, "write '+'"},
       {"Axiom: FSBFEB\nproduction:\nendlsystem", 1, 9, "'SB'"},
       {"random.seed(3)\nAxiom: F\nproduction:\nendlsystem", 1, 1, "does not run its Python"},
       {"Axiom: F\nproduction:\nendlsystem\n__lpy_code_version__ = 1.1", 4, 1, "L-Py"}});
  EXPECT_EQ(summarise_grammar("module Upper\nAxiom: F Upper\nproduction:\nendlsystem"), "n=1 FUpper;");
}

TEST(Lpy, ReportsTurtleDifferences) {
  expect_notes({{"Axiom: FG\nproduction:\nendlsystem", "'G' does nothing"},
                {"Axiom: F@O(1)\nproduction:\nendlsystem", "a radius in L-Py"},
                {"Axiom: F(1,0.2)\nproduction:\nendlsystem", "does not taper"},
                {"Axiom: F(sin(1))\nproduction:\nendlsystem", "radians"}});
  expect_no_notes({"Axiom: F(1)\nderivation length: 2\nproduction:\nF(x) --> F(x/3)+(60)F(x/3)\nendlsystem"});
}

TEST(Lpy, RejectsProduceStatements) {
  expect_parse_errors(
      {{"Axiom: A\nproduction:\nA: produce F[+A]\nendlsystem", 3, 4, "'produce' is a statement of L-Py"},
       {"Axiom: A(1)\nA(x): nproduce F(x)", 2, 7, "'nproduce'"}});
  EXPECT_EQ(summarise_grammar("modules: produce\naxiom: A\nA: produce F"), "A; A>produceF");
}

}  // namespace
}  // namespace frond::test

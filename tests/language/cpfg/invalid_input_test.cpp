#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/language/cpfg/support.hpp"
#include "tests/language/support.hpp"
#include "tests/support/test_grammars.hpp"

namespace frond::cpfg_test {
namespace {

// `line` becomes line 3 of the model.
std::string make_model_with_line(const std::string& line) { return make_model_text("Axiom: A\n" + line); }

TEST(InvalidInput, RejectsUnsupportedFeaturesByName) {
  test::expect_parse_errors({{make_model_with_line("Start: {n = 0;}"), 3, "'Start:' opens a statement block"},
                             {make_model_with_line("EndEach: {\n n = 0;\n}"), 3, "statement block"},
                             {make_model_with_line("A : {x = 1;} 1 --> B"), 3, "statement blocks"},
                             {make_model_with_line("A : 1 {x = 1;} --> B"), 3, "statement blocks"},
                             {make_model_with_line("A : * {x = 1;} --> B"), 3, "statement blocks"},
                             {make_model_with_line("A : 1 {\n x = 1;\n} --> B"), 3, "statement blocks"},
                             {make_model_with_line("Define: {array a[2];}"), 3, "arrays"},
                             {make_model_with_line("A --> F(a[1])"), 3, "arrays"},
                             {make_model_with_line("A --> ?E(1)"), 3, "environment"},
                             {make_model_with_line("?P(x,y) --> A"), 3, "'?P'"},
                             {make_model_with_line("A --> ?(2,1)B$"), 3, "sub-L-systems"},
                             {make_model_with_line("") + make_model_text("Axiom: B"), 5, "sub-L-system"},
                             {"Ring Lsystem: 1\nAxiom: A\nendlsystem", 1, "ring"},
                             {make_model_with_line("A --> F(func(1,0.5))"), 3, "'func'"},
                             {make_model_with_line("A --> F(bran(1,2))"), 3, "'bran'"},
                             {make_model_with_line("A --> @S(\"touch file\")"), 3, "runs no '@S'"},
                             {make_model_with_line("A -o> F"), 3, "'-o>'"},
                             {make_model_with_line("homomorphism\nAB --> F"), 4, "several modules"},
                             {make_model_with_line("A > ] --> F"), 3, "always in a branch"},
                             {make_model_with_line("B > ]C --> F"), 3, "beyond the end"},
                             {make_model_with_line("A < [B] --> F"), 3, "predecessor with a bracket"},
                             {make_model_with_line("ignore: [\nA > B --> F"), 3, "only one of"},
                             {make_model_with_line("consider: A\nA > =A --> F"), 4, "'='"}});
}

TEST(InvalidInput, IdentifiesOtherDialects) {
  test::expect_parse_errors(
      {{"// A tree\n#include <lpfgall.h>\nmodule A();\nA() : { produce F(1); }", 2, "lpfg"},
       {"Axiom: A\nproduction:\nA :\n  produce F A\nendlsystem", 4, "L-Py"},
       {"from math import *\nAxiom: A\nproduction:\nA --> FA\nendlsystem", 1, "L-Py"}});
  EXPECT_EQ(derive_word_text(read_grammar("Axiom: A\nproduction:\nA --> FA\nendlsystem").grammar, 1), "FA");
  EXPECT_EQ(derive_word_text(read_grammar("/*\nLsystem: Algae\n*/\naxiom: A\nA -> AB\n").grammar, 1), "AB");
}

TEST(InvalidInput, ReportsTheLineOfEachError) {
  test::expect_parse_errors(
      {{"Lsystem: 1\nAxiom: A\n", 2, "without 'endlsystem'"},
       {"Lsystem: 1 seed: 2\nAxiom: A\nendlsystem", 1, "not 'seed: 2'"},
       {make_model_text(""), 1, "no 'Axiom:'"},
       {make_model_with_line("") + "A --> B", 5, "nothing can follow"},
       {make_model_with_line("Axiom: B"), 3, "already has an axiom"},
       {make_model_with_line("A --> B\n  C"), 4, "must begin with a tab"},
       {make_model_with_line("maximum depth: 2"), 3, "belongs under"},
       {make_model_with_line("derivation length: -1"), 3, "from 0 to 1000000"},
       {make_model_with_line("A(x) : x = 1 --> B"), 3, "'=='"},
       {make_model_with_line("A(x) --> B(abs(x))"), 3, "'fabs'"},
       {make_model_with_line("A(x) < A(x) --> B(x)"), 3, "more than one parameter"},
       {make_model_with_line("A(1) --> B"), 3, "a parameter's name"},
       {make_model_with_line("* --> B"), 3, "no predecessor"},
       {make_model_with_line("A --> B : -1"), 3, "negative"},
       {make_model_with_line("A --> B(sqrt(-1))"), 3, "not finite"},
       {make_model_with_line("A(x) : x > -1e20*1e20 --> B"), 3,
        "a constant part of this value is not finite"},
       {make_model_with_line("A(x) : x < sqrt(-1) --> B"), 3, "a constant part of this value is not finite"},
       {make_model_with_line("A --> F—F"), 3, "U+2014"},
       {make_model_with_line("A --> F\xE9"), 3, "UTF-8"}});
}

TEST(InvalidInput, ReportsExceededLimits) {
  std::string modules;
  for (std::size_t count = 0; count < 10; ++count) {
    for (char name = 'A'; name <= 'Z'; ++name)
      modules += fmt::format("{}(0{})", name, repeat_string(",0", count));
  }
  test::expect_parse_errors(
      {{make_model_with_line("A --> " + modules), 3, "250 different modules"},
       {make_model_with_line("A --> B(1" + repeat_string(",1", 20) + ")"), 3, "20 parameters"},
       {make_model_with_line(repeat_string("A(x)", 49) + " --> B"), 3, "48 parameters"},
       {make_model_with_line(repeat_string("A", 257) + " --> B"), 3, "256 modules"},
       {make_model_with_line("A --> B" + repeat_string("(", 200)), 3, "nest 100 deep"},
       {make_model_with_line("A(x) --> B(x" + repeat_string("+x", 600) + ")"), 3, "1000 values"},
       {make_model_with_line("A(x) --> B" + repeat_string("(x+", 20) + "x" + repeat_string(")", 20)), 3,
        "16 intermediate values"},
       {make_model_with_line("A > " + repeat_string("[", 9) + " --> B"), 3, "8 branches"},
       {make_model_with_line("A > " + repeat_string("[]", 33) + " --> B"), 3, "32 branches"},
       {make_model_with_line("A > " + repeat_string("O", 70) + " --> O@O"), 3, "60000 rules"}});
}

}  // namespace
}  // namespace frond::cpfg_test

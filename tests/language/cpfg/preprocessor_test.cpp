#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/language/cpfg/support.hpp"
#include "tests/language/support.hpp"
#include "tests/support/test_grammars.hpp"

namespace frond::cpfg_test {
namespace {

std::string derive_axiom_text(std::string_view body) { return derive_word_text(body, 0); }

TEST(CpfgPreprocessor, StripsCommentsAndJoinsLines) {
  EXPECT_EQ(derive_axiom_text("Axiom: A/* x\n y */B/ /C// D"), "AB//C");
  EXPECT_EQ(derive_axiom_text("Axiom: A\\\nB // c\n\tC\n\t#(0.5)"), "ABC#(0.5)");
  EXPECT_EQ(derive_axiom_text("Axiom: A\\\\\n\n"), "A\\");
  EXPECT_EQ(derive_word_text("Axiom: #(2)\n#(w) --> A", 1), "A");
}

TEST(CpfgPreprocessor, ReportsACommentThatResemblesRolls) {
  for (const char* successor :
       {"[&FA]/////[&FA]", "F//A", "F//", "F // [+A]", "F ///// A", "F\\\n//A(len)"}) {
    EXPECT_THAT(parse_test_model(fmt::format("derivation length: 1\nAxiom: A\nA --> {}", successor)).notes,
                testing::Contains(testing::ContainsRegex("'//' on line [45] starts a comment")))
        << successor;
  }
  EXPECT_THAT(parse_test_model("derivation length: 1\nAxiom: A\nA --> F\n\t/////[+A]").notes,
              testing::Contains(testing::HasSubstr("'//' on line 5")));
}

TEST(CpfgPreprocessor, DoesNotReportOrdinaryComments) {
  EXPECT_THAT(
      parse_test_model("#define N 1 //N+1\nderivation length: N\nAxiom: A // apex\n////////\n//A --> F\n"
                       "A --> F/ /B//grows [twice]\nB --> A // P2")
          .notes,
      testing::IsEmpty());
}

TEST(CpfgPreprocessor, ExpandsWholeIdentifiersTextually) {
  EXPECT_EQ(derive_axiom_text("#define N 3\nAxiom: FN F(N) N"), "FNF(3)3");
  EXPECT_EQ(derive_axiom_text("#define S 1+2\nAxiom: F(S*3)"), "F(7)");
  EXPECT_EQ(derive_axiom_text("#define M -1\nAxiom: F(2-M)"), "F(3)");
  EXPECT_EQ(derive_axiom_text("#define A B\n#define B C\nAxiom: A\n#undef B\n"), "C");
  EXPECT_EQ(derive_axiom_text("#define A B\n#undef A\nAxiom: A"), "A");
  EXPECT_EQ(derive_axiom_text("#define A B+A\n#define B A-B\nAxiom: A"), "A-B+A");
}

TEST(CpfgPreprocessor, ExpandsFunctionLikeMacros) {
  EXPECT_EQ(derive_axiom_text("#define P(a, b) F(a)#(b)\nAxiom: P(1,(2+3))P (4,\n5) P"), "F(1)#(5)F(4)#(5)P");
  EXPECT_EQ(derive_axiom_text("#define T(x) x x\nAxiom: T(T(A(1,2)))"), repeat_string("A(1,2)", 4));
  EXPECT_EQ(derive_axiom_text("#define F(x) F(2*x)\n#define G F\nAxiom: G(F1+3)"), "F(3)");
  EXPECT_EQ(derive_axiom_text("#define E() X\n#define V (2)\nAxiom: E()F V"), "XF(2)");
}

TEST(CpfgPreprocessor, EvaluatesConditionalsAsInC) {
  for (const char* true_condition : {"N == 2", "defined N && !defined(M)", "1/2 == 0", "(6 ^ 3) == 5",
                                     "1 || 1/0", "M + 1", "1 << 3 == 010", "0 ? 0 : ~0", "0x10 % 9 == 7"}) {
    EXPECT_EQ(derive_axiom_text(
                  fmt::format("#define N 2\n#if {}\nAxiom: A\n#else\nAxiom: B\n#endif", true_condition)),
              "A")
        << true_condition;
  }
  EXPECT_EQ(derive_axiom_text(
                "#ifdef N\n#if (\n#error no\n#else\nAxiom: A\n#endif\n#elif 1\nAxiom: B\n#elif 1\nAxiom: C\n"
                "#else\nAxiom: D\n#endif"),
            "B");
}

TEST(CpfgPreprocessor, AppliesConstantOverrides) {
  ReadOptions options = make_options_with_files({{"plant.v", "#define TURN 30\nangle increment: TURN"}});
  const std::string text =
      make_model_text("#define N 2\n#define M (N+1)\n#define W F\nderivation length: M\nAxiom: A(N)");
  const Grammar original = read_grammar(text, options).grammar;
  ASSERT_EQ(original.constants.size(), 2);
  EXPECT_EQ(original.constants[0].name, "N");
  EXPECT_EQ(original.constants[1].value, 30);

  options.constants = {{"N", -1e-7}, {"M", 5}, {"TURN", 12.5}};
  const Grammar overridden = read_grammar(text, options).grammar;
  EXPECT_EQ(derive_word_text(overridden, 0), "A(-1e-07)");
  EXPECT_EQ(overridden.generations, 5);
  EXPECT_EQ(overridden.angle_degrees, 12.5);

  options.constants = {{"K", 1}};
  test::expect_parse_errors({{text, 0, "no '#define' for 'K'"}}, options);
}

TEST(CpfgPreprocessor, IncludesOnlyFromTheModelDirectory) {
  const ReadOptions options = make_options_with_files({{"a.h", "#include <b.h>\n#define A B"},
                                                       {"b.h", "#define B F(2)"},
                                                       {"bad.h", "\n\nA --> F("},
                                                       {"loop.h", "#include \"loop.h\""},
                                                       {"../up.h", ""},
                                                       {"/root.h", ""},
                                                       {"sub/in.h", ""}});
  EXPECT_EQ(
      derive_word_text(read_grammar(make_model_text("#include \"./a.h\"\nAxiom: A"), options).grammar, 0),
      "F(2)");
  test::expect_parse_errors(
      {{make_model_text("#include \"../up.h\""), 2, "own directory"},
       {make_model_text("#include </root.h>"), 2, "own directory"},
       {make_model_text("#include \"sub/in.h\""), 2, "own directory"},
       {make_model_text(R"(#include "..\up.h")"), 2, "own directory"},
       {make_model_text("#include \"c.h\""), 2, "no file 'c.h'"},
       {make_model_text("Axiom: A\n#include \"bad.h\""), 3, "line 3 of 'bad.h': expected a value"},
       {make_model_text("#include \"loop.h\""), 2, "may nest 16 deep"},
       {make_model_text(repeat_string("#include \"b.h\"\n", 101)), 102, "may include 100 files"}},
      options);
}

TEST(CpfgPreprocessor, ReportsOriginalSourcePositions) {
  try {
    parse_test_model("#define BAD \\\n F(1 2)\n/* a\n b */ Axiom: A\\\nA\n\t  BAD");
    FAIL() << "expected a GrammarError";
  } catch (const GrammarError& error) {
    EXPECT_EQ(error.get_diagnostic().position, (SourcePosition{7, 4}));
  }
}

TEST(CpfgPreprocessor, RejectsInvalidInput) {
  test::expect_parse_errors({{make_model_text("Axiom: A /* B"), 2, "never closed"},
                             {make_model_text("#if 1"), 2, "'#endif'"},
                             {make_model_text("#endif"), 2, "has no '#if'"},
                             {make_model_text("#if 1\n#else\n#else\n#endif"), 4, "cannot follow '#else'"},
                             {make_model_text("#if 1/0\n#endif"), 2, "divides by zero"},
                             {make_model_text("#if 0.5\n#endif"), 2, "a 32-bit integer"},
                             {make_model_text("#error too tall"), 2, "too tall"},
                             {make_model_text("#define P(a) a\nAxiom: P(1,2)"), 3, "takes 1 argument, not 2"},
                             {make_model_text("#define P(a) a\nAxiom: P(1"), 3, "have no closing ')'"},
                             {make_model_text("#define P(a) a##b"), 2, "paste"},
                             {make_model_text("#define P(a) #a"), 2, "string"}});
}

TEST(CpfgPreprocessor, EnforcesSizeAndNestingLimits) {
  std::string doubling_macros = "#define M0 F\n";
  for (int level = 1; level <= 40; ++level)
    doubling_macros += fmt::format("#define M{0} M{1} M{1}\n", level, level - 1);
  test::expect_parse_errors(
      {{make_model_text(doubling_macros + "Axiom: M40"), 43, "macros may expand to"},
       {make_model_text("#define P(a) a\nAxiom: " + repeat_string("P(", 200) + repeat_string(")", 200)), 3,
        "nest 100 deep"},
       {make_model_text("#if " + repeat_string("(", 200)), 2, "nest 100 deep"},
       {make_model_text("Axiom: " + std::string(1 << 21, 'F')), 1, "may have 2097152 characters"}});
}

}  // namespace
}  // namespace frond::cpfg_test

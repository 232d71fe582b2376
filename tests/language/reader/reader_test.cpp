#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>

#include "language/source/text_decoding.hpp"
#include "tests/language/support.hpp"

namespace frond::test {
namespace {

constexpr std::string_view four_line_pythagoras_text =
    "var:A,B;\nconst: (,);\naxiom:A;\nrules:(B->BB),(A->B[A]A)\n";

// Expects either a grammar whose symbols are all in its alphabet, or an error whose position is inside
// `text`.
void expect_valid_grammar_or_error(std::string_view text) {
  try {
    const Grammar grammar = read_grammar(text).grammar;
    const auto is_in_alphabet = [&](Symbol symbol) { return symbol < grammar.alphabet.size(); };
    const auto is_valid_production = [&](const Production& production) {
      return is_in_alphabet(production.predecessor) &&
             std::ranges::all_of(production.successor, is_in_alphabet);
    };
    EXPECT_TRUE(std::ranges::all_of(grammar.axiom, is_in_alphabet) &&
                std::ranges::all_of(grammar.productions, is_valid_production) &&
                std::ranges::all_of(grammar.interpretation, is_valid_production))
        << text;
  } catch (const GrammarError& error) {
    const Diagnostic diagnostic = error.get_diagnostic();
    EXPECT_EQ(format_error(diagnostic, "file", text).ends_with('^'), diagnostic.position.line > 0) << text;
  }
}

TEST(GrammarReader, ParsesTheCanonicalPythagorasTree) {
  EXPECT_EQ(summarise_grammar(pythagoras_text),
            "n=10 angle=45 A; A>B[A]A B>BB; interpret*1 A>F B>F [>[+ ]>]-");
  const ParseResult parse_result = read_grammar(pythagoras_text);
  EXPECT_EQ(to_test_string(parse_result.grammar, derive_reference_symbols(parse_result.grammar, 2)),
            "BB[B[A]A]B[A]A");
  EXPECT_EQ(parse_result.grammar.productions[1].position, (SourcePosition{6, 1}));
  EXPECT_TRUE(parse_result.notes.empty());
  EXPECT_FALSE(parse_result.grammar.undrawable_reason);
}

TEST(GrammarReader, ParsesTheFourLinePythagorasTree) {
  EXPECT_EQ(summarise_grammar(four_line_pythagoras_text), "A; B>BB A>B[A]A; interpret*1 [>[+ ]>]-");
  EXPECT_EQ(get_turtle_commands(four_line_pythagoras_text, 5), get_turtle_commands(pythagoras_text, 5));
  const ParseResult parse_result = read_grammar(four_line_pythagoras_text);
  EXPECT_EQ(parse_result.grammar.default_angle_degrees, 45);
  EXPECT_EQ(
      parse_result.notes,
      std::vector<std::string>{
          "there is no F or G, so A and B draw; there is no turn symbol, so [ turns left and ] turns right"});
}

TEST(GrammarReader, AllowsEmptyWords) {
  EXPECT_EQ(summarise_grammar("axiom:"), ";");
  EXPECT_EQ(summarise_grammar("axiom: ε\nA ->\nB=\nC → ε\nD: \"\""), "; A> B> C> D>");
}

TEST(GrammarReader, AcceptsASeedAndADepth) {
  EXPECT_EQ(summarise_grammar("seed: 18446744073709551615\naxiom: A\ninterpret:\ndepth: 100\nA -> FA"),
            "A;; interpret*100 A>FA");
}

TEST(GrammarReader, ReturnsToProductionsAfterARulesHeading) {
  EXPECT_EQ(summarise_grammar("axiom: A\ninterpret: A -> F\nrules:\nA -> AA"), "A; A>AA; interpret*1 A>F");
}

TEST(GrammarReader, RewritesTurtleSymbols) {
  EXPECT_EQ(summarise_grammar("axiom: F+\n+ -> -\n-->+"), "F+; +>- ->+");
}

TEST(GrammarReader, InfersAnAxiomWithoutAKeyAndReportsIt) {
  constexpr std::string_view text = "A weed\nn=2\nF+F\nF -> FF";
  EXPECT_EQ(summarise_grammar(text), "n=2 F+F; F>FF");
  EXPECT_EQ(read_grammar(text).notes, std::vector<std::string>{"no axiom is named, so it is line 3 ('F+F')"});
}

TEST(GrammarReader, ReportsASkippedLineThatMayNotBeATitle) {
  EXPECT_TRUE(read_grammar("Rules for a weed\naxiom: F").notes.empty());
  EXPECT_EQ(read_grammar("axiom: F\nangel 45\nF -> FF").notes,
            std::vector<std::string>{"line 2 ('angel 45') has no key or arrow, so it is skipped as a title"});
}

TEST(GrammarReader, EnforcesMaxAlphabetSize) {
  std::u32string symbols;
  for (char32_t symbol = U'一'; symbols.size() < max_alphabet_size; ++symbol) symbols += symbol;
  const std::string full_alphabet_text = "axiom: " + to_utf8(symbols);
  EXPECT_EQ(read_grammar(full_alphabet_text).grammar.alphabet.size(), max_alphabet_size);
  expect_parse_errors({{full_alphabet_text + "F", 1, 258, "too many different symbols"}});
}

// Quadratic parsing time on any of these inputs would exceed the test timeout.
TEST(GrammarReader, ParsesLargeInputsInSubquadraticTime) {
  constexpr std::size_t repeat_count = 500'000;
  for (const std::string_view fragment : {"F+", "[F]", "F,", "F;", "F ", "F/* */", "F//", "F\n# note\n#"}) {
    std::string text = "axiom: F\nF -> F";
    for (std::size_t count = 0; count < repeat_count; ++count) text += fragment;
    const Grammar grammar = read_grammar(text).grammar;
    EXPECT_EQ(std::ranges::count(grammar.productions.at(0).successor, 0),
              fragment.ends_with('#') ? 2 : repeat_count + 1)
        << fragment;
  }
}

TEST(GrammarReader, EnforcesTheFileSizeLimit) {
  std::string text = "axiom: F\n#";
  text.resize(max_grammar_bytes, 'x');
  EXPECT_EQ(summarise_grammar(text), "F;");
  expect_parse_errors({{text + "x", 0, 0, "too large: a grammar may have 16 MiB"}});
}

TEST(GrammarReader, ParsesOrRejectsEveryPrefix) {
  constexpr std::string_view handwritten_text =
      "\xEF\xBB\xBFWeed /* a */\r\nn=3, δ=22,5°\r\nω : \"Fl\"\r\np1 : (Fl → Fl[−Fr]), 'Fr' => ε;\r\ndraw: Fl";
  constexpr std::string_view parametric_text =
      "define: r = 0.7 in 0..1\nmodules: Leaf\nignore: +\npalette: #fff # white\ntropism: 0 -1 0 r\naxiom: B "
      "A(1)\n"
      "B < A(x) > [C] : x ≥ 0 -> F(x^-r) {.+.}\n  Leaf(x ? ran(2) : 1) : 0.5\nB --.5--> @O;(2)\ndecompose: "
      "depth: 3";
  for (const std::string_view text :
       {pythagoras_text, four_line_pythagoras_text, handwritten_text, parametric_text}) {
    EXPECT_FALSE(read_grammar(text).grammar.productions.empty());
    for (std::size_t length = 0; length < text.size(); ++length)
      expect_valid_grammar_or_error(text.substr(0, length));
  }
}

TEST(GrammarReader, ParsesOrRejectsRandomBasicTokenSequences) {
  constexpr auto tokens = std::to_array<std::string_view>({"\n",
                                                           "\n",
                                                           "\nF -> ",
                                                           "\nA=",
                                                           " ",
                                                           "F",
                                                           "A",
                                                           "Fl",
                                                           "[",
                                                           "]",
                                                           "(",
                                                           ")",
                                                           "->",
                                                           "→",
                                                           "=",
                                                           ":",
                                                           ";",
                                                           ",",
                                                           "\"",
                                                           "'",
                                                           "#",
                                                           "/*",
                                                           "*/",
                                                           "1",
                                                           ".",
                                                           "-",
                                                           "n",
                                                           "\nangle",
                                                           "\ninterpret:",
                                                           "\ndraw:",
                                                           "\nconst: ()",
                                                           "rule",
                                                           "\xFF"});
  std::mt19937 rng(1);
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text = trial % 4 == 0 ? "" : "axiom: A";
    for (auto count = rng() % 10; count > 0; --count) text += tokens[rng() % tokens.size()];
    expect_valid_grammar_or_error(text);
  }
}

TEST(GrammarReader, ParsesOrRejectsRandomParametricTokenSequences) {
  constexpr auto tokens = std::to_array<std::string_view>({"\nA(x)",
                                                           "\nF",
                                                           "\n ",
                                                           " -> ",
                                                           " -> ",
                                                           "=",
                                                           "<",
                                                           ">",
                                                           ":",
                                                           "(",
                                                           ")",
                                                           "(x)",
                                                           "x",
                                                           "A",
                                                           "B(y)",
                                                           "Leaf",
                                                           "0.5",
                                                           "-",
                                                           "*",
                                                           "^",
                                                           "?",
                                                           ",",
                                                           ";",
                                                           "[",
                                                           "]",
                                                           "{",
                                                           "}",
                                                           "@",
                                                           "#",
                                                           "ran(1)",
                                                           "\ndefine: r ",
                                                           " in ",
                                                           "..",
                                                           "\ndecompose:"});
  std::mt19937 rng(1);
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text = trial % 2 == 0 ? "modules: Leaf\naxiom: FA(1)\nA(x)" : "axiom: FA(1)\nA(x) -> ";
    for (auto count = rng() % 8; count > 0; --count) text += tokens[rng() % tokens.size()];
    expect_valid_grammar_or_error(text);
  }
}

}  // namespace
}  // namespace frond::test

#include <gtest/gtest.h>

#include "tests/language/support.hpp"

namespace frond::test {
namespace {

void expect_markdown_removed(std::initializer_list<std::string_view> texts, std::string_view expected) {
  for (const std::string_view text : texts) {
    EXPECT_EQ(summarise_grammar(text), expected) << text;
    expect_notes({{text, "read as Markdown"}});
  }
}

TEST(Markdown, RemovesInlineMarkup) {
  expect_markdown_removed(
      {"Axiom: `F-F`\nRule: `F=F+F`", "Axiom: `F-F`\n`F` → `F+F`", "Axiom: `F-F`\nF -> `F+F`",
       "`Axiom: F-F`\nF -> F+F", "Axiom: ``F-F``\n``F -> F+F``", "Axiom: `F-F`.\n1. `F -> F+F`.",
       "Axiom: **F-F**\nF -> F+F", "Axiom: F-F\n**F -> F+F**", "**Axiom:** F-F\n**Rule 1:** F -> F+F",
       "__Axiom__: F-F\nF -> F+F", "Axiom: *F-F*\n*F* → *F+F*", "_Axiom_: F-F\nF -> F+F",
       "Axiom: $F-F$\nRule: $F → F+F$", "axiom: F-F\n\"F -> F+F\"", "axiom: 'F-F'\nrule: 'F=F+F'",
       "The `F` symbol draws\nAxiom: **`F-F`**\nRules: (`F → F+F`)"},
      "F-F; F>F+F");
}

TEST(Markdown, RemovesListMarkers) {
  expect_markdown_removed(
      {"Axiom: X\nRules:\n- X -> F[-X]\n- F -> FF", "axiom: X\n* X -> F[-X]\n* F -> FF",
       "axiom: X\n+ X = F[-X]\n+ F = FF", "axiom: X\n•\tX → F[-X]\n•\tF → FF",
       "axiom: X\na) X -> F[-X]\nb) F -> FF", "axiom: X\n(1) X -> F[-X]\n(2) F -> FF",
       "axiom: X\nrules:\n  - X: F[-X]\n  - F: FF", "1. Axiom: X\n2. Rules: X -> F[-X], F -> FF",
       "> Axiom: X\n>\n> - X -> F[-X]\n> - F -> FF", "- X\n- X -> F[-X]\n- F -> FF",
       "1. **Weed**\n   - **Axiom:** `X`\n   - **Rules:**\n     - `X` → `F[-X]`\n     - `F` → `FF`"},
      "X; X>F[-X] F>FF");
}

TEST(Markdown, RemovesBulletsWhenTheAxiomContainsTheBulletCharacter) {
  expect_markdown_removed({"Axiom: F--F\nRules:\n- F -> F+F", "- Axiom: F--F\n- F -> F+F"}, "F--F; F>F+F");
  expect_markdown_removed({"Axiom: F-G\n- F -> F-G\n- G -> GG"}, "F-G; F>F-G G>GG");
}

TEST(Markdown, RemovesFencesAndEscapes) {
  expect_markdown_removed({"```text\naxiom: F\nF -> F[+F]\n```",
                           "axiom: F\nRules:\n  ~~~\n  F -> F[+F]\n  ~~~", "axiom: F\nF -> F\\[\\+F\\]"},
                          "F; F>F[+F]");
}

TEST(Markdown, PreservesMarkupCharactersUsedAsSymbols) {
  for (const auto& [text, expected] : std::initializer_list<std::pair<std::string_view, std::string_view>>{
           {"axiom: F\nF -> F'+F`", "F; F>F'+F`"},
           {"axiom: ''F\nF -> `F+F`", "''F; F>`F+F`"},
           {"palette: #f00 #0f0\naxiom: `F+F`", "`F+F`;"},
           {"axiom: `F+F\n`F -> F`", "`F+F; `>F`"},
           {"axiom: F`\n` -> `+F", "F`; `>`+F"},
           {"axiom: F\nF -> F\n  ```\n  +F\n  ```", "F; F>F```+F```"},
           {"readings: literal\naxiom: `F`\n- F -> `F`", "`F`; ->`F`"},
           {"axiom: A\nA -> $F&A$", "A; A>$F&A$"},
           {"axiom: \"A\n\"A -> F+A\"", R"("A; ">F+A")"},
           {"axiom: A\nA -> F\\[+A]\\[-A\\]", R"(A; A>F\[+A]\[-A\])"},
           {"axiom: F+F-F\n* < + > * -> -\n*<->*->+", "F+F-F; +>- ->+"}}) {
    EXPECT_EQ(summarise_grammar(text), expected) << text;
    expect_no_notes({text});
  }
}

TEST(Markdown, PreservesASignThatStartsAPredecessor) {
  for (const auto& [text, expected] : std::initializer_list<std::pair<std::string_view, std::string_view>>{
           {"axiom: X-X\n-X -> F", "-X -> F"},
           {"axiom: F-X\nrules:\n- X -> F - X", "-X -> F-X"},
           {"axiom: X\nX -> F-Y\n- Y -> X", "X -> F-Y; -Y -> X"},
           {"axiom: F+-\n+ - ->\n- + ->", "+- -> ; -+ -> "},
           {"1. Start\naxiom: F+w\n1) w = F", "w -> F"},
           {"axiom: F-\n- --> +", "- -> +"},
           {"axiom: F-(1)\n- (x) -> +", "-(_) -> +"},
           {"axiom: F\nF -> F\n  - F : 2", "F -> F-F:2"}}) {
    EXPECT_EQ(describe_productions(text), expected) << text;
    expect_no_notes({text});
  }
}

TEST(Markdown, ReportsAndPreservesAmbiguousMarkup) {
  EXPECT_EQ(summarise_grammar("axiom: F\nF -> `F+F`"), "F; F>`F+F`");
  EXPECT_EQ(describe_productions("axiom: F--F\n- F -> F+F"), "-F -> F+F");
  expect_notes(
      {{"axiom: F\nF -> `F+F`", "the backticks around 'F+F' on line 2 are read as symbols"},
       {"palette: #f00\naxiom: `F`\nF -> `F+F`", "are read as symbols"},
       {"axiom: F--F\n- F -> F+F", "the '-' that starts line 2 is read as part of the predecessor"}});
}

TEST(Markdown, PreservesErrorPositions) {
  expect_parse_errors({{"- **Axiom:** `F(y)`", 1, 17, "unknown name 'y'"}});
}

TEST(Markdown, RemovesEscapesWithoutBrackets) {
  expect_markdown_removed({"axiom: F\\-\\-F\nF \\-> F+F", "axiom: F--F\nF -\\> F+F",
                           "axiom: F\\--F\nF \\-\\> F+F", "Axiom: F\\-\\-F\n\n**Rule:** F → F\\+F"},
                          "F--F; F>F+F");
}

TEST(Markdown, ReportsRollsThatMayBeEscapes) {
  EXPECT_EQ(summarise_grammar("Axiom: F\\--F\n\nF → F+F\\--F"), R"(F\--F; F>F+F\--F)");
  expect_notes({{"Axiom: F\\--F\n\nF → F+F\\--F", "on line 1 is read as a roll"},
                {"Axiom: A\nA → \\+BF-AFA-FB+\nB → \\-AF+BFB+FA-", "if they are Markdown escapes"},
                {"axiom: F\\-F\\+F", "if they are Markdown escapes"}});
}

TEST(Markdown, PreservesRollsBeforeTurns) {
  expect_no_notes({"axiom: A\nA -> F\\+A", "axiom: A\nA -> F[\\+A][\\-A]", "axiom: A\nA -> &F\\+F\\-A",
                   "axiom: A\nA -> F\\+F+F\\+A", "axiom: F\\+F\n\\->+"});
  EXPECT_EQ(summarise_grammar("**Axiom:** `F\\+F\\-F`"), R"(F\+F\-F;)");
}

TEST(Markdown, RemovesAClosingFenceAfterAProduction) {
  expect_markdown_removed({"```text\naxiom: F\nF -> F+F```"}, "F; F>F+F");
}

TEST(Markdown, ReportsASettingInAHeading) {
  expect_notes({{"**Axiom:** F+F\n## Angle: 60°", "'Angle' on line 2 is skipped"},
                {"### Iterations: 4\naxiom: F", "a Markdown heading is a comment"}});
  expect_no_notes(
      {"# Angle: 60\naxiom: F+F", "## angle: 60\naxiom: F+F", "## Angle: 60\nangle: 45\naxiom: F+F"});
}

TEST(Markdown, ErrorQuotesMarkupBeforeTheAxiomKey) {
  expect_parse_errors({{"**Axiom**: F\nF -> **F**+**F**", 1, 1, "the '**' before 'Axiom'"},
                       {"`axiom: F\nF -> F+F`", 1, 1, "the '`' before 'axiom'"}});
}

}  // namespace
}  // namespace frond::test

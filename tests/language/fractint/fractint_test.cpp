#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "language/analysis/grammar_traits.hpp"
#include "language/printer/canonical_form.hpp"
#include "language/printer/printer.hpp"
#include "tests/language/support.hpp"
#include "tests/support/random/test_rng.hpp"

namespace frond::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view koch_entry_text = "Koch { ; a curve\n  Angle 6\n  Axiom F\n  F=F+F--F+F\n}\n";

ParseResult parse_test_entry(std::string_view statements, int angle_divisor = 4) {
  return read_grammar(fmt::format("Test {{\nAngle {}\n{}\n}}\n", angle_divisor, statements));
}

std::string derive_entry_word(std::string_view statements, Generation generations) {
  const Grammar grammar = parse_test_entry(statements).grammar;
  return to_test_string(grammar, derive_reference_symbols(grammar, generations));
}

// Returns the SymbolInfo of the first symbol of `axiom`.
SymbolInfo get_first_symbol_info(std::string_view axiom, int angle_divisor = 4) {
  return parse_test_entry(fmt::format("Axiom {}", axiom), angle_divisor).grammar.alphabet.at(0);
}

// Appends '?' to the name of each entry that fails to parse.
std::vector<std::string> list_entry_names(std::string_view text) {
  std::vector<std::string> names;
  for_each_entry(text, [&](const LibraryEntry& entry) {
    names.push_back(entry.name + (entry.parse_result ? "" : "?"));
  });
  return names;
}

TEST(Fractint, ParsesAnEntryAsAD0lGrammarHeadingRight) {
  const ParseResult parse_result = read_grammar(koch_entry_text);
  EXPECT_EQ(parse_result.entry_name, "Koch");
  EXPECT_THAT(parse_result.notes, ElementsAre());
  EXPECT_EQ(parse_result.grammar.angle_degrees, 60);
  EXPECT_EQ(parse_result.grammar.generations, std::nullopt);
  EXPECT_EQ(parse_result.grammar.initial_state.heading_degrees, -90);
  EXPECT_TRUE(parse_result.render_settings.palette.empty());
  EXPECT_EQ(get_turtle_commands(koch_entry_text, 1), "F+F--F+F");
  EXPECT_TRUE(is_d0l(parse_result.grammar));
}

TEST(Fractint, AcceptsAllStatementSyntaxVariants) {
  EXPECT_EQ(derive_entry_word("axiom=abxz\nA = f\nb g\nx=\na=+ ; more", 1), "F+GZ");
  EXPECT_EQ(derive_entry_word("Axiom A\nAxiom B", 0), "B");
  EXPECT_EQ(parse_test_entry("Angle=8\nAxiom F", 99).grammar.angle_degrees, 45);
  EXPECT_THAT(parse_test_entry("Angle 7.5\nAxiom F").notes, ElementsAre(HasSubstr("read as 7")));
}

TEST(Fractint, NumbersAreTokenisedAfterProductionsAreConcatenated) {
  EXPECT_EQ(derive_entry_word("Axiom A\nA=@1\nA=2F2\n2=X", 2), "@12FX");
  EXPECT_EQ(derive_entry_word("Axiom @IQI\nI=X", 1), "@IQX");
  EXPECT_DOUBLE_EQ(*get_first_symbol_info("@iq2").default_argument, std::sqrt(0.5));
  EXPECT_DOUBLE_EQ(*get_first_symbol_info("@qi2").default_argument, std::sqrt(0.5));
  EXPECT_EQ(get_first_symbol_info("@II4").default_argument, 0.25);
  EXPECT_EQ(get_first_symbol_info("@1.5.7").default_argument, 1.5);
  EXPECT_EQ(get_first_symbol_info("@.5").default_argument, 0.5);
  EXPECT_EQ(get_first_symbol_info("@I").default_argument, 0);
  EXPECT_EQ(get_first_symbol_info("@-2").default_argument, 0);
  EXPECT_EQ(get_first_symbol_info("<258.9").default_argument, 2);
}

TEST(Fractint, UsesASecondHeadingOnlyIfBothHeadingsAreUsed) {
  EXPECT_EQ(get_first_symbol_info("\\30F").command, Command::none);
  EXPECT_EQ(get_first_symbol_info("+D").command, Command::none);
  EXPECT_EQ(get_first_symbol_info("\\30D").command, Command::turn_left);
  EXPECT_FALSE(get_first_symbol_info("/30D").uses_second_heading);
  EXPECT_TRUE(get_first_symbol_info("/30DG").uses_second_heading);
  EXPECT_TRUE(get_first_symbol_info("MF").uses_second_heading);
  EXPECT_FALSE(get_first_symbol_info("+DF").uses_second_heading);
  EXPECT_EQ(get_first_symbol_info("G").command, Command::move);
  EXPECT_EQ(get_first_symbol_info("!F").command, Command::mirror);
}

TEST(Fractint, TurnAroundIsUnder180DegreesForAnOddAngleDivisor) {
  EXPECT_EQ(get_first_symbol_info("|F", 5).default_argument, 144);
  EXPECT_EQ(get_first_symbol_info("|F", 6).default_argument, std::nullopt);
}

TEST(Fractint, BracketsAreMatchedWithinEachString) {
  EXPECT_EQ(derive_entry_word("Axiom AF\nA=F]G", 1), "FF");
  EXPECT_EQ(derive_entry_word("Axiom AF\nA=[[F]+", 1), "[[F]+]F");
  EXPECT_THAT(parse_test_entry("Axiom F]G").notes, ElementsAre(HasSubstr("discards the rest")));
}

TEST(Fractint, UsesTheVgaPaletteOnBlack) {
  const ParseResult result = parse_test_entry("Axiom C260F<2F");
  const Grammar& grammar = result.grammar;
  EXPECT_EQ(grammar.axiom_arguments.at(0).at(0).number, 4);
  EXPECT_EQ(grammar.initial_state.palette_index, 15);
  EXPECT_EQ(result.render_settings.background, (Colour{0, 0, 0}));
  const std::vector<Colour>& palette = result.render_settings.palette;
  ASSERT_EQ(palette.size(), 256);
  EXPECT_THAT((std::vector{palette[1], palette[6], palette[12], palette[31], palette[32], palette[37],
                           palette[45], palette[55], palette[247], palette[248]}),
              ElementsAre(Colour{0, 0, 168}, Colour{168, 84, 0}, Colour{252, 84, 84}, Colour{252, 252, 252},
                          Colour{0, 0, 252}, Colour{252, 0, 188}, Colour{188, 252, 0}, Colour{0, 64, 252},
                          Colour{44, 48, 64}, Colour{0, 0, 0}));
  // The palette has 255 entries so that colour index 255 wraps to 1.
  EXPECT_EQ(parse_test_entry("Axiom <1F").render_settings.palette.size(), 255);
}

TEST(Fractint, NumbersBecomeParametersWhenTheAlphabetWouldOverflow) {
  std::string statements = "Axiom A\n";
  for (int number = 1; number <= 300; ++number) statements += fmt::format("A=@{}F\n", number);
  const Grammar grammar = parse_test_entry(statements).grammar;
  EXPECT_EQ(grammar.alphabet.size(), 3);
  EXPECT_EQ(grammar.productions.at(0).arguments.at(299).at(0).number, 300);
}

TEST(Fractint, FindsEntriesAmongOtherText) {
  const std::string text = replace_all_substrings(
      "Loose text\n{ nameless }\ncomment { x }\nfrm:Other { z }\nOne(XAXIS) by me {$}\nLost {\nTwo[a] {$}\n"
      "; Hidden {$\nBad {\nAxiom F\n}\nONE {$}\nAVeryLongNameThatIsCut{$}\nBoth { {$}\nOpen {$",
      "$", " Angle 4\nAxiom F\n");
  EXPECT_THAT(list_entry_names(text), ElementsAre("One", "Two", "Bad?", "AVeryLongNameThatI"));
  EXPECT_THAT(for_each_entry(text, [](const LibraryEntry&) {}),
              ElementsAre(HasSubstr("'Lost'"), HasSubstr("'ONE'"), HasSubstr("'Both'"), HasSubstr("'Open'")));
  EXPECT_EQ(read_grammar(text, {.entry = "tWO"}).entry_name, "Two");
  EXPECT_EQ(read_grammar(text, {.entry = "averylongnamethatiscut"}).entry_name, "AVeryLongNameThatI");
  for (const char* name : {"Bad", "Lost", "Three"})
    EXPECT_THROW(read_grammar(text, {.entry = name}), GrammarError);
}

TEST(Fractint, SelectsTheFirstValidEntryWithANote) {
  const ParseResult parse_result = read_grammar("Bad {\nAngle 4\nAxiom F}\n" + std::string(koch_entry_text));
  EXPECT_EQ(parse_result.entry_name, "Koch");
  EXPECT_THAT(parse_result.notes, ElementsAre(HasSubstr("using 'Koch'")));
}

TEST(Fractint, RejectsInputThatFractintRejects) {
  const std::string long_comment = "A {\nAngle 4\nAxiom F ;" + std::string(250, 'x') + "\n}";
  const std::string huge_number = "A {\nAngle 4\nAxiom @" + std::string(40, '9') + "\n}";
  expect_parse_errors(
      {{"A {\nAngle 4\n}", 1, 3, "no axiom"},
       {"A {\nAngle 4\nAxiom F\nF=FéééF X\n}", 4, 9, "an extra word"},
       {"Aééé { F=FF X\nAngle 4\nAxiom F\n}", 1, 13, "an extra word"},
       {"A {\nAxiom F\n}", 1, 3, "no angle"},
       {"A {\nAngle 2\nAxiom F\n}", 2, 7, "from 3 to 50"},
       {"A {\nAngle 51\nAxiom F\n}", 2, 7, "from 3 to 50"},
       {"A {\nAngle = 6\nAxiom F\n}", 2, 7, "no space"},
       {"A {\nAngle 6\nAxiom\nF\n}", 3, 1, "needs a value"},
       {"A {\nAngle 6\nAxiom F\nF=F F\n}", 4, 5, "an extra word"},
       {"A {\nAngle 6\nAxiom F }", 3, 9, "a line of its own"},
       {"A {\nAngle 6\nAxiom F\n c=F\n}", 4, 2, "cannot have a rule"},
       {"A {\nAngle 6\nAxiom F\nFF=F\n}", 4, 1, "in entry 'A': expected"},
       {"A {\nAngle 6\nAxiom F—F\n}", 3, 7, "long dash"},
       {long_comment, 3, 256, "split after 255"},
       {huge_number, 3, 7, "out of range"},
       {std::string(koch_entry_text) + std::string(max_grammar_bytes, ' '), 0, 0, "too large"}});
}

TEST(Fractint, IsNotDetectedInOtherFormats) {
  for (const char* text : {"A -> {F\naxiom A\nB -> }", "# Koch {\nangle 60\naxiom F\n# }",
                           "/* From\nKoch {\nAngle 6\n}\n*/\naxiom: F", "Start: {\nangle = 3;\n}"}) {
    EXPECT_FALSE(is_library(text)) << text;
  }
}

TEST(Fractint, AcceptsEncodingAndWhitespaceVariants) {
  const std::string original(koch_entry_text);
  for (const std::string& text :
       {"\xEF\xBB\xBF" + original, encode_utf16("\uFEFF" + original),
        replace_all_substrings(original, "\n", "\r\n"), replace_all_substrings(original, "\n", "\r"),
        replace_all_substrings(original, " ", "\t"), replace_all_substrings(original, " ", "\u00A0"),
        replace_all_substrings(original, "-", "−"), replace_all_substrings(original, "-", "–"),
        replace_all_substrings(original, ";", "; caf\xE9 \x85 }"), "My curves\n" + original,
        original + "\x1AMore {\nAngle 4\n}"}) {
    const ParseResult parse_result = read_grammar(text);
    EXPECT_TRUE(are_equivalent(parse_result, read_grammar(koch_entry_text))) << text;
    EXPECT_EQ(parse_result.entry_name, "Koch");
    EXPECT_THAT(parse_result.notes, ElementsAre());
  }
  EXPECT_THAT(parse_test_entry("Axiom F\x96G").notes, ElementsAre(HasSubstr("not printable ASCII")));
}

std::string make_random_word_text(TestRng& rng) {
  constexpr std::string_view characters = "FGDMXY+-|![]@\\/C<>IQ012.\"'(),:#*%&=\x80\x01";
  std::string text = "F";
  for (std::size_t count = rng.next_below(16); count > 0; --count) text += rng.pick_element(characters);
  return text;
}

TEST(Fractint, RandomEntriesPreserveBracketsAndRoundTrip) {
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    TestRng rng(seed);
    std::string statements = "Axiom " + make_random_word_text(rng);
    for (const char symbol : std::string_view("FX1\"#:"))
      statements +=
          fmt::format("\n{}={}", symbol, replace_all_substrings(make_random_word_text(rng), "=", ""));
    SCOPED_TRACE(statements);
    const ParseResult result = parse_test_entry(statements, 3 + static_cast<int>(rng.next_below(48)));
    EXPECT_TRUE(preserves_bracket_balance(result.grammar));
    EXPECT_TRUE(are_equivalent(read_grammar(print_grammar(result)), result));
  }
}

TEST(Fractint, CorruptEntryDoesNotAffectOtherEntries) {
  for (std::uint32_t seed = 0; seed < 500; ++seed) {
    TestRng rng(seed);
    std::string corrupted = "Other {\nAngle 4\nAxiom X\nX=[+F]@.5X\n}";
    for (int count = 0; count < 3; ++count)
      corrupted[rng.next_below(corrupted.size())] = rng.pick_element(std::string_view("{};= \n[]C\xFF"));
    const std::string text = fmt::format("{}\n{}{}", corrupted, koch_entry_text, corrupted);
    EXPECT_TRUE(are_equivalent(read_grammar(text, {.entry = "Koch"}), read_grammar(koch_entry_text))) << text;
  }
}

}  // namespace
}  // namespace frond::test

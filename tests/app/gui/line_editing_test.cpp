#include "app/gui/document/line_editing.hpp"

#include <gtest/gtest.h>

#include "frond/model.hpp"
#include "language/printer/canonical_form.hpp"
#include "language/reader/reader.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::gui {
namespace {

constexpr std::u32string_view multiline_rule_grammar =
    U"axiom: A\nB -> FB\nA -> F\n  [+A] /* left */\n\t[-A]\n  B\nF -> FF\n";

// Line numbers are 1-based, and `last_line` is inclusive.
TextBuffer select_lines(std::u32string_view text, std::uint32_t first_line, std::uint32_t last_line) {
  TextBuffer buffer{std::u32string(text)};
  buffer.set_caret(buffer.get_offset(first_line, 1));
  buffer.set_caret(buffer.get_offset(last_line + 1, 1), true);
  return buffer;
}

void expect_comment_round_trip(TextBuffer buffer, const std::string& expected_grammar) {
  const std::u32string original = buffer.get_text();
  toggle_comment(buffer);
  const std::string commented = to_utf8(buffer.get_text());
  EXPECT_TRUE(are_equivalent(read_grammar(commented).grammar, read_grammar(expected_grammar).grammar))
      << commented;
  toggle_comment(buffer);
  EXPECT_EQ(buffer.get_text(), original);
}

TEST(LineEditingTest, IndentsSelectedLinesInOneUndoStepAndPreservesSelection) {
  TextBuffer buffer = select_lines(U"a\nb\n\n\tc\nd", 2, 4);
  indent_lines(buffer);
  EXPECT_EQ(buffer.get_text(), U"a\n    b\n\n\t\tc\nd");
  EXPECT_EQ(buffer.get_selected_text(), U"    b\n\n\t\tc\n");
  outdent_lines(buffer);
  EXPECT_EQ(buffer.get_selected_text(), U"b\n\n\tc\n");
  buffer.undo();
  buffer.undo();
  EXPECT_EQ(buffer.get_text(), U"a\nb\n\n\tc\nd");
  EXPECT_EQ(buffer.get_selected_text(), U"b\n\n\tc\n");
}

TEST(LineEditingTest, IndentsLineOfPartialSelectionAndInsertsSpacesWithoutSelection) {
  TextBuffer buffer(U"A -> FB");
  buffer.set_caret(6);
  buffer.set_caret(5, true);
  indent_lines(buffer);
  EXPECT_EQ(buffer.get_text(), U"    A -> FB");
  EXPECT_EQ(buffer.get_selected_text(), U"F");
  EXPECT_EQ(buffer.get_caret(), 9);
  buffer.move_caret(CaretMotion::right);
  indent_lines(buffer);
  EXPECT_EQ(buffer.get_text(), U"    A -> F    B");
}

TEST(LineEditingTest, OutdentsByAtMostOneLevel) {
  TextBuffer buffer = select_lines(U"a\n  b\n      c\n \t d\n", 1, 4);
  outdent_lines(buffer);
  EXPECT_EQ(buffer.get_text(), U"a\nb\n  c\n d\n");
  buffer.set_caret(buffer.get_offset(3, 2));
  outdent_lines(buffer);
  EXPECT_EQ(buffer.get_caret(), buffer.get_offset(3, 1));
  const std::uint64_t revision = buffer.get_revision();
  outdent_lines(buffer);
  EXPECT_EQ(buffer.get_revision(), revision);
}

TEST(LineEditingTest, CommentingContinuationLinesPreservesRestOfProduction) {
  expect_comment_round_trip(select_lines(multiline_rule_grammar, 4, 4),
                            "axiom: A\nB -> FB\nA -> F[-A]B\nF -> FF");
  expect_comment_round_trip(select_lines(multiline_rule_grammar, 4, 5),
                            "axiom: A\nB -> FB\nA -> FB\nF -> FF");
  expect_comment_round_trip(select_lines(multiline_rule_grammar, 6, 7), "axiom: A\nB -> FB\nA -> F[+A][-A]");
}

TEST(LineEditingTest, CommentingFirstLineOfProductionIncludesContinuationLines) {
  expect_comment_round_trip(select_lines(multiline_rule_grammar, 3, 3), "axiom: A\nB -> FB\nF -> FF");
  expect_comment_round_trip(select_lines(multiline_rule_grammar, 2, 4), "axiom: A\nF -> FF");
  expect_comment_round_trip(select_lines(U"axiom: F\nA = F\n  # [+A]\n  [-A]\n  F = FF\n", 2, 2),
                            "axiom: F\nF -> FF");
}

TEST(LineEditingTest, CommentingDoesNotSplitBlockComment) {
  const std::u32string text = U"axiom: F\nA -> F /* one\ntwo\nthree */\nF -> FF\n";
  for (const std::uint32_t line : {2U, 4U})
    expect_comment_round_trip(select_lines(text, line, line), "axiom: F\nF -> FF");
  expect_comment_round_trip(select_lines(text, 3, 3), to_utf8(text));
}

TEST(LineEditingTest, UsesCommentSyntaxOfFileFormat) {
  expect_comment_round_trip(select_lines(U"K {\n Angle 6\n Axiom F\n F=F+F\n}\n", 4, 4),
                            "K {\n Angle 6\n Axiom F\n}\n");
  const std::string header = "Lsystem: 1\nderivation length: 2\nAxiom: F\n";
  const std::u32string model = decode_text(header + "F --> F\n\t[+F]\n\t[-F]\nendlsystem\n");
  expect_comment_round_trip(select_lines(model, 5, 5), header + "F --> F[-F]\nendlsystem\n");
  expect_comment_round_trip(select_lines(model, 4, 4), header + "endlsystem\n");
}

TEST(LineEditingTest, TogglingCommentTwiceRestoresEveryLineRange) {
  for (const std::u32string& text : {std::u32string(multiline_rule_grammar),
                                     std::u32string(U"// a\n; b\n#c\n\n#define k 1\n  \n/* d\n*/ axiom: F\n"),
                                     std::u32string(U"K {\n Angle 6 ; six\n Axiom F\n}\n"),
                                     std::u32string(U"Lsystem: 1\nAxiom: F\nF --> F\n\t[+F]\nendlsystem\n"),
                                     decode_text(load_bundled_source("palm").bytes)}) {
    const auto line_count = static_cast<std::uint32_t>(std::ranges::count(text, U'\n'));
    for (std::uint32_t first = 1; first <= line_count; ++first) {
      for (std::uint32_t last = first; last <= line_count; ++last) {
        TextBuffer buffer = select_lines(text, first, last);
        toggle_comment(buffer);
        if (buffer.get_text().size() < text.size()) continue;  // the lines were comments already
        toggle_comment(buffer);
        ASSERT_EQ(to_utf8(buffer.get_text()), to_utf8(text)) << first << " to " << last;
      }
    }
  }
}

}  // namespace
}  // namespace frond::gui

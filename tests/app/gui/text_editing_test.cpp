#include <gtest/gtest.h>

#include <random>

#include "app/gui/document/line_editing.hpp"
#include "app/gui/document/syntax_highlight.hpp"
#include "app/gui/document/text_buffer.hpp"
#include "app/gui/document/text_layout.hpp"
#include "frond/model.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::gui {
namespace {

void type_keys(TextBuffer& buffer, std::u32string_view keys) {
  for (const char32_t key : keys) buffer.insert_text({&key, 1});
}

void apply_random_edit(TextBuffer& buffer, std::mt19937& rng, const std::u32string& sample_text) {
  const auto move = static_cast<CaretMotion>(rng() % 8);
  const std::u32string fragment = sample_text.substr(rng() % sample_text.size(), rng() % 3);
  const auto edit_kind = rng() % 9;
  if (edit_kind == 0) buffer.insert_text(fragment);
  if (edit_kind == 1) buffer.erase_text(move);
  if (edit_kind == 2) buffer.move_caret(move, rng() % 2 == 0);
  if (edit_kind == 3) toggle_comment(buffer);
  if (edit_kind == 4) buffer.select_word();
  if (edit_kind == 5)
    buffer.replace_text(fragment + buffer.get_text().substr(buffer.get_caret()),
                        static_cast<UndoMergeMode>(rng() % 2));
  if (edit_kind == 6) buffer.undo();
  if (edit_kind == 7) indent_lines(buffer);
  if (edit_kind == 8) outdent_lines(buffer);
}

TEST(TextBufferTest, UndoesOneWordPerStep) {
  TextBuffer buffer;
  type_keys(buffer, U"F → FF");
  buffer.undo();
  EXPECT_EQ(buffer.get_text(), U"F →");
  buffer.redo();
  EXPECT_EQ(buffer.get_text(), U"F → FF");
  buffer.undo();
  type_keys(buffer, U"G");
  EXPECT_FALSE(buffer.can_redo());
}

TEST(TextBufferTest, UndoesDragInOneStepAndPreservesCaretPosition) {
  TextBuffer buffer(U"angle: 5\naxiom: F");
  buffer.move_caret(CaretMotion::end);
  buffer.replace_text(U"angle: 6\naxiom: F");
  buffer.replace_text(U"angle: 17.5\naxiom: F", UndoMergeMode::merge);
  EXPECT_EQ(buffer.get_caret(), buffer.get_text().size());
  buffer.end_undo_step();
  buffer.replace_text(U"angle: 9\naxiom: F", UndoMergeMode::merge);
  buffer.undo();
  EXPECT_EQ(buffer.get_text(), U"angle: 17.5\naxiom: F");
  buffer.undo();
  EXPECT_EQ(buffer.get_text(), U"angle: 5\naxiom: F");
}

TEST(TextBufferTest, MovesSelectsAndTogglesComments) {
  TextBuffer buffer(U"angle: 22.5\n\naxiom: F");
  buffer.set_caret(buffer.get_offset(1, 9));
  buffer.select_word();
  EXPECT_EQ(buffer.get_selected_text(), U"22.5");
  buffer.move_caret(CaretMotion::right);
  buffer.erase_text(CaretMotion::word_left);
  EXPECT_EQ(buffer.get_text(), U"angle: \n\naxiom: F");
  EXPECT_EQ(buffer.get_offset(2, 99), 8);
  buffer.select_range(CaretMotion::start, CaretMotion::end);
  toggle_comment(buffer);
  EXPECT_EQ(buffer.get_text(), U"# angle: \n\n# axiom: F");
  toggle_comment(buffer);
  EXPECT_EQ(buffer.get_text(), U"angle: \n\naxiom: F");
}

TEST(TextBufferTest, RandomEditsCanBeUndoneAndRedone) {
  const std::u32string initial_text = U"axiom: F\n\nF -> F[+F] δ\n";
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 rng(seed);
    TextBuffer buffer(initial_text);
    for (int edit_index = 0; edit_index < 40; ++edit_index) {
      apply_random_edit(buffer, rng, initial_text);
      ASSERT_LE(buffer.get_selection_end(), buffer.get_text().size()) << seed;
    }
    buffer.insert_text(U"end");
    const std::u32string final_text = buffer.get_text();
    while (buffer.can_undo()) buffer.undo();
    ASSERT_EQ(buffer.get_text(), initial_text) << seed;
    while (buffer.can_redo()) buffer.redo();
    ASSERT_EQ(buffer.get_text(), final_text) << seed;
  }
}

TEST(TextLayoutTest, WrapsAfterSpaceAndRoundTripsEveryOffset) {
  const std::u32string text = U"F -> FF [+F] FFFFFFFFFFFFFFF\n\nA\n";
  const TextLayout layout(text, 10);
  EXPECT_EQ(layout.get_rows()[0].end, 8);
  EXPECT_EQ(layout.get_rows().back().line, 4);
  for (std::size_t offset = 0; offset <= text.size(); ++offset) {
    EXPECT_LE(layout.get_column(offset), 10);
    EXPECT_EQ(layout.get_offset_at(static_cast<std::ptrdiff_t>(layout.get_row_index(offset)),
                                   static_cast<std::ptrdiff_t>(layout.get_column(offset))),
              offset);
  }
}

TEST(SyntaxHighlightTest, ClassifiesKeysSymbolsAndComments) {
  using enum TokenKind;
  EXPECT_EQ(classify_text(U"n=2 #\n# F\nA→F(1+x)[+"),
            (std::vector{key,    key,     number, comment, comment, plain,        comment,
                         plain,  comment, plain,  plain,   arrow,   step_command, plain,
                         number, plain,   plain,  plain,   bracket, turn_command}));
}

TEST(SyntaxHighlightTest, AcceptsEveryPrefixOfGrammar) {
  for (const char* name : {"palm", "stochastic-weeds", "anabaena"}) {
    const std::u32string text = U"/* é */ n=1; " + decode_text(load_bundled_source(name).bytes);
    for (std::size_t size = 0; size <= text.size(); ++size)
      ASSERT_EQ(classify_text(text.substr(0, size)).size(), size);
  }
}

}  // namespace
}  // namespace frond::gui

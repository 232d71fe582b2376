#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace frond::gui {

enum class CaretMotion : std::uint8_t {
  left,
  right,
  word_left,
  word_right,
  line_start,
  line_end,
  start,
  end
};

// Whether an edit starts a new undo step or merges into the previous one, as the edits of one drag do.
enum class UndoMergeMode : std::uint8_t { new_step, merge };

// Replaces `removed_count` characters at `offset` by `inserted`.
struct Splice {
  std::size_t offset = 0;
  std::size_t removed_count = 0;
  std::u32string_view inserted;
};

// `splices` are sorted by offset and do not overlap.
std::u32string apply_splices(std::u32string_view text, std::span<const Splice> splices);

// The lines exclude their terminators.
std::vector<std::u32string_view> split_text_lines(std::u32string_view text);

// Text with a caret, a selection and an undo history. Offsets count characters.
class TextBuffer {
 public:
  explicit TextBuffer(std::u32string text = {}) : text_(std::move(text)) {}

  [[nodiscard]] const std::u32string& get_text() const { return text_; }
  // Incremented by every change to the text.
  [[nodiscard]] std::uint64_t get_revision() const { return revision_; }
  [[nodiscard]] std::size_t get_caret() const { return caret_; }
  [[nodiscard]] std::size_t get_selection_start() const { return caret_ < anchor_ ? caret_ : anchor_; }
  [[nodiscard]] std::size_t get_selection_end() const { return caret_ < anchor_ ? anchor_ : caret_; }
  [[nodiscard]] std::u32string_view get_selected_text() const;
  // `line` and `column` are 1-based. `column` is clamped to the end of the line.
  [[nodiscard]] std::size_t get_offset(std::uint32_t line, std::uint32_t column) const;

  void set_caret(std::size_t offset, bool extends_selection = false);
  void set_selection(std::size_t anchor, std::size_t caret);
  void move_caret(CaretMotion motion, bool extends_selection = false);
  void select_range(CaretMotion start_motion, CaretMotion end_motion);
  void select_word();

  // Replaces the selection. Consecutively typed characters of one word form one undo step.
  void insert_text(std::u32string_view text);
  // Erases the selection or, if it is empty, the text from the caret to the target of `motion`.
  void erase_text(CaretMotion motion);
  // One undo step. The caret and the selection move with their text.
  void splice_text(std::span<const Splice> splices);
  // Replaces the whole text. The caret keeps its position relative to the unchanged prefix or suffix.
  void replace_text(std::u32string_view text, UndoMergeMode merge_mode = UndoMergeMode::new_step);
  // The next edit starts a new undo step regardless of its UndoMergeMode.
  void end_undo_step() { last_edit_kind_ = EditKind::none; }

  [[nodiscard]] bool can_undo() const { return applied_count_ > 0; }
  [[nodiscard]] bool can_redo() const { return applied_count_ < history_.size(); }
  void undo();
  void redo();

 private:
  enum class EditKind : std::uint8_t { none, typing, erasing, replacing };

  struct UndoRecord {
    std::size_t offset = 0;
    std::u32string removed;
    std::u32string inserted;
    UndoMergeMode merge_mode = UndoMergeMode::new_step;
    std::size_t caret = 0;  // before the edit
    std::size_t anchor = 0;
  };

  [[nodiscard]] std::size_t apply_motion(CaretMotion motion, std::size_t offset) const;
  void replace_range(std::size_t start, std::size_t end, std::u32string_view text, UndoMergeMode merge_mode);

  std::u32string text_;
  std::uint64_t revision_ = 0;
  std::size_t caret_ = 0;
  std::size_t anchor_ = 0;
  std::vector<UndoRecord> history_;
  std::size_t applied_count_ = 0;  // later records of history_ are undone
  EditKind last_edit_kind_ = EditKind::none;
};

}  // namespace frond::gui

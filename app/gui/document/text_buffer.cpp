#include "app/gui/document/text_buffer.hpp"

#include <algorithm>
#include <ranges>

#include "language/source/source_span.hpp"

namespace frond::gui {
namespace {

enum class CharacterClass : std::uint8_t { space, word, punctuation };

CharacterClass classify_character(char32_t character) {
  if (is_one_of(character, U" \t\n")) return CharacterClass::space;
  const bool is_word = is_letter(character) || is_digit(character) || is_one_of(character, U"_.");
  return is_word ? CharacterClass::word : CharacterClass::punctuation;
}

std::size_t find_run_start(std::u32string_view text, std::size_t offset, CharacterClass character_class) {
  while (offset > 0 && classify_character(text[offset - 1]) == character_class) --offset;
  return offset;
}

std::size_t find_run_end(std::u32string_view text, std::size_t offset, CharacterClass character_class) {
  while (offset < text.size() && classify_character(text[offset]) == character_class) ++offset;
  return offset;
}

}  // namespace

std::u32string apply_splices(std::u32string_view text, std::span<const Splice> splices) {
  std::u32string result;
  std::size_t copied_count = 0;
  for (const Splice& splice : splices) {
    result.append(text.substr(copied_count, splice.offset - copied_count)).append(splice.inserted);
    copied_count = splice.offset + splice.removed_count;
  }
  return result.append(text.substr(copied_count));
}

std::vector<std::u32string_view> split_text_lines(std::u32string_view text) {
  std::vector<std::u32string_view> lines;
  for (const auto line : std::views::split(text, U'\n')) lines.emplace_back(line.begin(), line.end());
  return lines;
}

std::u32string_view TextBuffer::get_selected_text() const {
  return std::u32string_view(text_).substr(get_selection_start(),
                                           get_selection_end() - get_selection_start());
}

std::size_t TextBuffer::get_offset(std::uint32_t line, std::uint32_t column) const {
  std::size_t start = 0;
  for (; line > 1 && start < text_.size(); --line)
    start = apply_motion(CaretMotion::right, apply_motion(CaretMotion::line_end, start));
  return std::min(start + std::max(column, 1U) - 1, apply_motion(CaretMotion::line_end, start));
}

std::size_t TextBuffer::apply_motion(CaretMotion motion, std::size_t offset) const {
  switch (motion) {
    case CaretMotion::left:
      return offset > 0 ? offset - 1 : 0;
    case CaretMotion::right:
      return std::min(offset + 1, text_.size());
    case CaretMotion::word_left:
      offset = find_run_start(text_, offset, CharacterClass::space);
      return offset > 0 ? find_run_start(text_, offset, classify_character(text_[offset - 1])) : 0;
    case CaretMotion::word_right:
      offset = find_run_end(text_, offset, CharacterClass::space);
      return find_run_end(text_, offset, classify_character(text_[offset]));
    case CaretMotion::line_start:
      return offset > 0 ? text_.rfind(U'\n', offset - 1) + 1 : 0;  // wraps to 0 on the first line
    case CaretMotion::line_end:
      return std::min(text_.find(U'\n', offset), text_.size());
    case CaretMotion::start:
      return 0;
    case CaretMotion::end:
      break;
  }
  return text_.size();
}

void TextBuffer::set_caret(std::size_t offset, bool extends_selection) {
  caret_ = std::min(offset, text_.size());
  if (!extends_selection) anchor_ = caret_;
  last_edit_kind_ = EditKind::none;
}

void TextBuffer::set_selection(std::size_t anchor, std::size_t caret) {
  set_caret(anchor);
  set_caret(caret, true);
}

void TextBuffer::move_caret(CaretMotion motion, bool extends_selection) {
  if (!extends_selection && caret_ != anchor_ &&
      (motion == CaretMotion::left || motion == CaretMotion::right)) {
    set_caret(motion == CaretMotion::left ? get_selection_start() : get_selection_end());
  } else {
    set_caret(apply_motion(motion, caret_), extends_selection);
  }
}

void TextBuffer::select_range(CaretMotion start_motion, CaretMotion end_motion) {
  set_selection(apply_motion(start_motion, get_selection_start()),
                apply_motion(end_motion, get_selection_end()));
}

void TextBuffer::select_word() {
  const bool follows_word = caret_ > 0 && classify_character(text_[caret_ - 1]) == CharacterClass::word;
  const CharacterClass character_class =
      follows_word ? CharacterClass::word : classify_character(text_[caret_]);
  set_selection(find_run_start(text_, caret_, character_class), find_run_end(text_, caret_, character_class));
}

void TextBuffer::replace_range(std::size_t start, std::size_t end, std::u32string_view text,
                               UndoMergeMode merge_mode) {
  history_.resize(applied_count_++);
  history_.push_back(
      {start, text_.substr(start, end - start), std::u32string(text), merge_mode, caret_, anchor_});
  text_.replace(start, end - start, text);
  ++revision_;
}

void TextBuffer::insert_text(std::u32string_view text) {
  const std::size_t start = get_selection_start();
  if (text.empty() && caret_ == anchor_) return;
  const bool is_single_character = text.size() == 1;
  const bool should_merge = last_edit_kind_ == EditKind::typing && is_single_character &&
                            classify_character(text.front()) != CharacterClass::space;
  replace_range(start, get_selection_end(), text,
                should_merge ? UndoMergeMode::merge : UndoMergeMode::new_step);
  set_caret(start + text.size());
  if (is_single_character) last_edit_kind_ = EditKind::typing;
}

void TextBuffer::erase_text(CaretMotion motion) {
  const std::size_t other_end = caret_ == anchor_ ? apply_motion(motion, caret_) : anchor_;
  if (other_end == caret_) return;
  const std::size_t start = std::min(caret_, other_end);
  replace_range(start, std::max(caret_, other_end), {},
                last_edit_kind_ == EditKind::erasing ? UndoMergeMode::merge : UndoMergeMode::new_step);
  set_caret(start);
  last_edit_kind_ = EditKind::erasing;
}

void TextBuffer::splice_text(std::span<const Splice> splices) {
  if (splices.empty()) return;
  const auto map_offset = [&](std::size_t offset) {
    // Text that is inserted at the start of a selection becomes part of it.
    const bool starts_selection = offset < get_selection_end();
    std::size_t mapped = offset;
    for (const Splice& splice : splices) {
      if (splice.offset > offset || (splice.offset == offset && starts_selection)) break;
      mapped = mapped + splice.inserted.size() - std::min(splice.removed_count, offset - splice.offset);
    }
    return mapped;
  };
  const std::size_t anchor = map_offset(anchor_);
  const std::size_t caret = map_offset(caret_);
  replace_text(apply_splices(text_, splices));
  set_selection(anchor, caret);
}

void TextBuffer::replace_text(std::u32string_view text, UndoMergeMode merge_mode) {
  if (merge_mode == UndoMergeMode::new_step) end_undo_step();
  if (text == text_) return;
  const auto prefix_size = static_cast<std::size_t>(std::ranges::mismatch(text_, text).in2 - text.begin());
  std::size_t end = text_.size();
  text.remove_prefix(prefix_size);
  for (; end > prefix_size && !text.empty() && text.back() == text_[end - 1]; --end) text.remove_suffix(1);

  replace_range(prefix_size, end, text,
                last_edit_kind_ == EditKind::replacing ? merge_mode : UndoMergeMode::new_step);
  for (std::size_t* offset : {&caret_, &anchor_}) {
    if (*offset > prefix_size)
      *offset = *offset >= end ? *offset - (end - prefix_size) + text.size() : prefix_size;
  }
  last_edit_kind_ = EditKind::replacing;
}

void TextBuffer::undo() {
  for (bool has_more = can_undo(); has_more;) {
    const UndoRecord& record = history_[--applied_count_];
    text_.replace(record.offset, record.inserted.size(), record.removed);
    ++revision_;
    set_selection(record.anchor, record.caret);
    has_more = record.merge_mode == UndoMergeMode::merge;
  }
}

void TextBuffer::redo() {
  for (bool has_more = can_redo(); has_more;) {
    const UndoRecord& record = history_[applied_count_++];
    text_.replace(record.offset, record.removed.size(), record.inserted);
    ++revision_;
    set_caret(record.offset + record.inserted.size());
    has_more = can_redo() && history_[applied_count_].merge_mode == UndoMergeMode::merge;
  }
}

}  // namespace frond::gui

#include "app/gui/widgets/text_editor.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "app/gui/document/line_editing.hpp"
#include "language/source/source_span.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::gui {
namespace {

std::optional<CaretMotion> get_caret_motion(const Keystroke& keystroke) {
  switch (keystroke.key) {
    case Keys::Left:
    case Keys::Backspace:
      return keystroke.control ? CaretMotion::word_left : CaretMotion::left;
    case Keys::Right:
    case Keys::Delete:
      return keystroke.control ? CaretMotion::word_right : CaretMotion::right;
    case Keys::Home:
      return keystroke.control ? CaretMotion::start : CaretMotion::line_start;
    case Keys::End:
      return keystroke.control ? CaretMotion::end : CaretMotion::line_end;
    default:
      return std::nullopt;
  }
}

// Returns the offset of the bracket that matches the one at `offset`, if it is within max_distance.
std::optional<std::size_t> find_matching_bracket(std::u32string_view text, std::size_t offset) {
  constexpr std::u32string_view brackets = U"[](){}";
  constexpr std::size_t max_distance = 2000;
  const std::size_t bracket_index = offset < text.size() ? brackets.find(text[offset]) : npos;
  if (bracket_index == npos) return std::nullopt;
  int depth = 0;
  // Decrementing `offset` past 0 wraps around, which ends the loop.
  for (std::size_t distance = 0; offset < text.size() && distance < max_distance;
       ++distance, bracket_index % 2 == 0 ? ++offset : --offset) {
    if (text[offset] == brackets[bracket_index]) ++depth;
    if (text[offset] == brackets[bracket_index ^ 1U] && --depth == 0) return offset;
  }
  return std::nullopt;
}

}  // namespace

ImVec2 TextEditor::CellGrid::get_cell_position(std::size_t row, std::size_t column) const {
  return {origin.x + static_cast<float>(column) * cell_size.x,
          origin.y + static_cast<float>(row) * cell_size.y};
}

void TextEditor::move_by_rows(TextBuffer& buffer, std::ptrdiff_t row_count, bool extends_selection) {
  if (!preferred_column_) preferred_column_ = layout_.get_column(buffer.get_caret());
  const auto row = static_cast<std::ptrdiff_t>(layout_.get_row_index(buffer.get_caret()));
  buffer.set_caret(layout_.get_offset_at(row + row_count, static_cast<std::ptrdiff_t>(*preferred_column_)),
                   extends_selection);
}

void TextEditor::handle_keystroke(TextBuffer& buffer, const Keystroke& keystroke) {
  const Keys::Key key = keystroke.key;
  if (key == Keys::Up || key == Keys::Down || key == Keys::PageUp || key == Keys::PageDown) {
    const std::ptrdiff_t row_count = key == Keys::Up || key == Keys::Down ? 1 : visible_row_count_;
    move_by_rows(buffer, key == Keys::Up || key == Keys::PageUp ? -row_count : row_count, keystroke.shift);
    return;
  }
  preferred_column_.reset();
  if (keystroke.character != 0 && !keystroke.control) buffer.insert_text({&keystroke.character, 1});
  if (key == Keys::Enter) buffer.insert_text(U"\n");
  if (key == Keys::Tab && keystroke.shift) outdent_lines(buffer);
  if (key == Keys::Tab && !keystroke.shift) indent_lines(buffer);
  if (key == Keys::Escape) has_focus = false;
  const std::optional<CaretMotion> motion = get_caret_motion(keystroke);
  if (!motion) return;
  if (key == Keys::Backspace || key == Keys::Delete) {
    buffer.erase_text(*motion);
  } else {
    buffer.move_caret(*motion, keystroke.shift);
  }
}

void TextEditor::handle_pointer(TextBuffer& buffer, const CellGrid& grid) {
  const PointerState pointer = ImGuiSfmlBackend::get_pointer_state();
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
  if (!ImGui::IsItemActive()) return;
  const std::size_t offset =
      layout_.get_offset_at(std::lround(std::floor((pointer.position.y - grid.origin.y) / grid.cell_size.y)),
                            std::lround((pointer.position.x - grid.origin.x) / grid.cell_size.x));
  if (!ImGui::IsItemActivated()) {
    if (is_selecting_) buffer.set_caret(offset, true);
    return;
  }
  has_focus = true;
  preferred_column_.reset();
  is_selecting_ = pointer.click_count < 2;
  buffer.set_caret(offset, pointer.shift);
  if (pointer.click_count == 2) buffer.select_word();
  if (pointer.click_count > 2) buffer.select_range(CaretMotion::line_start, CaretMotion::line_end);
}

void TextEditor::scroll_to_caret(const TextBuffer& buffer, const CellGrid& grid) {
  const float top =
      grid.get_cell_position(layout_.get_row_index(buffer.get_caret()), 0).y - ImGui::GetWindowPos().y;
  const float height = ImGui::GetWindowHeight();
  const float margin = grid.cell_size.y / 2;
  // A caret above or far below the visible rows is scrolled to the top.
  if (top < 0 || top > 1.5F * height) {
    ImGui::SetScrollY(ImGui::GetScrollY() + top - margin);
  } else if (top + grid.cell_size.y > height) {
    ImGui::SetScrollY(ImGui::GetScrollY() + top + grid.cell_size.y + margin - height);
  }
}

void TextEditor::draw_row(const TextBuffer& buffer, const CellGrid& grid, std::size_t index,
                          SourcePosition error_position) const {
  ImDrawList& draw_list = *ImGui::GetWindowDrawList();
  const TextLayout::Row& row = layout_.get_rows()[index];
  const ImVec2 start = grid.get_cell_position(index, 0);
  const float bottom = start.y + grid.cell_size.y;
  const auto get_x = [&](std::size_t offset) {
    return grid.get_cell_position(index, row.indent + offset - row.start).x;
  };

  const bool has_error = row.line == error_position.line;
  const bool has_caret =
      has_focus && row.line == layout_.get_rows()[layout_.get_row_index(buffer.get_caret())].line;
  if (has_error || has_caret)
    draw_list.AddRectFilled(
        {start.x - grid.gutter_width, start.y}, {grid.right, bottom},
        has_error ? colours::error_background : to_imgui_colour(colours::window_background));
  const std::size_t first = std::max(buffer.get_selection_start(), row.start);
  const std::size_t last =
      std::min(buffer.get_selection_end(), row.end + (buffer.get_text()[row.end] == U'\n' ? 1 : 0));
  if (first < last)
    draw_list.AddRectFilled({get_x(first), start.y}, {get_x(last), bottom},
                            has_focus ? colours::selection : colours::field_background);

  const float text_top = std::floor(start.y + (grid.cell_size.y - ImGui::GetFontSize()) / 3);
  if (row.indent == 0) {
    const std::string number = std::to_string(row.line);
    const ImU32 number_colour = has_caret ? colours::secondary_text : colours::tertiary_text;
    draw_list.AddText({start.x - (static_cast<float>(number.size()) + 1.5F) * grid.cell_size.x, text_top},
                      has_error ? colours::error : number_colour, number.c_str());
  }
  // Draw each character separately, since glyphs from a fallback font have a different width.
  for (std::size_t offset = row.start; offset < row.end; ++offset) {
    const char32_t character = buffer.get_text()[offset];
    if (character != U' ' && character != U'\t')
      draw_list.AddText({get_x(offset), text_top}, get_token_colour(token_kinds_[offset]),
                        to_printable({&character, 1}).c_str());
  }
}

void TextEditor::draw_decorations(const UiContext& ui, const TextBuffer& buffer, const CellGrid& grid,
                                  SourcePosition error_position) const {
  ImDrawList& draw_list = *ImGui::GetWindowDrawList();
  const auto get_position = [&](std::size_t offset) {
    return grid.get_cell_position(layout_.get_row_index(offset), layout_.get_column(offset));
  };
  const auto draw_underline = [&](std::size_t offset, ImU32 colour) {
    const ImVec2 position = get_position(offset);
    draw_list.AddRectFilled({position.x, position.y + grid.cell_size.y - ui.to_pixels(2)},
                            {position.x + grid.cell_size.x, position.y + grid.cell_size.y}, colour);
  };
  if (has_focus) {
    for (const std::size_t offset : {buffer.get_caret() - 1, buffer.get_caret()}) {
      const std::optional<std::size_t> match = find_matching_bracket(buffer.get_text(), offset);
      if (!match) continue;
      for (const std::size_t end : {offset, *match})
        draw_underline(end, get_token_colour(TokenKind::bracket));
      break;
    }
    const ImVec2 position = get_position(buffer.get_caret());
    draw_list.AddRectFilled({position.x - ui.to_pixels(1), position.y + ui.to_pixels(1)},
                            {position.x + ui.to_pixels(1), position.y + grid.cell_size.y - ui.to_pixels(1)},
                            colours::text);
  }
  if (error_position.line > 0)
    draw_underline(buffer.get_offset(error_position.line, error_position.column), colours::error);
}

void TextEditor::show(UiContext& ui, TextBuffer& buffer, std::uint64_t document_id,
                      SourcePosition error_position, ImVec2 size) {
  begin_inset_child("editor", size);
  ui.backend.push_font(FontRole::code);
  const float margin = ui.to_pixels(8);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  CellGrid grid{.origin = {},
                .cell_size = {ImGui::CalcTextSize("M").x, ImGui::GetFontSize() + ui.to_pixels(5)},
                .right = corner.x + size.x};
  const std::size_t digit_count =
      std::max<std::size_t>(std::to_string(layout_.get_rows().back().line).size(), 2);
  grid.gutter_width = std::round((static_cast<float>(digit_count) + 2.5F) * grid.cell_size.x);
  grid.origin = {corner.x + grid.gutter_width, corner.y + margin};
  visible_row_count_ = std::max(std::lround(size.y / grid.cell_size.y) - 1, 1L);

  const float text_width = size.x - grid.gutter_width - ImGui::GetStyle().ScrollbarSize;
  const LayoutKey current_key{document_id, buffer.get_revision(),
                              static_cast<std::size_t>(std::max(text_width / grid.cell_size.x, 1.0F))};
  const LayoutKey previous_key = std::exchange(layout_key_, current_key);
  if (current_key != previous_key) {
    layout_ = TextLayout(buffer.get_text(), current_key.column_count);
    token_kinds_ = classify_text(buffer.get_text());
  }

  const float height = static_cast<float>(layout_.get_rows().size()) * grid.cell_size.y + 2 * margin;
  ImGui::InvisibleButton(
      "text", {std::max(ImGui::GetContentRegionAvail().x, 1.0F), std::max({height, size.y, 1.0F})});
  handle_pointer(buffer, grid);
  // A slider edit also shifts the caret offset, but must not scroll the editor.
  const bool has_moved = std::exchange(previous_caret_, buffer.get_caret()) != buffer.get_caret();
  if (current_key.document_id != previous_key.document_id ||
      (has_moved && (has_focus || current_key.revision == previous_key.revision)))
    scroll_to_caret(buffer, grid);

  const auto first =
      static_cast<std::size_t>(std::max(ImGui::GetScrollY() - margin, 0.0F) / grid.cell_size.y);
  const std::size_t last =
      std::min(first + static_cast<std::size_t>(visible_row_count_) + 3, layout_.get_rows().size());
  for (std::size_t row = first; row < last; ++row) draw_row(buffer, grid, row, error_position);
  draw_decorations(ui, buffer, grid, error_position);
  ImGui::PopFont();
  ImGui::EndChild();
  ui.record_item_rect("editor");
}

}  // namespace frond::gui

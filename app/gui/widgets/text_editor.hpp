#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "app/gui/document/syntax_highlight.hpp"
#include "app/gui/document/text_buffer.hpp"
#include "app/gui/document/text_layout.hpp"
#include "app/gui/widgets/ui_context.hpp"

namespace frond::gui {

// An editor widget for a TextBuffer, with line numbers, syntax highlighting and an error marker.
class TextEditor {
 public:
  // `document_id` identifies the buffer. `error_position.line` is 0 if there is no error.
  void show(UiContext& ui, TextBuffer& buffer, std::uint64_t document_id, SourcePosition error_position,
            ImVec2 size);
  void handle_keystroke(TextBuffer& buffer, const Keystroke& keystroke);

  bool has_focus = false;

 private:
  struct CellGrid {
    ImVec2 origin;  // of the first cell of the first row
    ImVec2 cell_size;
    float gutter_width = 0;
    float right = 0;

    [[nodiscard]] ImVec2 get_cell_position(std::size_t row, std::size_t column) const;
  };
  struct LayoutKey {
    std::uint64_t document_id = 0;
    std::uint64_t revision = 0;
    std::size_t column_count = 0;

    bool operator==(const LayoutKey&) const = default;
  };

  void handle_pointer(TextBuffer& buffer, const CellGrid& grid);
  void move_by_rows(TextBuffer& buffer, std::ptrdiff_t row_count, bool extends_selection);
  void scroll_to_caret(const TextBuffer& buffer, const CellGrid& grid);
  void draw_row(const TextBuffer& buffer, const CellGrid& grid, std::size_t index,
                SourcePosition error_position) const;
  void draw_decorations(const UiContext& ui, const TextBuffer& buffer, const CellGrid& grid,
                        SourcePosition error_position) const;

  LayoutKey layout_key_;
  TextLayout layout_;
  std::vector<TokenKind> token_kinds_;
  std::size_t previous_caret_ = 0;
  std::optional<std::size_t> preferred_column_;  // kept during vertical caret movement
  std::ptrdiff_t visible_row_count_ = 1;
  bool is_selecting_ = false;
};

}  // namespace frond::gui

#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace frond::gui {

// Lays out text on a monospace grid. Long lines wrap, after a space if possible.
class TextLayout {
 public:
  struct Row {
    std::size_t start = 0;
    std::size_t end = 0;       // excludes the line terminator
    std::uint32_t line = 0;    // 1-based
    std::uint32_t indent = 0;  // in cells; nonzero only for a wrapped continuation
  };

  explicit TextLayout(std::u32string_view text = {}, std::size_t column_count = 80);

  // Never empty.
  [[nodiscard]] const std::vector<Row>& get_rows() const { return rows_; }
  [[nodiscard]] std::size_t get_row_index(std::size_t offset) const;
  [[nodiscard]] std::size_t get_column(std::size_t offset) const;
  // Returns the caret offset nearest to `row` and `column`.
  [[nodiscard]] std::size_t get_offset_at(std::ptrdiff_t row, std::ptrdiff_t column) const;

 private:
  std::vector<Row> rows_;
};

}  // namespace frond::gui

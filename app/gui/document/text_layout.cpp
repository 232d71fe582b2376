#include "app/gui/document/text_layout.hpp"

#include <algorithm>

namespace frond::gui {

TextLayout::TextLayout(std::u32string_view text, std::size_t column_count) {
  constexpr std::uint32_t wrap_indent = 2;
  column_count = std::max<std::size_t>(column_count, 8);
  std::uint32_t line = 1;
  for (std::size_t start = 0; start <= text.size(); ++line) {
    const std::size_t end = std::min(text.find(U'\n', start), text.size());
    std::uint32_t indent = 0;
    for (; end - start > column_count - indent; indent = wrap_indent) {
      const std::size_t available_columns = column_count - indent;
      const std::size_t length_to_space =
          text.substr(start, available_columns).rfind(U' ') + 1;  // npos wraps to 0
      const std::size_t length =
          length_to_space > available_columns / 2 ? length_to_space : available_columns;
      rows_.push_back({start, start + length, line, indent});
      start += length;
    }
    rows_.push_back({start, end, line, indent});
    start = end + 1;
  }
}

std::size_t TextLayout::get_row_index(std::size_t offset) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(rows_, offset, {}, &Row::start) - rows_.begin()) -
         1;
}

std::size_t TextLayout::get_column(std::size_t offset) const {
  const Row& row = rows_[get_row_index(offset)];
  return row.indent + offset - row.start;
}

std::size_t TextLayout::get_offset_at(std::ptrdiff_t row, std::ptrdiff_t column) const {
  if (row < 0) return 0;
  if (row >= std::ssize(rows_)) return rows_.back().end;
  const auto index = static_cast<std::size_t>(row);
  const Row& target_row = rows_[index];
  // The end of a wrapped row is the start of the next.
  const bool is_wrapped = index + 1 < rows_.size() && rows_[index + 1].indent > 0;
  const auto offset_in_row =
      static_cast<std::size_t>(std::max<std::ptrdiff_t>(column - target_row.indent, 0));
  return std::min(target_row.start + offset_in_row, target_row.end - (is_wrapped ? 1 : 0));
}

}  // namespace frond::gui

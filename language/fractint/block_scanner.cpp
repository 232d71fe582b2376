#include "language/fractint/block_scanner.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "language/fractint/byte_strings.hpp"

namespace frond::fractint {

bool Block::has_entry_name() const {
  constexpr std::array prefixes{"FRM:", "IFS:", "PAR:", "LSYS:"};
  const std::string upper = to_upper_case(name);
  return !name.empty() && upper != "COMMENT" &&
         std::ranges::none_of(prefixes, [&](const char* prefix) { return upper.starts_with(prefix); });
}

std::optional<Block> BlockScanner::get_next_block() {
  if (!next_block_) return std::nullopt;
  Block block = *std::exchange(next_block_, scan_block());
  block.is_last = !next_block_;
  if (next_block_) block.body = {block.body.data(), next_block_->header.data()};
  return block;
}

std::optional<Block> BlockScanner::scan_block() {
  const std::size_t start = offset_;
  if (skip_past_brace("{") == 0) return std::nullopt;
  Block block;
  block.header = text_.substr(0, offset_ - 1).substr(std::max(start, line_start_));
  const std::string_view trimmed_header = get_suffix(block.header, block.header.find_first_not_of(" \t"));
  block.name = trimmed_header.substr(0, std::min(trimmed_header.find_first_of(" \t(["), max_name_size));
  block.body = text_.substr(offset_);
  block.body_position = compute_position(offset_);

  const char brace = skip_past_brace("{}");
  block.is_closed = brace == '}';
  if (brace == '{') {
    const bool is_in_header = line_ == block.body_position.line;
    offset_ = is_in_header ? std::min(text_.find('\n', offset_), text_.size()) : line_start_;
  }
  return block;
}

// Counts columns incrementally from the previous call, since a line may contain any number of blocks.
SourcePosition BlockScanner::compute_position(std::size_t offset) {
  if (column_offset_ <= line_start_) {
    column_offset_ = line_start_;
    column_ = 1;
  }
  column_ += count_columns(text_.substr(column_offset_, offset - column_offset_));
  column_offset_ = offset;
  return {line_, column_};
}

char BlockScanner::skip_past_brace(std::string_view braces) {
  for (bool is_comment = false; offset_ < text_.size();) {
    const char byte = text_[offset_++];
    if (byte == '\n') {
      ++line_;
      line_start_ = offset_;
    }
    is_comment = byte == ';' || (is_comment && byte != '\n');
    if (!is_comment && (byte == braces.front() || byte == braces.back())) return byte;
  }
  return 0;
}

}  // namespace frond::fractint

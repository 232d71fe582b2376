#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "language/source/diagnostic.hpp"

namespace frond::fractint {

inline constexpr std::size_t max_name_size = 18;

// The text that a '{' opens, whether or not it is an entry.
struct Block {
  std::string_view header;  // the text before the '{' on its line
  std::string_view name;
  // Extends from after the '{' to the next block, since the '}' that closes the block may not end its
  // statements.
  std::string_view body;
  SourcePosition body_position;
  bool is_closed = false;  // a '}' precedes the next '{'
  bool is_last = false;

  // False for a comment block and for Fractint's other entry types.
  [[nodiscard]] bool has_entry_name() const;
};

class BlockScanner {
 public:
  // `text` is the result of normalise_bytes, and must outlive the blocks.
  explicit BlockScanner(std::string_view text) : text_(text), next_block_(scan_block()) {}

  std::optional<Block> get_next_block();

 private:
  std::optional<Block> scan_block();
  SourcePosition compute_position(std::size_t offset);
  // Advances past the next of `braces` outside a comment and returns it, or 0 at the end of the text.
  char skip_past_brace(std::string_view braces);

  std::string_view text_;
  std::size_t offset_ = 0;
  std::size_t line_start_ = 0;
  std::uint32_t line_ = 1;
  std::size_t column_offset_ = 0;  // the offset that `column_` corresponds to
  std::uint32_t column_ = 1;
  std::optional<Block> next_block_;
};

}  // namespace frond::fractint

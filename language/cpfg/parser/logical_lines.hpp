#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "language/cpfg/preprocessor/source_text.hpp"

namespace frond::cpfg {

enum class Keyword : std::uint8_t {
  none,
  lsystem,
  derivation_length,
  seed,
  ignore,
  consider,
  axiom,
  decomposition,
  homomorphism,
  maximum_depth,
  end,
  statement_block,
  arrays,
  ring
};

// A line joined with its continuation lines.
struct LogicalLine {
  SourceText text;
  Keyword keyword = Keyword::none;
  std::size_t head_size = 0;                // length of the keyword, or of the text before the arrow
  std::optional<std::size_t> arrow_size{};  // set for a production

  [[nodiscard]] SourceLocation get_location() const { return text.front().location; }
  [[nodiscard]] Cursor get_head() const {
    return Cursor(CharacterSpan(text).first(head_size), get_location());
  }
  // The text after the keyword or the arrow; otherwise the whole line.
  [[nodiscard]] Cursor get_body() const {
    return Cursor(CharacterSpan(text).subspan(head_size + arrow_size.value_or(0)), text.back().location);
  }
};

std::vector<LogicalLine> split_logical_lines(CharacterSpan text);

}  // namespace frond::cpfg

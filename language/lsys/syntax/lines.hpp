#pragma once

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <string>
#include <string_view>

#include "language/source/source_span.hpp"

namespace frond::lsys {

// Calls `visitor` with each non-blank line of `text`, trimmed.
void for_each_line(std::u32string_view text, const auto& visitor) {
  for (std::uint32_t number = 1; const auto characters : std::views::split(text, U'\n')) {
    const SourceSpan line = SourceSpan{{characters.begin(), characters.end()}, {number++, 1}}.trim_spaces();
    if (!line.empty()) visitor(line);
  }
}

// Overwrites `span`, a view into `text`, with spaces, so that all other characters keep their columns.
inline void blank_span(std::u32string& text, const SourceSpan& span) {
  std::fill_n(text.begin() + (span.text.data() - text.data()), span.size(), U' ');
}

}  // namespace frond::lsys

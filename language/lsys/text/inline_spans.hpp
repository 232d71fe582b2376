#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace frond::lsys {

enum class DelimiterKind : std::uint8_t {
  bold,    // unlikely to be symbols, even around a single word
  symbol,  // could be symbols at both ends of a word
  quote    // split_production handles quotes around a word
};

// A delimiter of Markdown inline spans that is also a valid symbol.
struct SpanDelimiter {
  std::u32string_view text;
  DelimiterKind kind;
  std::string_view description;
  std::u32string_view related_symbols{};  // their use suggests that `text` is a command too
};

// Blanks the pairs of `delimiter` that enclose keys, productions and words, unless the grammar uses it as a
// symbol. `is_markdown` is true if the text has other markup. Notes an ambiguous pair. Returns whether it
// blanked any.
bool blank_span_delimiters(std::u32string& text, const SpanDelimiter& delimiter, bool is_markdown,
                           std::vector<std::string>& notes);

}  // namespace frond::lsys

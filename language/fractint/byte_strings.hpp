#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace frond::fractint {

// Removes the byte-order mark, CRs and everything after Ctrl-Z, and replaces Unicode spaces and minus signs
// with ASCII. Other bytes are kept, even if they are invalid UTF-8.
std::string normalise_bytes(std::string_view bytes);

constexpr char to_upper_case(char byte) {
  return byte >= 'a' && byte <= 'z' ? static_cast<char>(byte - 'a' + 'A') : byte;
}
std::string to_upper_case(std::string_view text);

constexpr bool is_printable_ascii(char byte) { return byte >= ' ' && byte <= '~'; }

// The number of columns that `bytes` occupies in a diagnostic's source line.
std::uint32_t count_columns(std::string_view bytes);

// Replaces control characters and invalid UTF-8.
std::string to_printable_text(std::string_view bytes);
// Quotes `bytes` for a message.
std::string quote_bytes(std::string_view bytes);

// Clamps `offset` to the size of `text`.
constexpr std::string_view get_suffix(std::string_view text, std::size_t offset) {
  return text.substr(offset < text.size() ? offset : text.size());
}
constexpr std::string_view get_prefix_before(std::string_view text, char delimiter) {
  return text.substr(0, text.find(delimiter));
}

// Returns the first word and removes it from `text`, with the separators before it and one after it.
std::string_view consume_word(std::string_view& text, std::string_view separators);

}  // namespace frond::fractint

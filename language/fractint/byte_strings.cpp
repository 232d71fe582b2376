#include "language/fractint/byte_strings.hpp"

#include <algorithm>
#include <utility>

#include "language/source/source_span.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::fractint {
namespace {

// Decodes the two- or three-byte UTF-8 sequence at the start of `text`. Returns the character and its length
// in bytes, or zeros.
std::pair<char32_t, std::size_t> decode_leading_character(std::string_view text) {
  const auto first = static_cast<unsigned char>(text.front());
  const std::size_t length = first < 0xE0 ? 2 : 3;
  if (first < 0xC2 || first >= 0xF0 || text.size() < length) return {};
  char32_t character = first & 0x1FU;
  for (const char next : text.substr(1, length - 1)) {
    const auto byte = static_cast<unsigned char>(next);
    if ((byte & 0xC0U) != 0x80) return {};
    character = character << 6U | (byte & 0x3FU);
  }
  return character < 0x80 ? std::pair<char32_t, std::size_t>{} : std::pair{character, length};
}

}  // namespace

std::string normalise_bytes(std::string_view bytes) {
  using namespace std::string_view_literals;
  std::string utf8_text;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") || bytes.starts_with("\0\0\xFE\xFF"sv)) {
    utf8_text = to_utf8(decode_text(bytes));
    bytes = utf8_text;
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  bytes = get_prefix_before(bytes, '\x1A');
  const bool has_cr_line_endings = bytes.find('\n') == std::string_view::npos;

  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const auto [character, length] = decode_leading_character(bytes);
    const char32_t normalised = length == 0 ? 0 : normalise_character(character);
    const bool is_lookalike = normalised != 0 && normalised <= U'~';
    if (is_lookalike) {
      text += static_cast<char>(normalised);
    } else if (bytes.front() != '\r') {
      text += bytes.front();
    } else if (has_cr_line_endings) {
      text += '\n';
    }
    bytes.remove_prefix(is_lookalike ? length : 1);
  }
  return text;
}

std::string to_upper_case(std::string_view text) {
  std::string upper(text);
  for (char& byte : upper) byte = to_upper_case(byte);
  return upper;
}

std::uint32_t count_columns(std::string_view bytes) {
  const bool is_ascii =
      std::ranges::all_of(bytes, [](char byte) { return static_cast<unsigned char>(byte) < 0x80; });
  return static_cast<std::uint32_t>(is_ascii ? bytes.size() : decode_text(bytes).size());
}

std::string to_printable_text(std::string_view bytes) {
  return std::ranges::all_of(bytes, is_printable_ascii) ? std::string(bytes)
                                                        : to_printable(decode_text(bytes));
}

std::string quote_bytes(std::string_view bytes) { return quote_text(decode_text(bytes)); }

std::string_view consume_word(std::string_view& text, std::string_view separators) {
  text = get_suffix(text, text.find_first_not_of(separators));
  const std::string_view word = text.substr(0, text.find_first_of(separators));
  text = get_suffix(text, word.size() + 1);
  return word;
}

}  // namespace frond::fractint

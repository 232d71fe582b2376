#include "language/lsys/syntax/percent_encoding.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "language/source/text_decoding.hpp"

namespace frond::lsys {

std::string percent_encode(std::string_view text) {
  std::string encoded;
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    const auto byte = static_cast<unsigned char>(text[offset]);
    const bool is_outer_space = byte == ' ' && (offset == 0 || offset + 1 == text.size());
    const bool opens_comment = byte == '*' && encoded.ends_with('/');
    if (byte < ' ' || byte > '~' || byte == '%' || is_outer_space || opens_comment) {
      encoded += fmt::format("%{:02X}", byte);
    } else {
      encoded += text[offset];
    }
  }
  return encoded;
}

std::string percent_decode(const SourceSpan& text) {
  std::string bytes;
  for (SourceSpan rest = text; !rest.empty(); rest = rest.subspan(3)) {
    const std::size_t percent_offset = rest.text.find(U'%');
    bytes += to_utf8(rest.first(percent_offset).text);
    rest = rest.subspan(percent_offset);
    if (rest.empty()) break;
    if (!is_hex_digit(rest.peek(1)) || !is_hex_digit(rest.peek(2)))
      rest.throw_error("expected two hex digits after '%'; a literal '%' is '%25'");
    bytes += static_cast<char>(std::stoi(to_utf8(rest.text.substr(1, 2)), nullptr, 16));
  }
  // The space prevents a leading U+FEFF from being decoded as a byte-order mark.
  if (to_printable(decode_text(' ' + bytes)) != ' ' + bytes) text.throw_error("this is not printable UTF-8");
  return bytes;
}

}  // namespace frond::lsys

#pragma once

#include <string>
#include <string_view>

namespace frond {

inline constexpr char32_t replacement_character = U'\uFFFD';

// Decodes UTF-8, or the encoding given by a byte-order mark. Invalid sequences become
// `replacement_character`, and all line endings become '\n'.
std::u32string decode_text(std::string_view bytes);

std::string to_utf8(std::u32string_view text);

// Whether `character` is a C0, C1 or bidirectional control, which a terminal would interpret.
bool is_control(char32_t character);

// Converts to UTF-8 that is safe to print, with one output character per character of `text`.
std::string to_printable(std::u32string_view text);

// Maps a Unicode variant of a space, minus, quote, arrow or other sign to its canonical character. Returns
// any other `character` unchanged.
char32_t normalise_character(char32_t character);

}  // namespace frond

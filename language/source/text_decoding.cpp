#include "language/source/text_decoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <system_error>

#include "frond/errors.hpp"

namespace frond {
namespace {

using namespace std::string_view_literals;

constexpr const char* native_utf32 = std::endian::native == std::endian::little ? "UTF-32LE" : "UTF-32BE";

struct Encoding {
  std::string_view byte_order_mark;
  const char* name;
  std::size_t unit_bytes;
};

// The first entry whose byte-order mark starts the file applies. UTF-16LE's is a prefix of UTF-32LE's, so
// UTF-32LE comes first.
constexpr std::array encodings{
    Encoding{"\xFF\xFE\0\0"sv, "UTF-32LE", 4}, Encoding{"\0\0\xFE\xFF"sv, "UTF-32BE", 4},
    Encoding{"\xFF\xFE", "UTF-16LE", 2},       Encoding{"\xFE\xFF", "UTF-16BE", 2},
    Encoding{"\xEF\xBB\xBF", "UTF-8", 1},      Encoding{"", "UTF-8", 1}};

struct HomoglyphGroup {
  char32_t canonical;
  std::u32string_view variants;
};

// Excludes the em dash, because editors also autocorrect two hyphens to it.
constexpr std::array homoglyph_groups{
    HomoglyphGroup{U' ', U"\t\v\f\u00A0\u00AD\u202F\u205F\u2060\u3000\uFEFF"},
    HomoglyphGroup{U'-', U"\u2010\u2011\u2012\u2013\u2212\u2796\uFE63\u02D7"}, HomoglyphGroup{U'^', U"∧ˆ"},
    HomoglyphGroup{U'\'', U"‘’′"}, HomoglyphGroup{U'"', U"“”„"}, HomoglyphGroup{U'°', U"◦º˚∘"},
    HomoglyphGroup{U'*', U"∗"}, HomoglyphGroup{U'|', U"∣"}, HomoglyphGroup{U'ε', U"ϵ"},
    HomoglyphGroup{U'δ', U"𝛿"}, HomoglyphGroup{U'θ', U"𝜃ϑ"},
    // U+F0E0 is the Wingdings arrow that Word substitutes for "-->".
    HomoglyphGroup{U'→', U"⇒⟶⟹↦⟼⇨➔➙➜➝➞➡⭢\uF0E0"}};

struct IconvDeleter {
  void operator()(iconv_t converter) const { iconv_close(converter); }
};

// Skips `unit_bytes` at each invalid sequence and writes `substitute`. `capacity` must hold the result.
template <typename Output>
Output convert_encoding(std::string_view bytes, const char* source_encoding, const char* target_encoding,
                        std::size_t unit_bytes, std::size_t capacity,
                        typename Output::value_type substitute) {
  iconv_t descriptor = iconv_open(target_encoding, source_encoding);
  if (std::bit_cast<std::intptr_t>(descriptor) == -1) {
    throw Error(std::string("cannot convert text from ") + source_encoding + ": " +
                std::generic_category().message(errno));
  }
  const std::unique_ptr<void, IconvDeleter> converter(descriptor);

  Output output(capacity, substitute);
  char* source = const_cast<char*>(bytes.data());  // iconv only reads it
  char* target = reinterpret_cast<char*>(output.data());
  std::size_t source_bytes_left = bytes.size();
  std::size_t target_bytes_left = capacity * sizeof substitute;
  while (source_bytes_left > 0) {
    iconv(converter.get(), &source, &source_bytes_left, &target, &target_bytes_left);
    if (source_bytes_left == 0) break;
    const std::size_t skipped_bytes = std::min(unit_bytes, source_bytes_left);
    source += skipped_bytes;
    source_bytes_left -= skipped_bytes;
    target = std::copy_n(reinterpret_cast<const char*>(&substitute), sizeof substitute, target);
    target_bytes_left -= sizeof substitute;
  }
  output.resize(capacity - target_bytes_left / sizeof substitute);
  return output;
}

void normalise_line_endings(std::u32string& text) {
  std::size_t output_size = 0;
  char32_t previous = 0;
  for (const char32_t character : text) {
    const bool is_line_ending = U"\r\u0085\u2028\u2029"sv.find(character) != std::u32string_view::npos;
    if (character != U'\n' || previous != U'\r') text[output_size++] = is_line_ending ? U'\n' : character;
    previous = character;
  }
  text.resize(output_size);
}

}  // namespace

std::u32string decode_text(std::string_view bytes) {
  const Encoding& encoding = *std::ranges::find_if(
      encodings, [&](const Encoding& candidate) { return bytes.starts_with(candidate.byte_order_mark); });
  bytes.remove_prefix(encoding.byte_order_mark.size());
  auto text = convert_encoding<std::u32string>(bytes, encoding.name, native_utf32, encoding.unit_bytes,
                                               bytes.size(), replacement_character);
  if (text.ends_with(U'\x1A')) text.pop_back();  // DOS end-of-file character
  normalise_line_endings(text);
  return text;
}

std::string to_utf8(std::u32string_view text) {
  // Opening a converter costs far more than converting a number or a name.
  if (std::ranges::all_of(text, [](char32_t character) { return character < 0x80; }))
    return {text.begin(), text.end()};
  const std::string_view bytes(reinterpret_cast<const char*>(text.data()), text.size() * sizeof(char32_t));
  return convert_encoding<std::string>(bytes, native_utf32, "UTF-8", sizeof(char32_t), bytes.size(), '?');
}

bool is_control(char32_t character) {
  const auto is_in_range = [&](char32_t first, char32_t last) {
    return character >= first && character <= last;
  };
  const bool is_bidi_control = is_in_range(0x202A, 0x202E) || is_in_range(0x2066, 0x2069);
  return character < U' ' || is_in_range(0x7F, 0x9F) || is_bidi_control;
}

std::string to_printable(std::u32string_view text) {
  std::u32string sanitised(text);
  std::ranges::replace(sanitised, U'\t', U' ');
  std::ranges::replace_if(sanitised, is_control, replacement_character);
  return to_utf8(sanitised);
}

char32_t normalise_character(char32_t character) {
  if (character >= U' ' && character <= U'~') return character;
  const bool is_typographic_space = character >= 0x2000 && character <= 0x200F;
  if (is_typographic_space) return U' ';
  const bool is_full_width = character >= U'！' && character <= U'～';
  if (is_full_width) return character - U'！' + U'!';
  for (const auto& [canonical, variants] : homoglyph_groups) {
    if (variants.find(character) != std::u32string_view::npos) return canonical;
  }
  return character;
}

}  // namespace frond

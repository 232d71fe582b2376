#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "language/source/diagnostic.hpp"

namespace frond {

inline constexpr std::size_t npos = std::u32string_view::npos;

// A substring of one source line, with its position.
struct SourceSpan {
  std::u32string_view text;
  SourcePosition position;

  [[nodiscard]] bool empty() const { return text.empty(); }
  [[nodiscard]] std::size_t size() const { return text.size(); }
  // The character at `offset`, or 0 beyond the end.
  [[nodiscard]] char32_t peek(std::size_t offset) const { return offset < size() ? text[offset] : 0; }
  [[nodiscard]] bool contains_any(std::u32string_view characters) const {
    return text.find_first_of(characters) != npos;
  }

  // Clamps `offset` to size().
  [[nodiscard]] SourceSpan subspan(std::size_t offset) const;
  [[nodiscard]] SourceSpan first(std::size_t count) const { return {text.substr(0, count), position}; }
  [[nodiscard]] SourceSpan trim_spaces() const;
  // Trims spaces and removes enclosing quotes, if any.
  [[nodiscard]] SourceSpan strip_quotes() const;

  // The offset of the first of `characters` at or after `offset`, skipping parentheses opened from there on;
  // or npos.
  [[nodiscard]] std::size_t find_outside_parentheses(std::u32string_view characters,
                                                     std::size_t offset = 0) const;
  // Splits at `separators` outside parentheses. Trims the parts and omits empty ones.
  [[nodiscard]] std::vector<SourceSpan> split(std::u32string_view separators) const;
  // The offset of `part`, which must be a subspan of this span.
  [[nodiscard]] std::size_t get_offset(const SourceSpan& part) const {
    return part.position.column - position.column;
  }

  // Throws a GrammarError at `position`.
  [[noreturn]] void throw_error(const std::string& message) const;
};

// Quotes `text` for a message, truncated to 30 characters.
std::string quote_text(std::u32string_view text);

constexpr bool is_digit(char32_t character) { return character >= U'0' && character <= U'9'; }
constexpr bool is_lower(char32_t character) { return character >= U'a' && character <= U'z'; }
constexpr bool is_upper(char32_t character) { return character >= U'A' && character <= U'Z'; }
constexpr bool is_letter(char32_t character) { return is_lower(character) || is_upper(character); }
constexpr bool is_hex_digit(char32_t character) {
  return is_digit(character) || (character >= U'a' && character <= U'f') ||
         (character >= U'A' && character <= U'F');
}
constexpr char32_t to_lower(char32_t character) {
  return is_upper(character) ? character - U'A' + U'a' : character;
}
constexpr bool is_one_of(char32_t character, std::u32string_view characters) {
  return characters.find(character) != npos;
}

// `prefix` is in lower case.
bool starts_with_ignoring_case(std::u32string_view text, std::u32string_view prefix);

// Finds "->", "=>" or a variant of them. The first character of `statement` is never part of an arrow.
std::optional<SourceSpan> find_explicit_arrow(const SourceSpan& statement);

}  // namespace frond

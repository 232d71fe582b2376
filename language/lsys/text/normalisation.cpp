#include "language/lsys/text/normalisation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "language/lsys/text/markdown.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::lsys {
namespace {

[[noreturn]] void throw_error_at_offset(std::u32string_view text, std::size_t offset,
                                        const std::string& message) {
  const std::u32string_view before = text.substr(0, offset);
  const std::size_t line_start = before.rfind(U'\n') + 1;  // npos wraps to 0 on the first line
  throw GrammarError({{static_cast<std::uint32_t>(std::ranges::count(before, U'\n') + 1),
                       static_cast<std::uint32_t>(offset - line_start + 1)},
                      message});
}

bool starts_line_comment(std::u32string_view text) {
  constexpr std::array<std::u32string_view, 4> directives{U"#define", U"#ignore", U"#consider", U"#include"};
  const auto starts_with_directive = [&](std::u32string_view directive) {
    return starts_with_ignoring_case(text, directive) &&
           !is_letter(SourceSpan{text, {}}.peek(directive.size()));
  };
  if (text.starts_with(U'#')) return std::ranges::none_of(directives, starts_with_directive);
  return text.starts_with(U"//") || text.starts_with(U';');
}

// Returns the length of the comment at `offset`, or 0 if there is none.
std::size_t get_comment_length(std::u32string_view text, std::size_t offset, bool is_first_on_line) {
  const std::u32string_view rest = text.substr(offset);
  if (is_first_on_line && starts_line_comment(rest)) return std::min(rest.find(U'\n'), rest.size());
  if (!rest.starts_with(U"/*")) return 0;
  const std::size_t end = rest.find(U"*/", 2);
  if (end == npos) throw_error_at_offset(text, offset, "this comment is never closed with '*/'");
  return end + 2;
}

// Whether `comment` could be a sequence of symbols. False for prose and for a commented-out production or
// key.
bool could_be_symbols(const SourceSpan& comment) {
  if (comment.text.starts_with(U"/*") || comment.find_outside_parentheses(U">=→") != npos) return false;
  const SourceSpan rest = comment.subspan(comment.text.find_first_not_of(U"#/;"));
  const bool is_spaced_comment = rest.peek(0) == U' ' && comment.get_offset(rest) <= 2;
  if (is_spaced_comment || rest.trim_spaces().empty()) return false;
  const std::u32string_view word = rest.trim_spaces().text.substr(0, rest.trim_spaces().text.find(U' '));
  return std::ranges::count_if(word, is_lower) < 2 || std::ranges::all_of(word, is_hex_digit) ||
         word.find_first_of(U"([") != npos;
}

// Whether the comment at `offset` is on a single line and is followed only by spaces.
bool is_rest_of_line(std::u32string_view text, std::size_t offset, std::size_t length) {
  const std::size_t next = text.find_first_not_of(U' ', offset + length);
  return text.substr(offset, length).find(U'\n') == npos && (next == npos || text[next] == U'\n');
}

void blank_comments(std::u32string& text) {
  bool is_first_on_line = true;
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    if (text[offset] == U' ') continue;
    const std::size_t length = get_comment_length(text, offset, is_first_on_line);
    const bool is_ambiguous =
        length > 0 && could_be_symbols({std::u32string_view(text).substr(offset, length), {}});
    const bool is_line_comment = length > 0 && is_first_on_line && is_rest_of_line(text, offset, length);
    for (char32_t& character : std::span(text).subspan(offset, length)) {
      if (character != U'\n') character = U' ';
    }
    if (is_line_comment) text[offset] = is_ambiguous ? ambiguous_comment_marker : line_comment_marker;
    if (text[offset] != U' ') is_first_on_line = text[offset] == U'\n';
  }
}

}  // namespace

std::u32string normalise_text(std::u32string text, std::vector<std::string>& notes) {
  if (const std::size_t null_offset = text.find(U'\0'); null_offset != npos) {
    throw_error_at_offset(
        text, null_offset,
        "a null byte: this is not text, or it is UTF-16 without a byte-order mark; save it as UTF-8");
  }
  std::ranges::transform(text, text.begin(), normalise_character);
  const std::u32string commented_text = text;
  blank_comments(text);
  blank_markdown(text, commented_text, notes);
  return text;
}

std::u32string normalise_text(std::u32string text) {
  std::vector<std::string> notes;
  return normalise_text(std::move(text), notes);
}

void require_printable(const SourceSpan& span) {
  for (std::size_t offset = 0; offset < span.size(); ++offset) {
    const char32_t character = span.text[offset];
    if (character == replacement_character)
      span.subspan(offset).throw_error("this is not valid UTF-8; save the file as UTF-8");
    if (is_control(character)) {
      span.subspan(offset).throw_error(
          fmt::format("control character U+{:04X} is not allowed in a grammar", std::uint32_t{character}));
    }
  }
}

}  // namespace frond::lsys

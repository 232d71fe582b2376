#include "language/source/source_span.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "language/source/text_decoding.hpp"

namespace frond {
namespace {

constexpr std::u32string_view arrow_line_characters = U"-=—";

std::optional<SourceSpan> find_first_explicit_arrow(const SourceSpan& text) {
  constexpr std::size_t max_line_length = 3;
  for (std::size_t head_offset = 0; head_offset < text.size(); ++head_offset) {
    if (text.text[head_offset] == U'→') return text.subspan(head_offset).first(1);
    if (text.text[head_offset] != U'>' || head_offset == 0 ||
        !is_one_of(text.text[head_offset - 1], arrow_line_characters))
      continue;
    std::size_t start = head_offset - 1;
    while (start > 0 && head_offset - start < max_line_length &&
           text.text[start - 1] == text.text[head_offset - 1])
      --start;
    return text.subspan(start).first(head_offset + 1 - start);
  }
  return std::nullopt;
}

}  // namespace

SourceSpan SourceSpan::subspan(std::size_t offset) const {
  offset = std::min(offset, size());
  return {text.substr(offset), {position.line, position.column + static_cast<std::uint32_t>(offset)}};
}

SourceSpan SourceSpan::trim_spaces() const {
  const SourceSpan rest = subspan(text.find_first_not_of(U' '));
  return rest.empty() ? rest : rest.first(rest.text.find_last_not_of(U' ') + 1);
}

SourceSpan SourceSpan::strip_quotes() const {
  const SourceSpan trimmed = trim_spaces();
  const bool is_quoted =
      is_one_of(trimmed.peek(0), U"\"'") && trimmed.text.find(trimmed.peek(0), 1) == trimmed.size() - 1;
  return is_quoted ? trimmed.subspan(1).first(trimmed.size() - 2).trim_spaces() : trimmed;
}

std::size_t SourceSpan::find_outside_parentheses(std::u32string_view characters, std::size_t offset) const {
  for (std::size_t depth = 0; offset < size(); ++offset) {
    const char32_t character = text[offset];
    if (depth == 0 && is_one_of(character, characters)) return offset;
    if (character == U'(') ++depth;
    if (character == U')' && depth > 0) --depth;
  }
  return npos;
}

std::vector<SourceSpan> SourceSpan::split(std::u32string_view separators) const {
  std::vector<SourceSpan> parts;
  for (SourceSpan rest = *this; !rest.empty();) {
    const SourceSpan part = rest.first(rest.find_outside_parentheses(separators));
    if (!part.trim_spaces().empty()) parts.push_back(part.trim_spaces());
    rest = rest.subspan(part.size() + 1);
  }
  return parts;
}

void SourceSpan::throw_error(const std::string& message) const { throw GrammarError({position, message}); }

std::string quote_text(std::u32string_view text) {
  constexpr std::size_t max_length = 30;
  return fmt::format("'{}{}'", to_printable(text.substr(0, max_length)),
                     text.size() > max_length ? "..." : "");
}

bool starts_with_ignoring_case(std::u32string_view text, std::u32string_view prefix) {
  return std::ranges::equal(text.substr(0, prefix.size()), prefix, {}, to_lower);
}

std::optional<SourceSpan> find_explicit_arrow(const SourceSpan& statement) {
  const auto arrow = find_first_explicit_arrow(statement.subspan(1));
  if (!arrow) return std::nullopt;
  // In "*<->* -> +" the first "->" is the predecessor '-' and a context delimiter.
  const std::size_t offset = statement.get_offset(*arrow);
  if (arrow->text != U"->" || !statement.first(offset).trim_spaces().text.ends_with(U'<')) return arrow;
  return find_first_explicit_arrow(statement.subspan(offset + arrow->size())).value_or(*arrow);
}

}  // namespace frond

#include "app/gui/document/syntax_highlight.hpp"

#include <algorithm>
#include <span>

#include "app/gui/document/text_buffer.hpp"
#include "language/lsys/heuristics/heuristics.hpp"
#include "language/lsys/syntax/keys.hpp"
#include "language/lsys/syntax/production_text.hpp"
#include "language/lsys/syntax/statement_splitter.hpp"
#include "language/lsys/text/normalisation.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::gui {
namespace {

constexpr std::size_t max_highlighted_characters = 1 << 18;

void fill_token_kind(std::span<TokenKind> token_kinds, const SourceSpan& span, TokenKind token_kind) {
  if (!span.empty())
    std::ranges::fill(token_kinds.subspan(span.position.column - 1, span.size()), token_kind);
}

// Inside parentheses, characters are expression operators, not turtle commands.
void classify_characters(std::span<TokenKind> token_kinds, const SourceSpan& span, bool has_symbols) {
  int depth = 0;
  bool is_in_name = false;
  for (std::size_t offset = 0; offset < span.size(); ++offset) {
    const char32_t character = span.text[offset];
    depth += static_cast<int>(character == U'(') - static_cast<int>(character == U')');
    is_in_name = is_letter(character) || character == U'#' || (is_in_name && is_digit(character));
    const bool is_in_word =
        is_letter(character) && is_lower(span.peek(offset + 1)) && is_lower(span.peek(offset + 2));
    const bool ends_word = is_lower(character) && offset > 0 && is_letter(span.peek(offset - 1));
    TokenKind token_kind = TokenKind::plain;
    if (!is_in_name && (is_digit(character) || (character == U'.' && is_digit(span.peek(offset + 1))))) {
      token_kind = TokenKind::number;
    } else if (has_symbols && depth <= 0 && character != U')' && !is_in_word && !ends_word) {
      token_kind = get_token_kind(lsys::make_default_symbol_info({&character, 1}).command);
    }
    fill_token_kind(token_kinds, span.subspan(offset).first(1), token_kind);
  }
}

void classify_line(std::span<TokenKind> token_kinds, SourceSpan line) {
  for (line = line.trim_spaces(); !line.empty() && line.peek(0) != lsys::ambiguous_comment_marker;) {
    const SourceSpan remaining_line = line;
    const SourceSpan statement = lsys::consume_statement(line);
    if (line.empty() && remaining_line.subspan(statement.size()).contains_any(U"#/")) {
      fill_token_kind(token_kinds, remaining_line.subspan(statement.size()), TokenKind::comment);
    }
    if (const auto setting = lsys::match_setting(statement)) {
      fill_token_kind(token_kinds, statement, TokenKind::key);
      classify_characters(token_kinds, setting->value,
                          lsys::has_symbol_value(setting->key) || lsys::is_heading(setting->key));
    } else {
      classify_characters(token_kinds, statement, true);
      if (const auto arrow = lsys::find_arrow(statement))
        fill_token_kind(token_kinds, *arrow, TokenKind::arrow);
    }
  }
}

}  // namespace

TokenKind get_token_kind(Command command) {
  using enum Command;
  switch (command) {
    case none:
      return TokenKind::plain;
    case draw:
    case move:
    case disc:
    case sphere:
      return TokenKind::step_command;
    case turn_left:
    case turn_right:
    case turn_around:
    case pitch_up:
    case pitch_down:
    case roll_left:
    case roll_right:
    case roll_to_horizontal:
      return TokenKind::turn_command;
    case push:
    case pop:
    case open_polygon:
    case close_polygon:
      return TokenKind::bracket;
    default:
      return TokenKind::style_command;
  }
}

std::vector<TokenKind> classify_text(std::u32string_view text) {
  std::vector<TokenKind> token_kinds(text.size(), TokenKind::plain);
  if (text.size() > max_highlighted_characters) return token_kinds;
  try {
    const std::u32string normalised = lsys::normalise_text(std::u32string(text));
    for (const std::u32string_view line : split_text_lines(normalised)) {
      const auto start = static_cast<std::size_t>(line.data() - normalised.data());
      classify_line(std::span(token_kinds).subspan(start), {line, {1, 1}});
    }
    for (std::size_t offset = 0; offset < text.size(); ++offset) {
      if (normalised[offset] != normalise_character(text[offset])) token_kinds[offset] = TokenKind::comment;
    }
  } catch (const GrammarError&) {
    return token_kinds;  // a partial result; AsyncParser reports the error
  }
  return token_kinds;
}

}  // namespace frond::gui

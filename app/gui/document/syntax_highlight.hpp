#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace frond {
enum class Command : std::uint8_t;
}  // namespace frond

namespace frond::gui {

enum class TokenKind : std::uint8_t {
  plain,
  comment,
  key,
  number,
  arrow,
  step_command,
  turn_command,
  bracket,
  style_command
};

TokenKind get_token_kind(Command command);

// Returns one TokenKind per character. The classification is lexical, so it works on text with errors. Text
// longer than max_highlighted_characters is all TokenKind::plain.
std::vector<TokenKind> classify_text(std::u32string_view text);

}  // namespace frond::gui

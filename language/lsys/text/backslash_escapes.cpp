#include "language/lsys/text/backslash_escapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "language/lsys/syntax/lines.hpp"
#include "language/lsys/text/list_markers.hpp"

namespace frond::lsys {
namespace {

struct BackslashUsage {
  std::size_t count = 0;
  SourceSpan first_escape;
  bool has_roll = false;  // a backslash that cannot be an escape
  bool has_escaped_arrow = false;
  bool has_typical_escape = false;  // starts a word or precedes "--", as converters emit
  bool has_unescaped_bracket = false;
  bool has_other_rotation = false;
  std::set<char32_t> escaped_characters;  // excluding typical escapes
  std::set<char32_t> unescaped_signs;     // on lines that have a backslash

  void add_line(const SourceSpan& line) {
    has_other_rotation |= line.find_outside_parentheses(U"&^/") != npos;
    const bool has_backslash = line.contains_any(U"\\");
    for (std::size_t offset = 0; offset < line.size(); ++offset) {
      const char32_t character = line.peek(offset);
      if (character == U'\\') add_backslash(line, offset);
      if (line.peek(offset - 1) == U'\\') continue;
      has_unescaped_bracket |= is_one_of(character, U"[]");
      if (has_backslash && is_one_of(character, U"+-") && !is_one_of(line.peek(offset + 1), U"->"))
        unescaped_signs.insert(character);
    }
  }

  // A Markdown converter that escapes a sign within a word escapes every occurrence of it.
  [[nodiscard]] bool is_inconsistent() const {
    return std::ranges::any_of(unescaped_signs,
                               [&](char32_t sign) { return escaped_characters.contains(sign); });
  }

 private:
  void add_backslash(const SourceSpan& line, std::size_t offset) {
    const SourceSpan rest = line.subspan(offset + 1);
    const char32_t previous = line.peek(offset - 1);
    if (count++ == 0) first_escape = line.subspan(offset).first(2);
    const bool is_arrow_head = rest.peek(0) == U'>' && is_one_of(previous, U"-=");
    has_roll |= !is_arrow_head && !is_one_of(rest.peek(0), U"[]+-*_!#");
    // "\->" is a production for the roll symbol unless a predecessor and a space precede it.
    const bool is_after_predecessor = previous == U' ' && !is_one_of(line.peek(offset - 2), U"<,;:");
    has_escaped_arrow |= is_arrow_head || (is_after_predecessor &&
                                           (rest.text.starts_with(U"->") || rest.text.starts_with(U"-->")));
    const bool is_typical =
        is_one_of(rest.peek(0), U"+-") && (previous == U' ' || rest.text.starts_with(U"--"));
    has_typical_escape |= is_typical;
    if (!is_typical) escaped_characters.insert(rest.peek(0));
  }
};

BackslashUsage find_backslash_usage(std::u32string_view text) {
  BackslashUsage usage;
  if (text.find(U'\\') != npos)
    for_each_line(text, [&](const SourceSpan& line) { usage.add_line(skip_list_marker(line)); });
  return usage;
}

void blank_backslashes(std::u32string& text) {
  // A space would split the arrow "-\>", so the spaces that replace its backslashes go before the arrow.
  for (std::size_t arrow_head = text.find(U"\\>"); arrow_head != npos;
       arrow_head = text.find(U"\\>", arrow_head + 2)) {
    const std::size_t start = text.find_last_not_of(U"-=\\", arrow_head) + 1;  // npos wraps to 0
    std::u32string arrow_prefix = text.substr(start, arrow_head + 1 - start);
    arrow_prefix.insert(0, std::erase(arrow_prefix, U'\\'), U' ');
    text.replace(start, arrow_prefix.size(), arrow_prefix);
  }
  std::ranges::replace(text, U'\\', U' ');
}

}  // namespace

bool blank_unambiguous_escapes(std::u32string& text) {
  const BackslashUsage usage = find_backslash_usage(text);
  // A roll directly before every ']' would have no effect.
  const bool has_escaped_brackets = usage.escaped_characters.contains(U'[') &&
                                    usage.escaped_characters.contains(U']') && !usage.has_unescaped_bracket;
  if (usage.has_roll || !(has_escaped_brackets || usage.has_escaped_arrow)) return false;
  blank_backslashes(text);
  return true;
}

bool blank_sign_escapes(std::u32string& text, bool is_markdown, std::vector<std::string>& notes) {
  const BackslashUsage usage = find_backslash_usage(text);
  if (usage.has_roll || usage.has_other_rotation || usage.is_inconsistent()) return false;
  if (usage.count < 2 && !usage.has_typical_escape) return false;
  if (is_markdown && !usage.has_unescaped_bracket) {
    blank_backslashes(text);
    return true;
  }
  if (is_markdown || !usage.has_unescaped_bracket) {
    notes.push_back(
        fmt::format("the backslash of {} on line {} is read as a roll; remove the backslashes if they are "
                    "Markdown escapes",
                    quote_text(usage.first_escape.text), usage.first_escape.position.line));
  }
  return false;
}

}  // namespace frond::lsys

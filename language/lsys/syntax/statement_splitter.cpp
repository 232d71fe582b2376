#include "language/lsys/syntax/statement_splitter.hpp"

#include <algorithm>
#include <utility>

#include "language/lsys/syntax/keys.hpp"
#include "language/lsys/syntax/numbers.hpp"
#include "language/lsys/syntax/production_text.hpp"

namespace frond::lsys {
namespace {

// A ';' is a separator even after an unclosed '(', as in "( -> (+; ) -> )-".
std::size_t find_statement_separator(const SourceSpan& line, std::size_t offset) {
  std::size_t depth = 0;
  for (; offset < line.size(); ++offset) {
    const char32_t character = line.text[offset];
    if (character == U';' || (character == U',' && depth == 0)) break;
    if (character == U'(') ++depth;
    if (character == U')' && depth > 0) --depth;
  }
  return offset;
}

// Properties of a statement's first fragment that determine whether the next fragment continues it.
struct StatementPrefix {
  bool is_define = false;
  bool has_explicit_arrow = false;
  bool may_have_weight = false;

  explicit StatementPrefix(SourceSpan fragment) {
    auto setting = match_setting(fragment);
    for (; setting && is_heading(setting->key); setting = match_setting(fragment)) fragment = setting->value;
    is_define = setting && setting->key == Key::define;
    if (setting) return;
    const auto arrow = find_arrow(strip_label(fragment));
    has_explicit_arrow = find_explicit_arrow(fragment).has_value();
    may_have_weight = arrow && arrow->text != U":";
  }

  [[nodiscard]] bool ends_before(const SourceSpan& fragment) const {
    if (find_explicit_arrow(fragment)) return true;
    if (const auto setting = match_setting(fragment)) {
      return !is_define || fragment.subspan(setting->name.size()).trim_spaces().peek(0) != U'=';
    }
    const bool is_parameter_list = has_explicit_arrow && fragment.peek(0) == U'(';  // of the symbol ';'
    const auto arrow = find_arrow(fragment);
    return arrow && !is_define && !is_parameter_list && !(may_have_weight && arrow->text == U":");
  }
};

// In "A(x) : x > 0,5 -> B" and "F 0,5 -> FF", the comma at `offset` would start a production for '5'.
void reject_decimal_comma(const SourceSpan& line, std::size_t offset) {
  if (line.peek(offset) != U',' || !is_digit(line.peek(offset - 1)) || !is_digit(line.peek(offset + 1)))
    return;
  const SourceSpan before = line.first(offset);
  const SourceSpan after = line.first(find_statement_separator(line, offset + 1)).subspan(offset + 1);
  if (match_setting(before) || find_explicit_arrow(before) || !find_explicit_arrow(after)) return;
  const bool has_condition = before.subspan(before.find_outside_parentheses(U":")).contains_any(U"<>");
  if (has_condition || (!find_arrow(before) && before.contains_any(U" ")))
    line.subspan(offset).throw_error(decimal_comma_error);
}

// A separator ends a statement only before a production or a key; elsewhere it is a symbol or a decimal
// comma.
std::size_t get_statement_length(const SourceSpan& line) {
  std::size_t end = find_statement_separator(line, 1);
  if (end >= line.size()) return line.size();
  reject_decimal_comma(line, end);
  const StatementPrefix statement_prefix(line.first(end));
  while (end < line.size()) {
    const std::size_t next_end = find_statement_separator(line, end + 1);
    const SourceSpan fragment = line.first(next_end).subspan(end + 1).trim_spaces();
    if (!fragment.empty() && statement_prefix.ends_before(fragment)) break;
    end = next_end;
  }
  return end;
}

std::size_t find_trailing_comment(const Setting& setting) {
  const SourceSpan& value = setting.value;
  if (has_symbol_value(setting.key)) return npos;
  std::size_t hash_offset = value.text.find(U'#');
  if (setting.key == Key::palette || setting.key == Key::background) {
    while (hash_offset != npos && value.peek(hash_offset + 1) > U' ')
      hash_offset = value.text.find(U'#', hash_offset + 1);
  }
  const std::size_t comment_offset = std::min(hash_offset, value.text.find(U"//"));
  return is_heading(setting.key) && comment_offset > 0 ? npos : comment_offset;
}

}  // namespace

SourceSpan consume_statement(SourceSpan& line) {
  if (const auto first_setting = match_setting(line);
      first_setting && has_whole_line_value(first_setting->key))
    return std::exchange(line, {});
  SourceSpan statement = line.first(get_statement_length(line));
  line = line.subspan(statement.size() + 1).trim_spaces();
  const auto setting = match_setting(statement);
  if (const std::size_t comment_offset = setting ? find_trailing_comment(*setting) : npos;
      comment_offset != npos) {
    statement = statement.first(statement.get_offset(setting->value) + comment_offset);
    line = {};
  }
  return strip_trailing_separators(statement);
}

SourceSpan strip_trailing_separators(const SourceSpan& statement) {
  return statement.first(statement.text.find_last_not_of(U" ;,") + 1);  // npos wraps to 0
}

bool is_continuation_line(const SourceSpan& line, const SourceSpan& arrow) {
  if (match_setting(line) || strip_label(line).size() < line.size()) return false;
  const std::size_t colon_offset = line.find_outside_parentheses(U":");
  const SourceSpan word = line.first(colon_offset).trim_spaces();
  if (find_explicit_arrow(line) || word.find_outside_parentheses(U"<>=→") != npos) return false;
  // A ':' introduces a weight, unless the line has the form "F: FF".
  return colon_offset == npos || (arrow.text != U":" && word.strip_quotes().size() != 1);
}

}  // namespace frond::lsys

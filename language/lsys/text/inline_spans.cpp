#include "language/lsys/text/inline_spans.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "language/lsys/syntax/keys.hpp"
#include "language/lsys/syntax/lines.hpp"
#include "language/lsys/syntax/production_text.hpp"
#include "language/lsys/text/list_markers.hpp"

namespace frond::lsys {
namespace {

struct InlineSpan {
  SourceSpan content;
  SourceSpan opening;
  SourceSpan closing;          // includes a following full stop at the end of the line
  bool encloses_word = false;  // an axiom or a successor only
  bool encloses_production = false;
};

bool starts_with_arrow(const SourceSpan& text) {
  constexpr std::size_t max_arrow_length = 4;
  const SourceSpan start = text.first(max_arrow_length);
  return is_one_of(text.peek(0), U"=→") || start.subspan(start.text.find_first_not_of(U"-—")).peek(0) == U'>';
}

// Whether a key, a word or a production can end before `rest`.
bool is_field_end(const SourceSpan& rest) {
  const SourceSpan next = rest.trim_spaces();
  return next.empty() || next.text == U"." || is_one_of(next.peek(0), U",;:)<°") || starts_with_arrow(next) ||
         rest.text.starts_with(U" (");
}

// Returns the span that opens at `offset` in `line`, if it encloses a whole field.
std::optional<InlineSpan> match_inline_span(const SourceSpan& line, std::size_t offset,
                                            std::u32string_view delimiter, bool is_first_on_line) {
  const std::size_t start = offset + delimiter.size();
  const std::size_t end = line.text.find(delimiter, start);
  if (end == npos || end == start) return std::nullopt;
  const SourceSpan content = line.first(end).subspan(start);
  if (is_one_of(content.peek(0), U" <:")) return std::nullopt;
  if (content.peek(0) == U'(' && !find_explicit_arrow(content))
    return std::nullopt;  // a symbol with parameters
  if (content.text.back() == U' ' || starts_with_arrow(content)) return std::nullopt;

  const SourceSpan before = line.first(offset).trim_spaces();
  const SourceSpan after = line.subspan(end + delimiter.size());
  const auto setting = is_first_on_line ? match_setting(before) : std::nullopt;
  const bool follows_key = setting && setting->value.empty();
  const bool starts_statement = before.empty() || is_one_of(before.text.back(), U",;(") || follows_key ||
                                (is_first_on_line && strip_label(before).empty());
  if (!starts_statement && !is_one_of(before.text.back(), U":=<>→")) return std::nullopt;

  const bool is_key =
      starts_statement && !follows_key && (match_setting(content) || content.text.back() == U':');
  if (!is_key && !is_field_end(after)) return std::nullopt;
  const auto arrow = find_arrow(content);
  const bool is_production = !is_key && arrow && arrow->text != U":";
  if (is_production && !starts_statement) return std::nullopt;
  const bool is_value = follows_key && setting->key != Key::axiom;
  const bool is_word = !is_key && !is_production && !is_value && !starts_with_arrow(after.trim_spaces());
  return InlineSpan{content, line.subspan(offset).first(delimiter.size()),
                    line.subspan(end).first(delimiter.size() + (after.text == U"." ? 1 : 0)), is_word,
                    is_production};
}

// Returns all spans of `delimiter`, or none if it also occurs elsewhere in a statement and is therefore a
// symbol.
std::vector<InlineSpan> find_inline_spans(std::u32string_view text, std::u32string_view delimiter) {
  std::vector<InlineSpan> spans;
  bool is_symbol = false;
  for_each_line(text, [&](const SourceSpan& whole_line) {
    if (is_symbol || whole_line.text.find(delimiter) == npos) return;
    const SourceSpan line = skip_list_marker(whole_line);
    const auto setting = match_setting(line);
    if (setting && setting->key == Key::title) return;
    // An indented line may be a production's continuation line.
    const bool is_title = !setting && whole_line.position.column == 1 && !find_arrow(line);
    const std::size_t first_offset = line.text.find(delimiter);
    for (std::size_t offset = first_offset; offset != npos;) {
      const auto span = match_inline_span(line, offset, delimiter, offset == first_offset);
      if (!span) {
        is_symbol = !is_title;
        return;
      }
      spans.push_back(*span);
      offset = line.text.find(delimiter, line.get_offset(span->closing) + delimiter.size());
    }
  });
  if (is_symbol) spans.clear();
  return spans;
}

struct WordUsage {
  bool has_unenclosed_word = false;
  bool has_related_symbol = false;
  bool has_palette = false;
};

WordUsage find_word_usage(std::u32string_view text, const SpanDelimiter& delimiter) {
  WordUsage usage;
  for_each_line(text, [&](const SourceSpan& line) {
    const auto setting = match_setting(line);
    usage.has_palette |= setting && (setting->key == Key::palette || setting->key == Key::initial_colour);
    const bool has_word =
        setting ? setting->key == Key::axiom || (is_heading(setting->key) && !setting->value.empty())
                : find_arrow(line).has_value();
    usage.has_unenclosed_word |= has_word && line.text.find(delimiter.text) == npos;
    if (!has_word && !setting && line.position.column == 1) return;
    for (SourceSpan rest = line; !rest.empty();) {
      const SourceSpan part = rest.first(rest.text.find(delimiter.text));
      usage.has_related_symbol |= part.find_outside_parentheses(delimiter.related_symbols) != npos;
      rest = rest.subspan(part.size() + delimiter.text.size());
    }
  });
  return usage;
}

// Returns whether `spans` are Markdown. "F -> `F+F`" is also a valid successor that starts and ends with a
// command.
bool resolve_word_spans(std::u32string_view text, const SpanDelimiter& delimiter,
                        const std::vector<InlineSpan>& spans, std::vector<std::string>& notes) {
  const WordUsage usage = find_word_usage(text, delimiter);
  const bool selects_colours = usage.has_palette && delimiter.text.starts_with(U'`');
  const bool is_plausible_symbol = usage.has_related_symbol || selects_colours;
  const bool is_consistent = !usage.has_unenclosed_word && (spans.size() > 1 || !is_plausible_symbol);
  if (is_consistent && !selects_colours) return true;
  if (delimiter.kind == DelimiterKind::bold) return !is_plausible_symbol;
  if (is_consistent || !is_plausible_symbol) {
    notes.push_back(fmt::format(
        "the {} around {} on line {} are read as symbols; remove them if they are Markdown",
        delimiter.description, quote_text(spans.front().content.text), spans.front().content.position.line));
  }
  return false;
}

}  // namespace

bool blank_span_delimiters(std::u32string& text, const SpanDelimiter& delimiter, bool is_markdown,
                           std::vector<std::string>& notes) {
  if (text.find(delimiter.text) == npos) return false;
  std::vector<InlineSpan> spans = find_inline_spans(text, delimiter.text);
  if (delimiter.kind == DelimiterKind::quote)
    std::erase_if(spans, [](const InlineSpan& span) { return !span.encloses_production; });
  if (spans.empty()) return false;
  const bool is_ambiguous = !is_markdown && std::ranges::all_of(spans, &InlineSpan::encloses_word);
  if (is_ambiguous && !resolve_word_spans(text, delimiter, spans, notes)) return false;
  for (const InlineSpan& span : spans) {
    blank_span(text, span.opening);
    blank_span(text, span.closing);
  }
  return true;
}

}  // namespace frond::lsys

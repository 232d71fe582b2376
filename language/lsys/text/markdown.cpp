#include "language/lsys/text/markdown.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "language/lsys/syntax/keys.hpp"
#include "language/lsys/syntax/lines.hpp"
#include "language/lsys/text/backslash_escapes.hpp"
#include "language/lsys/text/inline_spans.hpp"
#include "language/lsys/text/list_markers.hpp"

namespace frond::lsys {
namespace {

// In nesting order, outermost first.
constexpr std::array span_delimiters{SpanDelimiter{U"**", DelimiterKind::bold, "bold delimiters", U"*"},
                                     SpanDelimiter{U"__", DelimiterKind::bold, "bold delimiters", U"_"},
                                     SpanDelimiter{U"*", DelimiterKind::symbol, "asterisks"},
                                     SpanDelimiter{U"_", DelimiterKind::symbol, "underscores"},
                                     SpanDelimiter{U"```", DelimiterKind::symbol, "backticks", U"'"},
                                     SpanDelimiter{U"``", DelimiterKind::symbol, "backticks", U"'"},
                                     SpanDelimiter{U"`", DelimiterKind::symbol, "backticks", U"'"},
                                     SpanDelimiter{U"$", DelimiterKind::symbol, "dollar signs", U"&^/\\"},
                                     SpanDelimiter{U"\"", DelimiterKind::quote, "quotes around rules"},
                                     SpanDelimiter{U"'", DelimiterKind::quote, "quotes around rules"}};

// Only `.lsys` files have this key, and `readings: literal` disables heuristics.
bool has_readings_key(std::u32string_view text) {
  bool has_key = false;
  for_each_line(text, [&](const SourceSpan& line) {
    has_key |= starts_with_ignoring_case(line.text, get_canonical_name(Key::readings)) && match_setting(line);
  });
  return has_key;
}

bool blank_code_fences(std::u32string& text) {
  std::vector<SourceSpan> fences;
  bool has_unindented_opening = false;
  std::uint32_t previous_column = 0;
  bool follows_colon = true;
  SourceSpan trailing_fence;  // ends a statement inside an open code block
  for_each_line(text, [&](const SourceSpan& line) {
    const bool is_fence = (line.text.starts_with(U"```") || line.text.starts_with(U"~~~")) &&
                          std::ranges::all_of(line.subspan(3).text, is_lower);
    // Three backticks indented below a production are a continuation of its successor.
    if (is_fence && fences.empty())
      has_unindented_opening = follows_colon || line.position.column <= previous_column;
    if (is_fence) {
      fences.push_back(line);
      trailing_fence = {};
    } else if (fences.size() % 2 != 0 && line.text.ends_with(fences.back().first(3).text)) {
      trailing_fence = line.subspan(line.size() - 3);
    }
    previous_column = line.position.column;
    follows_colon = line.text.ends_with(U':');
  });
  if (!trailing_fence.empty()) fences.push_back(trailing_fence);
  if (!has_unindented_opening || fences.size() % 2 != 0) return false;
  for (const SourceSpan& fence : fences) blank_span(text, fence);
  return true;
}

// Notes a heading such as "## Angle: 60", which is parsed as a comment. Skips deliberately commented-out
// settings.
void note_heading_settings(std::u32string_view text, std::u32string_view commented_text, bool is_markdown,
                           std::vector<std::string>& notes) {
  if (commented_text.find(U"# ") == npos) return;
  std::set<Key> missing_keys{Key::axiom, Key::angle, Key::generations};
  for_each_line(text, [&](const SourceSpan& line) {
    if (const auto setting = match_setting(line)) missing_keys.erase(setting->key);
  });
  for_each_line(commented_text, [&](const SourceSpan& line) {
    const SourceSpan rest = line.subspan(line.text.find_first_not_of(U'#'));
    if (line.peek(0) != U'#' || rest.peek(0) != U' ') return;
    const auto setting = match_setting(rest.trim_spaces());
    if (!setting || setting->separator == U' ' || setting->value.empty()) return;
    const bool is_markdown_heading = is_markdown || (line.peek(1) == U'#' && is_upper(setting->name.peek(0)));
    if (!is_markdown_heading || missing_keys.erase(setting->key) == 0) return;
    notes.push_back(
        fmt::format("{} on line {} is skipped, because a Markdown heading is a comment; remove the '#'",
                    quote_text(setting->name.text), line.position.line));
  });
}

}  // namespace

void blank_markdown(std::u32string& text, std::u32string_view commented_text,
                    std::vector<std::string>& notes) {
  if (has_readings_key(text)) return;
  std::vector<std::string_view> removed_markup;
  const auto record_removal = [&](bool is_removed, std::string_view description) {
    if (is_removed && std::ranges::count(removed_markup, description) == 0)
      removed_markup.push_back(description);
    return is_removed;
  };
  // Fenced text is verbatim, so fences do not imply other markup.
  const bool has_fences = record_removal(blank_code_fences(text), "code fences");
  bool is_markdown = record_removal(blank_unambiguous_escapes(text), "backslash escapes");
  // Runs here for "> **Axiom:** F", and again below for keys that were in bold or in backticks.
  is_markdown |= record_removal(blank_key_markers(text), "list markers");
  for (const SpanDelimiter& delimiter : span_delimiters) {
    const bool is_removed =
        record_removal(blank_span_delimiters(text, delimiter, is_markdown, notes), delimiter.description);
    is_markdown |= is_removed && delimiter.kind != DelimiterKind::quote;
  }
  if (is_markdown) record_removal(blank_key_markers(text), "list markers");
  // Markdown has no escapes in code blocks or code spans.
  if (!has_fences && std::ranges::count(removed_markup, "backticks") == 0)
    record_removal(blank_sign_escapes(text, is_markdown, notes), "backslash escapes");
  record_removal(blank_production_markers(text, is_markdown, notes), "list markers");
  note_heading_settings(text, commented_text, is_markdown, notes);
  if (!removed_markup.empty())
    notes.push_back(
        fmt::format("this markup is read as Markdown, not as symbols: {}", fmt::join(removed_markup, ", ")));
}

}  // namespace frond::lsys

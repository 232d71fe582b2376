#include "app/gui/document/line_editing.hpp"

#include <algorithm>
#include <optional>

#include "frond/analysis.hpp"
#include "language/lsys/source_editor.hpp"
#include "language/lsys/syntax/production_text.hpp"
#include "language/lsys/syntax/statement_splitter.hpp"
#include "language/lsys/text/normalisation.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::gui {
namespace {

using lsys::TextRange;

constexpr std::u32string_view indent_unit = U"    ";

constexpr std::u32string_view lsys_comment_prefix = U"# ";
constexpr std::u32string_view fractint_comment_prefix = U"; ";
constexpr std::u32string_view cpfg_comment_prefix = U"// ";

struct TextLine {
  TextRange range;         // without the line terminator
  std::size_t indent = 0;  // in characters
  std::u32string_view content;
};

// From the start of the first line to the end of the last.
TextRange expand_to_lines(std::u32string_view text, TextRange range) {
  return {text.substr(0, range.start).rfind(U'\n') + 1,  // wraps to 0 on the first line
          std::min(text.find(U'\n', range.end), text.size())};
}

TextLine get_line_at(std::u32string_view text, std::size_t offset) {
  const TextRange range = expand_to_lines(text, {offset, offset});
  std::size_t start = range.start;
  while (start < range.end && normalise_character(text[start]) == U' ') ++start;
  return {range, start - range.start, text.substr(start, range.end - start)};
}

std::vector<TextLine> get_nonblank_lines(std::u32string_view text, TextRange range) {
  std::vector<TextLine> lines;
  for (std::size_t offset = range.start; offset < range.end;) {
    const TextLine line = get_line_at(text, offset);
    if (!line.content.empty()) lines.push_back(line);
    offset = line.range.end + 1;
  }
  return lines;
}

// A selection that ends at the start of a line does not include that line.
TextRange get_selected_lines(const TextBuffer& buffer) {
  return expand_to_lines(buffer.get_text(),
                         {buffer.get_selection_start(),
                          buffer.get_selection_end() - (buffer.get_selected_text().empty() ? 0 : 1)});
}

std::u32string_view get_comment_prefix(std::u32string_view text) {
  const Source source{"", to_utf8(text), std::nullopt};
  if (is_library(source)) return fractint_comment_prefix;
  return is_lsys(source) ? lsys_comment_prefix : cpfg_comment_prefix;
}

// Whether `line` can continue the statement that starts at `head`. Both are normalised text.
bool is_continuation(const TextLine& head, const TextLine& line, bool is_cpfg) {
  if (line.content.empty() || line.indent <= head.indent) return false;
  const SourceSpan statement{head.content, {1, 1}};
  const SourceSpan rest = SourceSpan{line.content, {1, 1}}.trim_spaces();
  if (is_cpfg) {
    const bool has_second_arrow = find_explicit_arrow(statement) && find_explicit_arrow(rest);
    return !has_second_arrow && !lsys::match_setting(rest);
  }
  const auto setting = lsys::match_setting(statement);
  const auto arrow = setting && !lsys::is_heading(setting->key)
                         ? find_explicit_arrow(statement)
                         : lsys::find_arrow(lsys::strip_label(statement));
  return arrow && lsys::is_continuation_line(rest, *arrow);
}

// Returns the end offset of the continuation lines of the statements that start in `range`. Does not parse
// the whole text, which often has an error when the user comments lines out.
std::size_t find_continuation_end(std::u32string_view normalised, TextRange range, bool is_cpfg) {
  std::optional<TextLine> head;
  std::size_t end = range.end;
  for (std::size_t offset = range.start; offset < normalised.size();) {
    const TextLine line = get_line_at(normalised, offset);
    offset = line.range.end + 1;
    const bool is_comment = line.content.starts_with(lsys::line_comment_marker);
    if (head && is_comment && line.indent > head->indent) continue;
    if (head && is_continuation(*head, line, is_cpfg)) {
      end = std::max(end, line.range.end);
    } else if (line.range.start >= range.end) {
      break;
    } else {
      head = line;
    }
  }
  return end;
}

// Extends `range` until commenting it leaves no orphaned continuation line and splits no block comment.
TextRange extend_comment_range(const std::u32string& text, TextRange range, bool is_cpfg) try {
  const std::u32string normalised = lsys::normalise_text(text);
  const std::vector<TextRange> comments = lsys::find_block_comments(text, normalised);
  for (std::size_t size = 0; size < range.end - range.start;) {
    size = range.end - range.start;
    range.end = find_continuation_end(normalised, range, is_cpfg);
    for (const TextRange& comment : comments) {
      const bool has_opening = comment.start >= range.start && comment.start < range.end;
      const bool has_closing = comment.end > range.start && comment.end <= range.end;
      if (has_opening == has_closing) continue;
      range = expand_to_lines(text, {std::min(range.start, comment.start), std::max(range.end, comment.end)});
    }
  }
  return range;
} catch (const GrammarError&) {
  return range;  // a block comment is never closed, so its extent is unknown
}

// Returns false, with no change, unless all of `lines` are comments.
bool uncomment_lines(TextBuffer& buffer, std::span<const TextLine> lines) {
  for (const std::u32string_view prefix :
       {lsys_comment_prefix, fractint_comment_prefix, cpfg_comment_prefix}) {
    std::vector<Splice> splices;
    for (const TextLine& line : lines) {
      if (line.content.starts_with(prefix))
        splices.push_back({line.range.start + line.indent, prefix.size(), {}});
    }
    if (splices.size() < lines.size()) continue;
    // The commented lines may be the ones that identify the format.
    if (get_comment_prefix(buffer.get_text()) != prefix &&
        get_comment_prefix(apply_splices(buffer.get_text(), splices)) != prefix)
      continue;
    buffer.splice_text(splices);
    return true;
  }
  return false;
}

}  // namespace

void indent_lines(TextBuffer& buffer) {
  if (buffer.get_selected_text().empty()) {
    buffer.insert_text(indent_unit);
    return;
  }
  std::vector<Splice> splices;
  for (const TextLine& line : get_nonblank_lines(buffer.get_text(), get_selected_lines(buffer))) {
    // In cpfg a continuation line has to start with its tab.
    const bool starts_with_tab = buffer.get_text()[line.range.start] == U'\t';
    splices.push_back({line.range.start, 0, starts_with_tab ? U"\t" : indent_unit});
  }
  buffer.splice_text(splices);
}

void outdent_lines(TextBuffer& buffer) {
  const std::u32string_view text = buffer.get_text();
  const TextRange range = get_selected_lines(buffer);
  std::vector<Splice> splices;
  for (std::size_t offset = range.start; offset < range.end;) {
    const TextLine line = get_line_at(text, offset);
    const std::u32string_view indent = text.substr(offset, std::min(line.indent, indent_unit.size()));
    const std::size_t tab = indent.find(U'\t');
    if (!indent.empty()) splices.push_back({offset, tab == npos ? indent.size() : tab + 1, {}});
    offset = line.range.end + 1;
  }
  buffer.splice_text(splices);
}

void toggle_comment(TextBuffer& buffer) {
  const std::u32string& text = buffer.get_text();
  const TextRange selected = get_selected_lines(buffer);
  const std::vector<TextLine> lines = get_nonblank_lines(text, selected);
  if (lines.empty() || uncomment_lines(buffer, lines)) return;

  const std::u32string_view prefix = get_comment_prefix(text);
  const TextRange range = prefix == fractint_comment_prefix
                              ? selected
                              : extend_comment_range(text, selected, prefix == cpfg_comment_prefix);
  // After the indentation, so that a commented continuation line does not end its rule.
  std::vector<Splice> splices;
  for (const TextLine& line : get_nonblank_lines(text, range))
    splices.push_back({line.range.start + line.indent, 0, prefix});
  buffer.splice_text(splices);
  if (range.start != selected.start || range.end != selected.end)
    buffer.set_selection(range.start, range.end + splices.size() * prefix.size());
}

}  // namespace frond::gui

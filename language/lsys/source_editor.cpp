#include "language/lsys/source_editor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "language/lsys/parser/defines.hpp"
#include "language/lsys/parser/statement_table.hpp"
#include "language/lsys/syntax/key_values.hpp"
#include "language/lsys/text/normalisation.hpp"
#include "language/source/decimal.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::lsys {
namespace {

constexpr std::array numeric_keys{Key::generations, Key::angle,      Key::right_angle,
                                  Key::seed,        Key::line_width, Key::orbit};

// A number with an optional unit, as in "22,5°" or "30 degrees".
bool is_number_literal(const SourceSpan& value) {
  std::u32string_view text = value.strip_quotes().text;
  while (!text.empty() && (is_letter(text.back()) || is_one_of(text.back(), U" °"))) text.remove_suffix(1);
  return parse_number(text).has_value();
}

bool has_expression(Key key, const SourceSpan& value) {
  if (key == Key::orbit) return !std::ranges::all_of(value.strip_quotes().split(U" ,"), is_number_literal);
  return std::ranges::count(numeric_keys, key) > 0 && !is_number_literal(value);
}

bool uses_constants(const SourceSpan& value) try {
  evaluate_constant(value, {});
  return false;
} catch (const GrammarError&) {
  return true;
}

// A range declares a slider, so in "1/2 in 0..1" the fraction is only the slider's initial value.
bool has_expression(const DefineText& define) {
  return !is_number_literal(define.value) && (!define.range || uses_constants(define.value));
}

std::string format_replaced_expression(const SourceSpan& expression) {
  return fmt::format(" /* was {} */", to_utf8(expression.text));
}

// Normalisation preserves offsets, so a span of `normalised_` has the same offset in `text_`.
class SourceEditor {
 public:
  explicit SourceEditor(std::u32string text)
      : text_(std::move(text)),
        normalised_(normalise_text(text_)),
        statements_(build_statement_table(normalised_)) {}

  [[nodiscard]] const StatementTable& get_statements() const { return statements_; }

  [[nodiscard]] ValueExpression get_expression(const SourceSpan& value) const {
    return {to_utf8(value.text), {get_offset(value), get_offset(value) + value.size()}};
  }

  // Moves the comments inside `span` after `value`. Multiple spans must be replaced from right to left.
  void replace_span(const SourceSpan& span, std::string_view value) {
    text_.replace(get_offset(span), span.size(), decode_text(value) + collect_comments(span));
  }

  // Replaces `list` item by item, so that a comment between two items keeps its position.
  void replace_list(const SourceSpan& list, std::string_view value) {
    if (collect_comments(list).empty()) {
      replace_span(list, value);
      return;
    }
    const std::u32string decoded = decode_text(value);
    const SourceSpan new_list{decoded, {1, 1}};
    const std::vector<SourceSpan> new_items = new_list.split(U" ,");
    const std::vector<SourceSpan> old_items = list.split(U" ,");
    for (std::size_t index = old_items.size(); index-- > 0;) {
      SourceSpan item = index < new_items.size() ? new_items[index] : SourceSpan{};
      if (!item.empty() && index + 1 == old_items.size()) item = new_list.subspan(new_list.get_offset(item));
      replace_span(old_items[index], to_utf8(item.text));
    }
  }

  std::u32string release_text() && { return std::move(text_); }

  std::u32string add_setting(Key key, std::string_view value) && {
    const std::u32string line = std::u32string(get_canonical_name(key)) + U": " + decode_text(value) + U'\n';
    if (const Setting* axiom = statements_.find_setting(Key::axiom);
        axiom != nullptr && starts_line(axiom->name))
      return text_.insert(find_line_start(get_offset(axiom->name)), line);
    if (!text_.empty() && !text_.ends_with(U'\n')) text_ += U'\n';
    return text_ + line;
  }

  std::u32string remove_setting(const Setting& setting) && {
    std::size_t start = get_offset(setting.name);
    std::size_t end = get_offset(setting.value) + setting.value.size();
    end = std::min(text_.find_first_not_of(U" \t;,", end), text_.size());
    if (const std::u32string comments = collect_comments(setting.value); !comments.empty())
      return text_.replace(start, end - start, comments.substr(1));
    if (starts_line(setting.name) && (end == text_.size() || text_[end] == U'\n')) {
      start = find_line_start(start);
      ++end;
    }
    return text_.erase(start, end - start);
  }

 private:
  // Concatenates the block comments in `span`, each preceded by a space.
  [[nodiscard]] std::u32string collect_comments(const SourceSpan& span) const {
    const std::u32string_view original = std::u32string_view(text_).substr(get_offset(span), span.size());
    std::u32string comments;
    for (const auto [start, end] : find_block_comments(original, span.text))
      comments.append(U" ").append(original.substr(start, end - start));
    return comments;
  }
  [[nodiscard]] std::size_t get_offset(const SourceSpan& span) const {
    return static_cast<std::size_t>(span.text.data() - normalised_.data());
  }
  [[nodiscard]] std::size_t find_line_start(std::size_t offset) const {
    return text_.rfind(U'\n', offset) + 1;  // npos wraps to 0 on the first line
  }
  [[nodiscard]] bool starts_line(const SourceSpan& span) const {
    return text_.find_first_not_of(U" \t", find_line_start(get_offset(span))) == get_offset(span);
  }

  std::u32string text_;
  std::u32string normalised_;
  StatementTable statements_;
};

// Wraps a `bound` that is an expression in a call of `function_name`, so that it still depends on its
// constants.
void widen_bound(SourceEditor& editor, const SourceSpan& bound, std::string_view function_name,
                 double value) {
  editor.replace_span(bound, is_number_literal(bound)
                                 ? fmt::format("{}", value)
                                 : fmt::format("{}({}, {})", function_name, to_utf8(bound.text), value));
}

}  // namespace

std::vector<TextRange> find_block_comments(std::u32string_view text, std::u32string_view normalised) {
  std::vector<TextRange> comments;
  for (std::size_t offset = 0; offset < text.size();) {
    const std::size_t start = offset++;
    if (normalised[start] == normalise_character(text[start])) continue;
    if (normalised[start] != U' ') {  // a whole-line comment marker
      offset = text.find(U'\n', start);
      continue;
    }
    const auto is_comment_end = [&](std::size_t end) {
      return normalise_character(text[end - 2]) == U'*' && normalise_character(text[end - 1]) == U'/';
    };
    offset = std::min(start + 4, text.size());
    while (offset < text.size() && !is_comment_end(offset)) ++offset;
    comments.push_back({start, offset});
  }
  return comments;
}

ValueExpressions find_value_expressions(std::u32string text) {
  const SourceEditor editor(std::move(text));
  ValueExpressions expressions;
  for (const auto& [key, setting] : editor.get_statements().settings) {
    // update_setting writes Inkscape's left and right angles together.
    if (has_expression(key, setting.value))
      expressions.settings.emplace(key == Key::right_angle ? Key::angle : key,
                                   editor.get_expression(setting.value));
  }
  for (const DefineText& define : split_defines(editor.get_statements())) {
    if (has_expression(define))
      expressions.constants.emplace(to_utf8(define.name.text), editor.get_expression(define.value));
  }
  return expressions;
}

std::u32string update_setting(std::u32string text, Key key, std::string_view value) {
  // Inkscape's left and right angles must be equal.
  if (key == Key::angle && SourceEditor(text).get_statements().find_setting(Key::right_angle) != nullptr)
    text = update_setting(std::move(text), Key::right_angle, value);

  SourceEditor editor(text);
  const Setting* setting = editor.get_statements().find_setting(key);
  if (setting == nullptr) return value.empty() ? text : std::move(editor).add_setting(key, value);
  if (setting->value.empty()) setting->throw_value_error("a value");
  if (value.empty()) return std::move(editor).remove_setting(*setting);
  if (has_expression(key, setting->value)) {
    editor.replace_span(setting->value, std::string(value) + format_replaced_expression(setting->value));
  } else if (key == Key::palette) {
    editor.replace_list(setting->value, value);
  } else {
    editor.replace_span(setting->value, value);
  }
  return std::move(editor).release_text();
}

std::u32string update_constant(std::u32string text, const Constant& constant) {
  SourceEditor editor(std::move(text));
  for (const DefineText& define : split_defines(editor.get_statements())) {
    if (to_utf8(define.name.text) != constant.name) continue;
    const double value = constant.value;
    if (define.range && constant.range) {
      const std::size_t dots_offset = define.range->text.find(U"..");
      if (value > constant.range->second)
        widen_bound(editor, define.range->subspan(dots_offset + 2).trim_spaces(), "max", value);
      if (value < constant.range->first)
        widen_bound(editor, define.range->first(dots_offset).trim_spaces(), "min", value);
    }
    editor.replace_span(
        define.value,
        fmt::format("{}{}", value, has_expression(define) ? format_replaced_expression(define.value) : ""));
    return std::move(editor).release_text();
  }
  throw GrammarError(
      {{}, fmt::format("the text does not define {}", quote_text(decode_text(constant.name)))});
}

std::string format_colours(std::span<const Colour> colours) {
  std::string text;
  for (const Colour colour : colours)
    text +=
        fmt::format("{}#{:02x}{:02x}{:02x}", text.empty() ? "" : " ", colour.red, colour.green, colour.blue);
  return text;
}

std::string format_orbit(Orbit orbit) { return fmt::format("{} {}", orbit.azimuth, orbit.elevation); }

std::string_view format_colouring(Colouring colouring) {
  if (colouring == Colouring::by_turtle) return {};
  return get_value_name(colouring, colouring_names);
}

}  // namespace frond::lsys

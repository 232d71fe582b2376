#include "language/lsys/parser/module_name_lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace frond::lsys {
namespace {

constexpr std::size_t min_prose_word_length = 3;
// The placeholders that mask_names_and_parameters substitutes.
constexpr char32_t parameter_placeholder = U'\1';
constexpr char32_t name_placeholder = U'\2';

bool starts_with_builtin_name(std::u32string_view text) {
  return text.size() > 1 && text[0] == U'@' && is_one_of(text[1], U"Ooc");
}

// Throws GrammarError for the first run of letters in `masked` that has two adjacent letters satisfying
// `is_name_letter` and, if `requires_parameters` is set, precedes a parameter list. `masked` is `text` after
// mask_names_and_parameters.
void reject_undeclared_name(const SourceSpan& text, const std::u32string& masked, const auto& is_name_letter,
                            bool requires_parameters) {
  for (std::size_t start = 0; start < masked.size(); ++start) {
    std::size_t end = start;
    while (is_letter(masked[end])) ++end;
    const SourceSpan run = text.first(end).subspan(start);
    const bool is_candidate =
        run.size() >= min_prose_word_length && (!requires_parameters || masked[end] == parameter_placeholder);
    if (is_candidate && !std::ranges::search_n(run.text, 2, true, {}, is_name_letter).empty()) {
      run.throw_error(
          fmt::format("{} reads as one name; declare it under 'modules:', or put spaces between its symbols",
                      quote_text(run.text)));
    }
    start = end;
  }
}

}  // namespace

ModuleNameLexer::ModuleNameLexer(const StatementTable& statements)
    : active_symbols_{U'F', U'G', U'f', name_placeholder},
      has_parenthesis_brackets_(statements.declares_parentheses),
      is_literal_(statements.is_literal) {
  for (const SourceSpan& name : statements.modules) {
    if (name.size() > 1) {
      declared_names_.push_back(name.text);
    } else {
      active_symbols_.insert(name.peek(0));
    }
  }
  std::ranges::sort(declared_names_, std::greater{}, [](std::u32string_view name) { return name.size(); });
  for (const ProductionText& production : statements.productions) {
    for (const SourceSpan& pattern : {production.left, production.predecessor, production.right}) {
      const std::u32string masked = mask_names_and_parameters(pattern);
      active_symbols_.insert(masked.begin(), masked.end());
    }
    const std::u32string_view name =
        production.predecessor.first(production.predecessor.text.find(U'(')).text;
    has_subscripted_edges_ |=
        !is_literal_ && is_subscripted_edge(name) && get_declared_name_length(name) == 0;
  }
  active_symbols_.erase(parameter_placeholder);
  active_symbols_.erase(U' ');
  for (const SourceSpan& list : statements.declarations) {
    // Wikipedia's listings have "constants: none".
    if (list.text != U"none") listed_symbols_.insert(list.text.begin(), list.text.end());
  }
  if (const Setting* ignore = statements.find_setting(Key::ignore))
    listed_symbols_.insert(ignore->value.text.begin(), ignore->value.text.end());
}

std::size_t ModuleNameLexer::get_declared_name_length(std::u32string_view text) const {
  if (starts_with_builtin_name(text)) return 2;
  for (const std::u32string_view name : declared_names_) {
    if (text.starts_with(name)) return name.size();
  }
  return 0;
}

SourceSpan ModuleNameLexer::peek_name(const SourceSpan& text) const {
  if (const std::size_t length = get_declared_name_length(text.text)) return text.first(length);
  return text.first(has_subscripted_edges_ && is_subscripted_edge(text.first(2).text) ? 2 : 1);
}

std::vector<SourceSpan> ModuleNameLexer::split_name_list(const SourceSpan& list) const {
  reject_inline_comment(list);
  reject_undeclared_in_word(list);
  std::vector<SourceSpan> names;
  for (SourceSpan rest = list.strip_quotes(); !rest.empty();) {
    const SourceSpan name = peek_name(rest);
    if (name.text == U"(" && !has_parenthesis_brackets_) {
      name.throw_error("list names without their parameters; each stands for any number of them");
    }
    if (name.text != U",") names.push_back(name);
    rest = rest.subspan(name.size()).trim_spaces();
  }
  return names;
}

std::u32string ModuleNameLexer::mask_names_and_parameters(const SourceSpan& text) const {
  std::u32string masked(text.text);
  for (std::size_t offset = 0; offset < text.size();) {
    const bool opens_parameters = text.text[offset] == U'(' && !has_parenthesis_brackets_;
    const std::size_t length =
        opens_parameters
            ? std::min(text.find_outside_parentheses(U")", offset + 1), text.size() - 1) + 1 - offset
            : get_declared_name_length(text.text.substr(offset));
    std::ranges::fill_n(masked.data() + offset, static_cast<std::ptrdiff_t>(length),
                        opens_parameters ? parameter_placeholder : name_placeholder);
    offset += std::max<std::size_t>(length, 1);
  }
  return masked;
}

void ModuleNameLexer::reject_inline_comment(const SourceSpan& word) const {
  if (is_literal_) return;
  const std::u32string masked = mask_names_and_parameters(word);
  const std::size_t offset = std::min(masked.find_first_of(U"#;"), masked.find(U"//"));
  if (offset == npos) return;
  const SourceSpan delimiter = word.subspan(offset).first(masked[offset] == U'/' ? 2 : 1);
  const bool has_adjacent_space =
      word.peek(offset + delimiter.size()) == U' ' || (offset > 0 && masked[offset - 1] == U' ');

  // Two inert letters in one word indicate prose. Upper-case letters count only if `has_adjacent_space`.
  std::size_t inert_letter_count = 0;
  for (const char32_t character : std::u32string_view(masked).substr(offset + delimiter.size())) {
    const bool is_non_ascii = character > U'~';
    if (!is_letter(character) && !is_non_ascii) inert_letter_count = 0;
    const bool is_prose_letter =
        is_lower(character) || (has_adjacent_space && (is_upper(character) || is_non_ascii));
    if (is_prose_letter && !is_active_symbol(character) && ++inert_letter_count == 2) {
      delimiter.throw_error(fmt::format(
          "{} within a line is a turtle symbol, not a comment; give the comment its own line or write /* */",
          quote_text(delimiter.text)));
    }
  }
}

void ModuleNameLexer::reject_prose(const SourceSpan& rest) const {
  if (is_literal_) return;
  if (rest.size() < min_prose_word_length || get_declared_name_length(rest.text) > 0) return;
  if (!std::ranges::all_of(rest.first(min_prose_word_length).text,
                           [&](char32_t character) { return is_inert_lower_case(character); }))
    return;
  rest.throw_error(
      fmt::format("{} reads as prose, but each letter would be a symbol; if that is meant, drop the space",
                  quote_text(rest.first(rest.text.find(U' ')).text)));
}

void ModuleNameLexer::reject_undeclared_in_pattern(const SourceSpan& pattern) const {
  if (!is_literal_) reject_undeclared_name(pattern, mask_names_and_parameters(pattern), is_lower, false);
}

// Non-parametric grammars have runs of inert letters, so a run is rejected only if it has parameters or the
// grammar declares multi-character names.
void ModuleNameLexer::reject_undeclared_in_word(const SourceSpan& word) const {
  if (is_literal_) return;
  reject_undeclared_name(
      word, mask_names_and_parameters(word),
      [&](char32_t character) { return is_inert_lower_case(character); }, declared_names_.empty());
}

}  // namespace frond::lsys

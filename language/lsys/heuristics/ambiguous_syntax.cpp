#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <span>

#include "language/lsys/heuristics/heuristics.hpp"
#include "language/lsys/parser/unkeyed_lines.hpp"
#include "language/lsys/text/normalisation.hpp"
#include "language/source/decimal.hpp"

namespace frond::lsys {
namespace {

// False for a title such as "Fern": a line with two or more inert lower-case letters, or with no active
// symbol.
bool could_be_axiom(const SourceSpan& line, const ModuleNameLexer& lexer) {
  const auto is_prose = [&](char32_t character) {
    return is_lower(character) && !lexer.is_active_symbol(character);
  };
  const std::u32string masked = lexer.mask_names_and_parameters(line);
  return std::ranges::count_if(masked, is_prose) < 2 &&
         std::ranges::any_of(masked, [&](char32_t character) { return lexer.is_active_symbol(character); });
}

// Detects "**Axiom**: F" whose delimiters were not blanked, because they also occur in a word or are
// unpaired.
void reject_markdown_axiom_key(const StatementTable& statements) {
  const auto check_statement = [](const SourceSpan& statement) {
    constexpr std::u32string_view delimiter_characters = U"*_`$";
    const SourceSpan delimiters = statement.first(statement.text.find_first_not_of(delimiter_characters));
    const SourceSpan rest = statement.subspan(delimiters.size());
    const auto setting = match_setting(rest.first(rest.text.find_first_of(delimiter_characters)));
    if (delimiters.empty() || !setting || setting->key != Key::axiom) return;
    delimiters.throw_error(
        fmt::format("no axiom: the {} before {} is read as symbols; remove the Markdown delimiters, which "
                    "frond skips only if "
                    "each pair encloses a whole key, word or rule on one line",
                    quote_text(delimiters.text), quote_text(setting->name.text)));
  };
  for (const SourceSpan& line : statements.unkeyed_lines) check_statement(line);
  for (const ProductionText& production : statements.productions) check_statement(production.predecessor);
}

using AsciiSet = std::bitset<128>;

AsciiSet collect_word_characters(const StatementTable& statements, const ModuleNameLexer& lexer,
                                 const SourceSpan& axiom) {
  AsciiSet used_characters;
  const auto add_word = [&](const SourceSpan& word) {
    for (const char32_t character : lexer.mask_names_and_parameters(word)) {
      if (character < used_characters.size()) used_characters.set(character);
    }
  };
  add_word(axiom);
  for (const ProductionText& production : statements.productions)
    std::ranges::for_each(production.successor, add_word);
  return used_characters;
}

}  // namespace

SourceSpan select_axiom(const StatementTable& statements, const ModuleNameLexer& lexer,
                        std::vector<std::string>& notes) {
  const std::span<const SourceSpan> lines = statements.unkeyed_lines;
  if (const Setting* axiom = statements.find_setting(Key::axiom)) {
    if (axiom->value.empty() && !lines.empty() && lines.back().position.line > axiom->name.position.line) {
      lines.back().throw_error(
          fmt::format("the axiom belongs on the same line as {}", quote_text(axiom->name.text)));
    }
    note_skipped_lines(statements, lines, notes);
    return axiom->value.strip_quotes();
  }

  constexpr const char* missing_axiom_message = "no axiom; add a line such as 'axiom: F'";
  if (lines.empty() || !could_be_axiom(lines.back(), lexer)) reject_markdown_axiom_key(statements);
  if (lines.empty()) throw GrammarError({{}, missing_axiom_message});
  const SourceSpan& line = lines.back();
  require_printable(line);
  if (!could_be_axiom(line, lexer))
    line.throw_error(fmt::format("{} (this line reads as a title)", missing_axiom_message));
  note_skipped_lines(statements, lines.first(lines.size() - 1), notes);
  notes.push_back(
      fmt::format("no axiom is named, so it is line {} ({})", line.position.line, quote_text(line.text)));
  return line.strip_quotes();
}

void note_quoted_successor(const StatementTable& statements, std::vector<std::string>& notes) {
  const auto production = std::ranges::find_if(statements.productions, &ProductionText::has_ambiguous_quotes);
  if (production == statements.productions.end()) return;
  notes.push_back(fmt::format("the quotes around the successor on line {} are not read as turtle symbols",
                              production->arrow.position.line));
}

void note_alternation_bar(const StatementTable& statements, const ModuleNameLexer& lexer,
                          std::vector<std::string>& notes) {
  const auto has_spaced_bar = [&](const ProductionText& production) {
    std::u32string masked = lexer.mask_names_and_parameters(production.successor.front());
    for (const SourceSpan& line : std::span(production.successor).subspan(1))
      masked += U' ' + lexer.mask_names_and_parameters(line);
    return masked.find(U" | ") != npos;
  };
  const auto production = std::ranges::find_if(statements.productions, has_spaced_bar);
  if (production == statements.productions.end()) return;
  notes.push_back(
      fmt::format("the '|' in the rule on line {} turns the turtle around; for a choice, give each successor "
                  "its own rule with a weight such as ': 0.5'",
                  production->arrow.position.line));
}

void reject_ambiguous_single_letter_keys(const StatementTable& statements, const ModuleNameLexer& lexer,
                                         const SourceSpan& axiom) {
  const AsciiSet used_characters = collect_word_characters(statements, lexer, axiom);
  for (const auto& [key, setting] : statements.settings) {
    const char32_t character = setting.name.peek(0);
    if (setting.name.size() > 1 || !is_letter(character) || !used_characters[character]) continue;
    setting.name.throw_error(
        fmt::format("{} is also a symbol, so this could be a key or a rule; write '{}:' or use '->'",
                    quote_text(setting.name.text), key == Key::axiom ? "axiom" : "generations"));
  }
  for (const ProductionText& production : statements.productions) {
    const char32_t character = production.predecessor.peek(0);
    const bool resembles_key = production.section == ProductionSection::productions &&
                               production.predecessor.size() == 1 && is_letter(character) &&
                               !used_characters[character] && is_one_of(production.arrow.text.back(), U":=");
    const SourceSpan& value = production.successor.front();
    if (!resembles_key || !parse_number(value.first(value.text.find(U'°')).text)) continue;
    production.predecessor.throw_error(fmt::format(
        "{} is neither a key nor a symbol of any word; write 'generations:', 'angle:' or 'define:' for those",
        quote_text(production.predecessor.text)));
  }
}

void note_trailing_number(const StatementTable& statements, const ModuleNameLexer& lexer,
                          std::vector<std::string>& notes) {
  const auto has_parameters = [](const ProductionText& production) {
    return production.predecessor.contains_any(U"(");
  };
  if (lexer.has_parenthesis_brackets() || std::ranges::any_of(statements.productions, has_parameters)) return;
  for (const ProductionText& production : statements.productions) {
    const SourceSpan& line = production.successor.back();
    const SourceSpan word = line.first(line.text.find_first_of(U" ("));
    const SourceSpan suffix = line.subspan(word.size()).trim_spaces();
    if (line.peek(word.size()) != U' ' || suffix.peek(0) != U'(' || !suffix.text.ends_with(U')')) continue;
    const bool is_single_module = lexer.peek_name(line).size() == word.size();
    if (is_single_module || !parse_number(suffix.first(suffix.size() - 1).subspan(1).text)) continue;
    notes.push_back(
        fmt::format("{} on line {} is read as a parameter of the symbol before it, not as a label or a "
                    "weight; a weight follows a ':'",
                    quote_text(suffix.text), suffix.position.line));
    return;
  }
}

}  // namespace frond::lsys

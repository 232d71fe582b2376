#include "language/lsys/text/list_markers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "language/lsys/syntax/keys.hpp"
#include "language/lsys/syntax/lines.hpp"
#include "language/lsys/syntax/production_text.hpp"
#include "language/lsys/syntax/statement_splitter.hpp"
#include "language/source/decimal.hpp"

namespace frond::lsys {
namespace {

// Includes '°', to which normalise_character maps the white bullet.
constexpr std::u32string_view bullet_characters = U"-+*>•°·‣⁃∙●○■▪—\uF0B7";

// Returns the length of a leading "-", "1.", "(1)" or "a)", or 0 if `line` has none.
std::size_t get_marker_length(const SourceSpan& line) {
  if (is_one_of(line.peek(0), bullet_characters)) return 1;
  const std::size_t start = line.peek(0) == U'(' ? 1 : 0;
  std::size_t end = start;
  while (is_digit(line.peek(end))) ++end;
  if (end == start && is_lower(line.peek(end))) ++end;
  return end > start && is_one_of(line.peek(end), U".)") ? end + 1 : 0;
}

// Whether `rest` is the text after the predecessor of a production such as "- -> +", "+ < F -> G" or "- .5 ->
// +".
bool follows_predecessor(const SourceSpan& rest) {
  if (is_one_of(rest.peek(0), U"<>:=→.")) return true;
  if (rest.peek(0) == U'(') return rest.find_outside_parentheses(U">=→") != npos;
  const SourceSpan after_dashes = rest.subspan(rest.text.find_first_not_of(U"-—"));
  if (after_dashes.peek(0) == U'>') return true;
  const SourceSpan weight = after_dashes.first(after_dashes.text.find_first_not_of(U"0123456789."));
  return weight.contains_any(U".") && parse_number(weight.text);
}

struct BulletedProduction {
  SourceSpan marker;
  SourceSpan production;
};

struct ProductionList {
  std::vector<BulletedProduction> bulleted;
  std::vector<SourceSpan> unkeyed_line_markers;  // before titles or an unkeyed axiom
  std::vector<SourceSpan> successors;
  SourceSpan axiom;
  bool has_heading = false;
  bool has_unbulleted_production = false;

  void add_line(const SourceSpan& line) {
    if (previous_arrow_ && line.position.column > previous_column_ &&
        is_continuation_line(line, *previous_arrow_))
      return;
    previous_arrow_.reset();
    previous_column_ = line.position.column;
    // Labels such as "1)" are part of the production syntax.
    const SourceSpan rest = is_digit(line.peek(0)) ? line : skip_list_marker(line);
    if (rest.size() < line.size() && find_arrow(rest)) {
      bulleted.push_back({line.first(get_marker_length(line)), rest});
      add_production(rest);
      return;
    }
    if (rest.size() < line.size() && bulleted.empty())
      unkeyed_line_markers.push_back(line.first(get_marker_length(line)));
    for (SourceSpan remaining = line; !remaining.empty();) add_statement(consume_statement(remaining));
  }

 private:
  void add_statement(const SourceSpan& statement) {
    if (const auto setting = match_setting(statement)) {
      if (setting->key == Key::axiom) axiom = setting->value;
      has_axiom_key_ |= setting->key == Key::axiom;
      has_heading |= setting->key == Key::rules;
      has_unbulleted_production |= is_heading(setting->key) && !setting->value.empty();
    } else if (find_arrow(statement)) {
      has_unbulleted_production = true;
      add_production(statement);
    } else if (!has_axiom_key_) {
      axiom = skip_list_marker(statement);
    }
  }

  void add_production(const SourceSpan& production) {
    previous_arrow_ = find_arrow(production);
    if (previous_arrow_)
      successors.push_back(
          production.subspan(production.get_offset(*previous_arrow_) + previous_arrow_->size()));
  }

  std::optional<SourceSpan> previous_arrow_;
  std::uint32_t previous_column_ = 0;
  bool has_axiom_key_ = false;
};

// How the first symbol of a bulleted production occurs in words: directly after its marker character, or not.
struct MarkerUsage {
  bool occurs_with_marker = false;
  bool occurs_without_marker = false;
};

MarkerUsage find_marker_usage(const ProductionList& list, std::span<const SourceSpan> words) {
  std::map<char32_t, char32_t> marker_by_symbol;
  for (const auto& [marker, production] : list.bulleted)
    marker_by_symbol.emplace(production.peek(0), marker.text.back());
  MarkerUsage usage;
  for (const SourceSpan& word : words) {
    char32_t previous = 0;
    for (const char32_t character : word.text) {
      if (character == U' ') continue;
      if (const auto entry = marker_by_symbol.find(character); entry != marker_by_symbol.end())
        (previous == entry->second ? usage.occurs_with_marker : usage.occurs_without_marker) = true;
      previous = character;
    }
  }
  return usage;
}

// Returns whether the markers are bullets. "- X -> F" is also a valid production for the two symbols "-X".
bool resolve_bullets(const ProductionList& list, std::vector<std::string>& notes) {
  const SourceSpan& marker = list.bulleted.front().marker;
  const auto has_same_marker = [&](const BulletedProduction& production) {
    return production.marker.text.back() == marker.text.back();
  };
  if (list.has_unbulleted_production || !std::ranges::all_of(list.bulleted, has_same_marker)) return false;
  const auto starts_with_turn = [](const BulletedProduction& entry) {
    return is_one_of(entry.production.peek(0), U"+-");
  };
  if (std::ranges::all_of(list.bulleted, starts_with_turn)) return false;  // as in "+ - ->"
  const MarkerUsage in_axiom = find_marker_usage(list, {&list.axiom, 1});
  if (!in_axiom.occurs_with_marker) return true;  // as symbols, the markers would prevent every match
  const MarkerUsage in_successors = find_marker_usage(list, list.successors);
  const bool is_list = list.has_heading || (list.bulleted.size() > 1 && in_axiom.occurs_without_marker);
  if (is_list && in_successors.occurs_without_marker) return true;
  if (in_axiom.occurs_without_marker || in_successors.occurs_without_marker) {
    notes.push_back(
        fmt::format("the {} that starts line {} is read as part of the predecessor; remove it if it is a "
                    "Markdown bullet, or else the space after it",
                    quote_text(marker.text), marker.position.line));
  }
  return false;
}

}  // namespace

SourceSpan skip_list_marker(const SourceSpan& line) {
  const std::size_t length = get_marker_length(line);
  if (length == 0 || line.peek(length) != U' ') return line;
  const SourceSpan rest = line.subspan(length).trim_spaces();
  return follows_predecessor(rest) ? line : rest;
}

bool blank_key_markers(std::u32string& text) {
  bool has_markers = false;
  for_each_line(text, [&](SourceSpan line) {
    if (line.peek(0) == U'>' && (line.size() == 1 || skip_list_marker(line).size() < line.size())) {
      blank_span(text, line.first(1));
      line = line.trim_spaces();
      has_markers = true;
    }
    const SourceSpan rest = skip_list_marker(line);
    const auto setting = rest.size() < line.size() ? match_setting(rest) : std::nullopt;
    if (!setting) return;
    // "1. Start" and "1. Order of growth" are titles, and "1) w = F" is a labelled rule.
    const bool is_title =
        setting->separator == U' ' && (setting->value.empty() || setting->value.contains_any(U" "));
    const bool is_production =
        is_digit(line.peek(0)) && setting->name.size() == 1 && is_letter(setting->name.peek(0));
    if (is_title || is_production) return;
    blank_span(text, line.first(line.get_offset(rest)));
    has_markers = true;
  });
  return has_markers;
}

bool blank_production_markers(std::u32string& text, bool is_markdown, std::vector<std::string>& notes) {
  bool has_markers = false;
  for_each_line(text,
                [&](const SourceSpan& line) { has_markers |= skip_list_marker(line).size() < line.size(); });
  if (!has_markers) return false;
  ProductionList list;
  for_each_line(text, [&](const SourceSpan& line) { list.add_line(line); });
  if (list.bulleted.empty() || !(is_markdown || resolve_bullets(list, notes))) return false;
  for (const SourceSpan& marker : list.unkeyed_line_markers) {
    if (marker.text == list.bulleted.front().marker.text) blank_span(text, marker);
  }
  for (const BulletedProduction& production : list.bulleted) blank_span(text, production.marker);
  return true;
}

}  // namespace frond::lsys

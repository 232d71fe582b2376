#include "language/lsys/parser/unkeyed_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "language/lsys/syntax/numbers.hpp"
#include "language/lsys/text/list_markers.hpp"
#include "language/source/decimal.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::lsys {
namespace {

struct SettingAlias {
  std::u32string_view name;
  Key key;
};

// These are not keys, because titles and module names may use the same words.
constexpr auto setting_aliases = std::to_array<SettingAlias>({{U"recursion", Key::generations},
                                                              {U"recursions", Key::generations},
                                                              {U"recursion depth", Key::generations},
                                                              {U"recursion level", Key::generations},
                                                              {U"levels", Key::generations},
                                                              {U"number of iterations", Key::generations},
                                                              {U"delta", Key::angle},
                                                              {U"theta", Key::angle},
                                                              {U"turn angle", Key::angle},
                                                              {U"turning angle", Key::angle}});

// A word with one of these prefixes suggests a setting if the line also has a number.
constexpr auto setting_prefixes = std::to_array<std::u32string_view>(
    {U"alpha",   U"ang",  U"deg",  U"delta", U"depth", U"direction", U"distance", U"generation", U"gens",
     U"heading", U"iter", U"len",  U"level", U"order", U"recurs",    U"repeat",   U"rotat",      U"scale",
     U"seed",    U"size", U"step", U"theta", U"thick", U"times",     U"turn",     U"width"});

constexpr auto code_keywords = std::to_array<std::u32string_view>(
    {U"import ", U"from ", U"def ", U"function ", U"class ", U"void ", U"let ", U"set ", U"using "});

std::optional<Setting> match_setting_alias(const SourceSpan& line) {
  for (const auto& [name, key] : setting_aliases) {
    if (!starts_with_ignoring_case(line.text, name) || line.peek(name.size()) != U' ') continue;
    const SourceSpan value = line.subspan(name.size()).trim_spaces();
    const bool is_valid = key == Key::angle ? parse_number(strip_degree_unit(value).text).has_value()
                                            : value.size() <= 2 && std::ranges::all_of(value.text, is_digit);
    if (is_valid) return Setting{key, Dialect::lsys, line.first(name.size()), value};
  }
  return std::nullopt;
}

// True for "size 2", "N 5", "25°" and "Use 4 iterations"; false for titles such as "Plant 2" and "Figure
// 1.24".
bool resembles_setting(const SourceSpan& line, bool has_angle) {
  if (std::ranges::none_of(line.text, is_digit)) return false;
  if (line.contains_any(U"°") || std::ranges::none_of(line.text, is_letter)) return true;
  const SourceSpan name = line.first(line.text.find(U' '));
  const bool is_identifier = name.size() == 1 || is_lower(name.peek(0)) || name.contains_any(U"_");
  if (const auto number = parse_number(line.subspan(name.size()).trim_spaces().text)) {
    // Independent of the language of the name, as in "Winkel 60".
    const bool is_usual_angle = *number >= 15 && *number <= 180 && std::fmod(*number, 2.5) == 0;
    if (is_identifier || (is_usual_angle && !has_angle)) return true;
  }
  for (std::size_t offset = 0; offset < line.size(); ++offset) {
    if (offset > 0 && is_letter(line.peek(offset - 1))) continue;
    const auto is_prefix = [&](std::u32string_view setting_prefix) {
      return starts_with_ignoring_case(line.subspan(offset).text, setting_prefix);
    };
    if (std::ranges::any_of(setting_prefixes, is_prefix)) return true;
  }
  return false;
}

// True for "F-F-F", false for "L-SYSTEM".
bool resembles_word(const SourceSpan& line) {
  return line.contains_any(U"[]+") ||
         (line.contains_any(U"FG") && line.text.find_first_not_of(U"FGfXY-|&^/\\ ") == npos);
}

}  // namespace

bool is_code_line(const SourceSpan& line) {
  const std::size_t open_offset = line.text.find(U'(');
  const bool has_call = open_offset != npos && open_offset > 1 && is_letter(line.peek(open_offset - 1)) &&
                        std::ranges::any_of(line.first(open_offset).text, is_lower) &&
                        (is_lower(line.peek(0)) || !line.first(open_offset).contains_any(U" "));
  return has_call || std::ranges::any_of(code_keywords, [&](std::u32string_view keyword) {
           return line.text.starts_with(keyword);
         });
}

void note_key_in_title(const Setting& title, std::vector<std::string>& notes) {
  const SourceSpan& value = title.value;
  const std::size_t separator_offset = value.text.find_first_of(U":=");
  if (separator_offset == npos || !notes.empty()) return;
  const SourceSpan before_separator = value.first(separator_offset).trim_spaces();
  const auto setting =
      match_setting(value.subspan(before_separator.text.rfind(U' ') + 1));  // npos wraps to 0
  if (!setting || (setting->key != Key::angle && setting->key != Key::generations)) return;
  notes.push_back(fmt::format("{} on line {} is skipped as part of the title; give it a line of its own",
                              quote_text(setting->name.text), value.position.line));
}

void infer_settings(StatementTable& statements) {
  std::erase_if(statements.unkeyed_lines, [&](const SourceSpan& line) {
    const auto setting = match_setting_alias(line);
    if (!setting || !statements.settings.emplace(setting->key, *setting).second) return false;
    statements.notes.push_back(fmt::format("line {} ({}) is read as '{}: {}'", line.position.line,
                                           quote_text(line.text), to_utf8(get_canonical_name(setting->key)),
                                           to_printable(setting->value.text)));
    return true;
  });
}

void note_skipped_lines(const StatementTable& statements, std::span<const SourceSpan> lines,
                        std::vector<std::string>& notes) {
  constexpr std::size_t max_note_count = 5;
  std::size_t skipped_count = 0;
  for (const SourceSpan& line : lines) {
    const bool is_below_key =
        statements.first_keyed_line != 0 && line.position.line > statements.first_keyed_line;
    std::string_view hint;
    if (!is_below_key && !resembles_word(line)) {
      if (is_code_line(line)) {
        hint = "; frond does not run code";
      } else if (resembles_setting(skip_list_marker(line), statements.find_setting(Key::angle) != nullptr)) {
        hint = "; a setting needs a key such as 'generations:' or 'angle:'";
      } else {
        continue;
      }
    }
    if (++skipped_count > max_note_count) continue;
    notes.push_back(fmt::format("line {} ({}) has no key or arrow, so it is skipped as a title{}",
                                line.position.line, quote_text(line.text), hint));
  }
  if (skipped_count > max_note_count)
    notes.back() += fmt::format(" (and {} more like it)", skipped_count - max_note_count);
}

}  // namespace frond::lsys

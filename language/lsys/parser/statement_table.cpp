#include "language/lsys/parser/statement_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "language/grammar/grammar.hpp"
#include "language/lsys/parser/lpy.hpp"
#include "language/lsys/parser/unkeyed_lines.hpp"
#include "language/lsys/syntax/expression_parser.hpp"
#include "language/lsys/syntax/key_values.hpp"
#include "language/lsys/syntax/lines.hpp"
#include "language/lsys/syntax/numbers.hpp"
#include "language/lsys/syntax/statement_splitter.hpp"
#include "language/lsys/text/normalisation.hpp"

namespace frond::lsys {
namespace {

// Whether `text` consists of letters and spaces, like a key or a module name.
bool resembles_name(const SourceSpan& text) {
  return text.size() > 2 && is_letter(text.peek(0)) && is_letter(text.peek(1)) &&
         std::ranges::any_of(text.text, is_lower) && std::ranges::all_of(text.text, [](char32_t character) {
           return is_letter(character) || is_digit(character) || is_one_of(character, U" _-.");
         });
}

void reject_unknown_key(const ProductionLines& lines, std::span<const SourceSpan> modules) {
  const std::size_t separator_offset = lines.statement.text.find_first_of(U":=");
  const std::size_t arrow_offset = lines.statement.get_offset(lines.arrow);
  const bool is_separator_arrow = separator_offset == arrow_offset && lines.arrow.size() == 1;
  if (separator_offset >= arrow_offset && !is_separator_arrow) return;
  const SourceSpan name = lines.statement.first(separator_offset).strip_quotes();
  const auto occurs_in_name = [&](const SourceSpan& declared) {
    return name.text.find(declared.text) != npos;
  };
  if (!resembles_name(name) || std::ranges::any_of(modules, occurs_in_name)) return;
  name.throw_error(
      fmt::format("unknown key {}; the usual ones are 'axiom', 'angle' and 'generations', a constant needs "
                  "'define:', a long name needs 'modules:', and a comment starts with '#'",
                  quote_text(name.text)));
}

bool has_ambiguous_arrow(const ProductionLines& lines) {
  return lines.arrow.text == U"=" || lines.arrow.text == U":";
}

// If other productions have explicit arrows, "+ : left" and "F = draw" are probably a legend, and "α = 60" a
// setting.
void reject_legends(std::span<const ProductionLines> productions) {
  const auto ambiguous = std::ranges::find_if(productions, [](const ProductionLines& lines) {
    if (!has_ambiguous_arrow(lines)) return false;
    const std::size_t arrow_offset = lines.statement.get_offset(lines.arrow);
    const SourceSpan name = lines.statement.first(arrow_offset).trim_spaces();
    const bool is_punctuation = !is_letter(name.peek(0)) && !is_digit(name.peek(0));
    return name.size() == 1 &&
           (is_punctuation || resembles_name(lines.statement.subspan(arrow_offset + 1).trim_spaces()));
  });
  if (ambiguous == productions.end() || std::ranges::all_of(productions, has_ambiguous_arrow)) return;
  ambiguous->statement.throw_error(
      fmt::format("{} could be a rule, a legend or a setting; use '->' as the other rules do, '# ' before a "
                  "comment, or 'generations:', 'angle:' or 'define:'",
                  quote_text(ambiguous->statement.text)));
}

// The dash in "Angle - 25" is either a separator or a minus. Strips it from the values if several keys have
// one or the key allows no minus. Notes the chosen interpretation in both cases.
void resolve_dash_separators(StatementTable& statements) {
  std::vector<Setting*> settings;
  for (const Key key : {Key::axiom, Key::angle, Key::right_angle, Key::generations, Key::step, Key::seed}) {
    const auto entry = statements.settings.find(key);
    if (entry == statements.settings.end()) continue;
    Setting& setting = entry->second;
    if (setting.separator == U' ' && is_one_of(setting.value.peek(0), U"-—") && setting.value.peek(1) == U' ')
      settings.push_back(&setting);
  }
  if (settings.empty()) return;
  const Setting& first = *settings.front();
  const bool allows_minus =
      first.value.peek(0) == U'-' &&
      (first.key == Key::axiom || first.key == Key::angle || first.key == Key::right_angle);
  const bool is_separator = settings.size() > 1 || !allows_minus;
  statements.notes.push_back(fmt::format(
      "the dash after {} on line {} is read as {}", quote_text(first.name.text), first.name.position.line,
      is_separator ? "':', not as a minus" : "a minus; write ':' instead if it only separates the value"));
  if (!is_separator) return;
  for (Setting* setting : settings) setting->value = setting->value.subspan(1).trim_spaces();
}

class StatementTableBuilder {
 public:
  void add_line(SourceSpan line) {
    const bool is_indented = line.position.column > last_line_position_.column;
    if (line.peek(0) == line_comment_marker) {
      // An indented comment does not end a production's continuation lines.
      if (is_indented && line.position.line == last_line_position_.line + 1) ++last_line_position_.line;
      return;
    }
    if (line.peek(0) == ambiguous_comment_marker) {
      if (is_indented && (ends_with_production_ || ends_with_palette_)) {
        line.throw_error(
            "this could be a comment or more of the line above; follow the delimiter with a space, or join "
            "the lines");
      }
      return;
    }
    if (ends_with_production_ && is_indented && line.position.line == last_line_position_.line + 1 &&
        is_continuation_line(line, productions_.back().arrow)) {
      require_printable(line);
      productions_.back().continuation.push_back(strip_trailing_separators(line));
      ++last_line_position_.line;
      return;
    }
    last_line_position_ = line.position;
    while (!line.empty()) add_statement(consume_statement(line));
  }

  StatementTable build_table() && {
    resolve_unscoped_depths();
    if (const Setting* readings_setting = statements_.find_setting(Key::readings)) {
      statements_.is_literal = std::ranges::any_of(
          readings_setting->value.split(U" ,"),
          [](const SourceSpan& word) { return matches_keyword(word, literal_option_name); });
    }
    for (const ProductionLines& lines : productions_) {
      reject_unknown_key(lines, statements_.modules);
      statements_.productions.push_back(split_production(lines));
    }
    reject_legends(productions_);
    if (!statements_.is_literal) {
      statements_.is_lpy = has_lpy_structure();
      if (statements_.is_lpy) adapt_lpy_statements(statements_);
      resolve_dash_separators(statements_);
      infer_settings(statements_);
    }
    return std::move(statements_);
  }

 private:
  // Ignores other keys, so that a model is still detected as L-Py after the editor or `--embed` adds one.
  [[nodiscard]] bool has_lpy_structure() const {
    const Setting* axiom = statements_.find_setting(Key::axiom);
    return statements_.has_lpy_heading && has_end_heading_ && axiom != nullptr &&
           axiom->name.text == U"Axiom" &&
           std::ranges::all_of(productions_,
                               [](const ProductionLines& lines) { return lines.arrow.text == U"-->"; });
  }

  void add_statement(SourceSpan statement) {
    ends_with_production_ = false;
    auto setting = match_setting(statement);
    for (; setting && is_heading(setting->key); setting = match_setting(statement)) {
      enter_section(setting->key);
      statements_.has_lpy_heading |=
          setting->name.text == U"production" || setting->name.text == U"interpretation";
      has_end_heading_ |= setting->key == Key::end;
      statement = setting->value;
    }
    ends_with_palette_ = setting && setting->key == Key::palette;
    if (setting) {
      add_setting(*setting);
      return;
    }
    const SourceSpan production = strip_label(statement);
    if (const auto arrow = find_arrow(production)) {
      require_printable(production);
      if (productions_.size() == max_productions) production.throw_error(format_production_limit_error());
      productions_.push_back({section_, production, *arrow, {}, rank_});
      ends_with_production_ = true;
    } else if (!production.empty()) {
      add_unkeyed_line(statement);
    }
  }

  void enter_section(Key heading) {
    rank_.reset();
    section_ = ProductionSection::productions;
    if (heading == Key::interpret) section_ = ProductionSection::interpretation;
    if (heading == Key::decompose) section_ = ProductionSection::decomposition;
    statements_.has_interpret_heading |= heading == Key::interpret;
    statements_.has_decompose_heading |= heading == Key::decompose;
  }

  void add_setting(const Setting& setting) {
    if (setting.key == Key::title) return note_key_in_title(setting, statements_.notes);
    if (statements_.first_keyed_line == 0) statements_.first_keyed_line = setting.name.position.line;
    if (setting.key == Key::unsupported) {
      setting.name.throw_error(
          fmt::format("{} is not supported: a grammar is one file, with no tables or statements",
                      quote_text(setting.name.text)));
    }
    require_printable(setting.value);
    if (setting.key == Key::variables || setting.key == Key::constants) {
      add_declaration(setting);
    } else if (setting.key == Key::define) {
      statements_.defines.push_back(setting);
    } else if (setting.key == Key::turtle) {
      statements_.turtle_settings.push_back(setting);
    } else if (setting.key == Key::printed) {
      statements_.printed_names.push_back(setting);
    } else if (setting.key == Key::rank) {
      rank_ = static_cast<std::uint8_t>(read_integer(setting, {}, 0, UINT8_MAX));
    } else if (setting.key == Key::modules) {
      add_modules(setting);
    } else if (setting.key != Key::depth) {
      insert_setting(setting.key, setting);
    } else if (section_ == ProductionSection::productions) {
      unscoped_depths_.push_back(setting);
    } else {
      insert_setting(section_ == ProductionSection::decomposition ? Key::decomposition_depth : Key::depth,
                     setting);
    }
  }

  void resolve_unscoped_depths() {
    for (const Setting& depth : unscoped_depths_) {
      if (statements_.has_interpret_heading && statements_.has_decompose_heading) {
        depth.name.throw_error("put 'depth' below the heading that it is for, 'interpret:' or 'decompose:'");
      }
      // Some programs call the generation count "depth".
      if (!statements_.has_interpret_heading && !statements_.has_decompose_heading) {
        depth.name.throw_error(
            "'depth' applies to rules under 'interpret:' or 'decompose:', and there are none; is "
            "'generations' meant?");
      }
      insert_setting(statements_.has_decompose_heading ? Key::decomposition_depth : Key::depth, depth);
    }
  }

  void add_modules(const Setting& setting) {
    for (const SourceSpan& name : setting.value.split(U" ,")) {
      if (get_identifier_length(name) != name.size()) {
        name.throw_error(fmt::format("{} cannot name a module: use a letter, then letters, digits or '_'",
                                     quote_text(name.text)));
      }
      if (match_setting(name))
        name.throw_error(fmt::format("{} is a key, so it cannot name a module", quote_text(name.text)));
      if (statements_.modules.size() == max_alphabet_size) {
        name.throw_error(fmt::format("too many modules: a grammar may have {}", max_alphabet_size));
      }
      statements_.modules.push_back(name);
    }
  }

  void insert_setting(Key key, const Setting& setting) {
    const auto [earlier, is_new] = statements_.settings.try_emplace(key, setting);
    if (!is_new) {
      const SourceSpan& name = earlier->second.name;
      setting.name.throw_error(fmt::format("{} is already set by {} on line {}",
                                           quote_text(setting.name.text), quote_text(name.text),
                                           name.position.line));
    }
  }

  void add_declaration(const Setting& setting) {
    // Declarations are not parsed further, so a statement on the same line would be silently ignored.
    if (const auto arrow = find_arrow(setting.value)) {
      arrow->throw_error(fmt::format("{} takes a list of symbols; give each key and rule a line of its own",
                                     quote_text(setting.name.text)));
    }
    statements_.declarations.push_back(setting.value);
    if (setting.key == Key::constants && setting.value.contains_any(U"(") &&
        setting.value.contains_any(U")")) {
      statements_.declares_parentheses = true;
    }
  }

  void add_unkeyed_line(const SourceSpan& line) {
    const bool is_below_productions =
        !productions_.empty() || statements_.has_interpret_heading || statements_.has_decompose_heading;
    if (is_below_productions || line.find_outside_parentheses(U">") != npos || line.contains_any(U"→")) {
      require_printable(line);
      // An unkeyed axiom, as in the book's notation, ends up here after a setting that was parsed as a
      // production.
      if (statements_.find_setting(Key::axiom) == nullptr && productions_.size() == 1 &&
          has_ambiguous_arrow(productions_.front())) {
        productions_.front().statement.throw_error(
            "this is not a key, and a rule cannot precede an axiom without a key; is 'angle:' meant?");
      }
      line.throw_error(
          "expected a rule such as 'F -> FF' or a key such as 'angle: 90'; a comment starts with '#'");
    }
    if (line.first(line.text.find(U';')).trim_spaces().text.ends_with(U'{')) {
      line.throw_error(
          "this reads as a Fractint entry, which needs its name on the line of the '{', then 'Angle 6', "
          "'Axiom F' and a closing '}'");
    }
    // Skipping this line as a title could truncate the axiom.
    const Setting* axiom = statements_.find_setting(Key::axiom);
    if (axiom != nullptr && !axiom->value.empty() && !resembles_name(line) && !is_lpy_context_call(line) &&
        axiom->name.position.line + 1 == line.position.line) {
      line.throw_error(
          "this could be a title or more of the axiom above; start it with '# ', or join the lines");
    }
    statements_.unkeyed_lines.push_back(line);
  }

  StatementTable statements_;
  std::vector<ProductionLines> productions_;
  std::vector<Setting> unscoped_depths_;  // outside `interpret:` and `decompose:`
  ProductionSection section_ = ProductionSection::productions;
  std::optional<std::uint8_t> rank_;
  SourcePosition last_line_position_;  // a continuation keeps its first line's column
  bool ends_with_production_ = false;
  bool ends_with_palette_ = false;
  bool has_end_heading_ = false;
};

}  // namespace

std::string format_production_limit_error() {
  return fmt::format("too many rules: a grammar may have {}", max_productions);
}

const Setting* StatementTable::find_setting(Key key) const {
  const auto found = settings.find(key);
  return found == settings.end() ? nullptr : &found->second;
}

Dialect StatementTable::get_dialect() const {
  for (const auto& [key, setting] : settings) {
    if (setting.dialect != Dialect::lsys) return setting.dialect;
  }
  return is_lpy ? Dialect::lpy : Dialect::lsys;
}

StatementTable build_statement_table(std::u32string_view text) {
  StatementTableBuilder builder;
  for_each_line(text, [&](const SourceSpan& line) { builder.add_line(line); });
  return std::move(builder).build_table();
}

}  // namespace frond::lsys

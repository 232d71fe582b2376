#include "language/lsys/parser/turtle_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <set>
#include <span>

#include "language/analysis/grammar_traits.hpp"
#include "language/lsys/syntax/key_values.hpp"
#include "language/lsys/syntax/numbers.hpp"
#include "language/lsys/syntax/percent_encoding.hpp"

namespace frond::lsys {
namespace {

bool is_command_in_set(Command command, std::initializer_list<Command> commands) {
  return std::ranges::count(commands, command) > 0;
}

// Returns the module name at the start of `setting.value`, and sets `rest` to the remainder.
SourceSpan consume_module_name(const Setting& setting, const ModuleNameLexer& lexer, SourceSpan& rest,
                               std::string_view expected) {
  const SourceSpan name = setting.value.first(setting.value.text.find(U' '));
  rest = setting.value.subspan(name.size()).trim_spaces();
  if (rest.empty()) setting.throw_value_error(expected);
  if (lexer.peek_name(name).size() != name.size())
    name.throw_error(fmt::format("{} is not one name; a long one needs 'modules:'", quote_text(name.text)));
  return name;
}

TurtleTableEntry read_turtle_entry(const Setting& setting, const ModuleNameLexer& lexer,
                                   const ExpressionScope& scope) {
  using enum Command;
  constexpr std::string_view expected = "a name, a command and an optional amount, as in 'L turn-left 30'";
  SourceSpan rest;
  TurtleTableEntry entry{consume_module_name(setting, lexer, rest, expected)};
  const std::vector<SourceSpan> fields = rest.split(U" ");
  const auto command = find_value_by_name(fields.front(), command_names);
  if (!command) fields.front().throw_error("unknown turtle command " + quote_text(fields.front().text));
  entry.command = *command;
  entry.is_edge = is_command_in_set(entry.command, {draw, move});

  for (const SourceSpan& field : std::span(fields).subspan(1)) {
    if (entry.is_edge && matches_keyword(field, no_edge_flag)) {
      entry.is_edge = false;
    } else if (supports_second_heading(entry.command) && matches_keyword(field, second_heading_flag)) {
      entry.uses_second_heading = true;
    } else if (accepts_amount(entry.command) && !entry.amount) {
      entry.amount = read_number(setting, field, scope, expected, &entry.amount_tree);
    } else {
      field.throw_error(
          fmt::format("{} does not take {}", quote_text(fields.front().text), quote_text(field.text)));
    }
  }
  return entry;
}

}  // namespace

bool accepts_amount(Command command) {
  using enum Command;
  return !is_command_in_set(
      command, {none, push, pop, roll_to_horizontal, mirror, open_polygon, close_polygon, vertex, cut});
}

bool supports_second_heading(Command command) {
  using enum Command;
  return is_command_in_set(command, {draw, move, turn_left, turn_right, turn_around});
}

void TurtleTableEntry::apply_to(SymbolInfo& symbol_info) const {
  symbol_info.command = command;
  symbol_info.is_edge = is_edge;
  symbol_info.uses_second_heading = uses_second_heading;
  if (symbol_info.parameter_count > 0) return;
  symbol_info.default_argument = amount;
  symbol_info.default_argument_tree = amount_tree;
}

TurtleTable read_turtle_table(const StatementTable& statements, const ModuleNameLexer& lexer,
                              const ExpressionScope& scope) {
  TurtleTable turtle_table;
  for (const Setting& setting : statements.turtle_settings) {
    const TurtleTableEntry entry = read_turtle_entry(setting, lexer, scope);
    if (const auto [earlier, is_new] = turtle_table.emplace(entry.name.text, entry); !is_new) {
      entry.name.throw_error(fmt::format("{} already has a command, on line {}", quote_text(entry.name.text),
                                         earlier->second.name.position.line));
    }
  }
  return turtle_table;
}

void check_second_heading(const TurtleTable& turtle_table, const Grammar& grammar) {
  const bool is_2d = !grammar.tropism && !has_3d_command(grammar);
  for (const auto& [name, entry] : turtle_table) {
    if (entry.uses_second_heading && !is_2d)
      entry.name.throw_error("a grammar with a second heading can have no pitch, roll, sphere or tropism");
  }
}

void apply_printed_names(const StatementTable& statements, const WordParser& word_parser,
                         std::vector<SymbolInfo>& alphabet) {
  std::set<std::u32string_view> renamed;
  for (const Setting& setting : statements.printed_names) {
    SourceSpan text;
    const SourceSpan name =
        consume_module_name(setting, word_parser.get_lexer(), text, "a name and its text, as in 'Colon :'");
    if (!renamed.insert(name.text).second)
      name.throw_error(quote_text(name.text) + " already has a printed name");
    const std::string printed_name = percent_decode(text);
    for (const Symbol symbol : word_parser.find_symbols(name.text)) alphabet[symbol].name = printed_name;
  }
}

}  // namespace frond::lsys

#include "language/printer/symbol_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <map>
#include <tuple>
#include <utility>

#include "language/analysis/grammar_traits.hpp"
#include "language/lsys/heuristics/heuristics.hpp"
#include "language/lsys/syntax/expression_parser.hpp"
#include "language/lsys/syntax/key_values.hpp"
#include "language/lsys/syntax/percent_encoding.hpp"
#include "language/source/source_span.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::printer {
namespace {

// Symbols that differ only in parameter count, and so can share a name in the output.
struct SymbolGroup {
  SymbolInfo symbol_info;  // with the default_argument of the parameterless symbol
  std::bitset<max_parameters + 1> parameter_counts{};
  std::string name{};
};

auto tie_turtle_fields(const SymbolInfo& symbol_info) {
  return std::tie(symbol_info.command, symbol_info.is_edge, symbol_info.uses_second_heading);
}

bool can_join_group(const SymbolInfo& symbol_info, const SymbolGroup& group) {
  return symbol_info.name == group.symbol_info.name &&
         tie_turtle_fields(symbol_info) == tie_turtle_fields(group.symbol_info) &&
         symbol_info.is_ignored == group.symbol_info.is_ignored &&
         !group.parameter_counts[symbol_info.parameter_count];
}

bool is_long_name(std::u32string_view name) {
  return name.size() > 1 && lsys::get_identifier_length({name, {}}) == name.size();
}

bool is_usable_name(std::u32string_view name, bool avoid_punctuation) {
  if (name == U"@O" || name == U"@o" || name == U"@c") return true;
  if (name.size() != 1) return !avoid_punctuation && is_long_name(name);
  const char32_t character = name.front();
  if (is_letter(character) || is_digit(character) || is_one_of(character, U"+-|[]^&\\/$!#`{}.%~?_@"))
    return true;
  return !avoid_punctuation && !is_one_of(character, U"():= ") && !is_control(character);
}

// For example "TurnLeft". A number is appended, so the name cannot collide with a key.
std::string make_name_prefix(Command command) {
  if (command == Command::none) return "Symbol";
  std::string prefix;
  for (char previous = '-'; const char character : lsys::get_value_name(command, lsys::command_names)) {
    if (character != '-') prefix += previous == '-' ? static_cast<char>(character - 'a' + 'A') : character;
    previous = character;
  }
  return prefix;
}

void assign_group_names(std::vector<SymbolGroup>& groups, bool avoid_punctuation) {
  const auto is_unused = [&](const std::string& name) {
    return std::ranges::count(groups, name, &SymbolGroup::name) == 0;
  };
  for (SymbolGroup& group : groups) {
    const std::string& original_name = group.symbol_info.name;
    if (is_usable_name(decode_text(original_name), avoid_punctuation) && is_unused(original_name))
      group.name = original_name;
  }
  std::map<Command, int> counts;
  for (SymbolGroup& group : groups) {
    const Command command = group.symbol_info.command;
    while (group.name.empty()) {
      std::string name = make_name_prefix(command) + std::to_string(++counts[command]);
      if (is_unused(name)) group.name = std::move(name);
    }
  }
}

std::string format_turtle_line(const SymbolGroup& group, ExpressionPrinter& expression_printer) {
  const SymbolInfo& symbol_info = group.symbol_info;
  const SymbolInfo default_info = lsys::make_default_symbol_info(decode_text(group.name));
  if (tie_turtle_fields(symbol_info) == tie_turtle_fields(default_info) && !symbol_info.default_argument)
    return "";
  std::string line = fmt::format("turtle: {} {}", group.name,
                                 lsys::get_value_name(symbol_info.command, lsys::command_names));
  if (symbol_info.default_argument)
    line += ' ' +
            expression_printer.format_value(*symbol_info.default_argument, symbol_info.default_argument_tree);
  if (is_step(symbol_info.command) && !symbol_info.is_edge) line += fmt::format(" {}", lsys::no_edge_flag);
  if (symbol_info.uses_second_heading) line += fmt::format(" {}", lsys::second_heading_flag);
  return line + '\n';
}

std::string format_declarations(std::span<const SymbolGroup> groups, ExpressionPrinter& expression_printer) {
  std::string modules;
  std::string ignored;
  std::string turtle;
  std::string printed;
  for (const SymbolGroup& group : groups) {
    if (is_long_name(decode_text(group.name))) modules += ' ' + group.name;
    if (group.symbol_info.is_ignored) ignored += ' ' + group.name;
    turtle += format_turtle_line(group, expression_printer);
    if (group.name != group.symbol_info.name)
      printed += fmt::format("printed: {} {}\n", group.name, lsys::percent_encode(group.symbol_info.name));
  }
  const auto format_list_line = [](const char* key, const std::string& list) {
    return list.empty() ? "" : key + list + '\n';
  };
  return format_list_line("modules:", modules) + turtle + printed + format_list_line("ignore:", ignored);
}

}  // namespace

SymbolNames choose_symbol_names(std::span<const SymbolInfo> alphabet, bool avoid_punctuation,
                                ExpressionPrinter& expression_printer) {
  std::vector<SymbolGroup> groups;
  std::vector<std::size_t> group_indices;
  for (const SymbolInfo& symbol_info : alphabet) {
    auto group = std::ranges::find_if(
        groups, [&](const SymbolGroup& candidate) { return can_join_group(symbol_info, candidate); });
    if (group == groups.end()) group = groups.insert(group, {symbol_info});
    group->parameter_counts.set(symbol_info.parameter_count);
    if (symbol_info.default_argument) group->symbol_info = symbol_info;
    group_indices.push_back(static_cast<std::size_t>(group - groups.begin()));
  }
  assign_group_names(groups, avoid_punctuation);

  SymbolNames names{{}, format_declarations(groups, expression_printer)};
  for (const std::size_t group : group_indices) names.by_symbol.push_back(groups[group].name);
  return names;
}

}  // namespace frond::printer

#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "language/lsys/parser/statement_table.hpp"
#include "language/lsys/parser/word_parser.hpp"

namespace frond::lsys {

bool accepts_amount(Command command);
// Whether `command` accepts the `second-heading` flag: a draw, a move or a turn in the plane.
bool supports_second_heading(Command command);

// One `turtle:` setting. Applies to every symbol named `name`, whatever its parameter count.
struct TurtleTableEntry {
  SourceSpan name;
  Command command = Command::none;
  std::optional<double> amount{};
  SyntaxTree amount_tree{};
  bool is_edge = false;
  bool uses_second_heading = false;

  void apply_to(SymbolInfo& symbol_info) const;
};

using TurtleTable = std::map<std::u32string_view, TurtleTableEntry>;

TurtleTable read_turtle_table(const StatementTable& statements, const ModuleNameLexer& lexer,
                              const ExpressionScope& scope);

// Throws GrammarError if a 3D grammar uses `second-heading`.
void check_second_heading(const TurtleTable& turtle_table, const Grammar& grammar);

// Replaces the names in `alphabet` with those given by `printed:`.
void apply_printed_names(const StatementTable& statements, const WordParser& word_parser,
                         std::vector<SymbolInfo>& alphabet);

}  // namespace frond::lsys

#pragma once

#include <string>
#include <vector>

#include "frond/render_settings.hpp"
#include "language/grammar/grammar.hpp"
#include "language/lsys/parser/statement_table.hpp"
#include "language/lsys/syntax/expression_parser.hpp"

namespace frond::lsys {

// Reads the numeric, colour and option settings into `grammar`.
void read_settings(const StatementTable& statements, const ExpressionScope& scope, Grammar& grammar,
                   RenderSettings& render_settings);

// Throws GrammarError if `colour by` is set and the alphabet has a colour command.
void check_colouring(const StatementTable& statements, const Grammar& grammar);

// Notes a separator comma in a list of numbers that may be intended as a decimal comma.
void note_list_commas(const StatementTable& statements, std::vector<std::string>& notes);

}  // namespace frond::lsys

#pragma once

#include <span>
#include <string>
#include <vector>

#include "language/lsys/parser/statement_table.hpp"

namespace frond::lsys {

// Whether `line` has a function call, as in "turtle.left(90)", or starts with a keyword such as "import".
bool is_code_line(const SourceSpan& line);

// Notes a setting inside the value of `title`, as in "name: Koch angle: 60", if `notes` is empty.
void note_key_in_title(const Setting& title, std::vector<std::string>& notes);

// Moves lines such as "recursion 2" from `unkeyed_lines` to `settings`, unless their key is already set.
void infer_settings(StatementTable& statements);

// Notes that each of `lines` is skipped, unless it is clearly a title.
void note_skipped_lines(const StatementTable& statements, std::span<const SourceSpan> lines,
                        std::vector<std::string>& notes);

}  // namespace frond::lsys

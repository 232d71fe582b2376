#pragma once

#include <optional>
#include <vector>

#include "language/grammar/parse_result.hpp"
#include "language/lsys/parser/statement_table.hpp"
#include "language/lsys/syntax/expression_parser.hpp"

namespace frond::lsys {

// The parts of "name = value in range".
struct DefineText {
  SourceSpan name;
  SourceSpan value;
  std::optional<SourceSpan> range;
};

std::vector<DefineText> split_defines(const StatementTable& statements);

// Evaluates the constants in source order and adds them to `scope`. A value in `overrides` also applies to
// the later constants that reference it.
std::vector<Constant> evaluate_defines(const StatementTable& statements, const ConstantValues& overrides,
                                       ExpressionScope& scope);

}  // namespace frond::lsys

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "language/cpfg/parser/expression_parser.hpp"
#include "language/cpfg/parser/logical_lines.hpp"

namespace frond::cpfg {

// Two modules match if their signatures are equal.
struct ModuleSignature {
  char name = 0;
  std::uint8_t parameter_count = 0;

  // NOLINTNEXTLINE(readability-implicit-bool-conversion): the compiler writes the comparison.
  auto operator<=>(const ModuleSignature&) const = default;
  [[nodiscard]] bool is_bracket() const { return name == '[' || name == ']'; }
};

struct ParsedModule {
  ModuleSignature signature;
  SourceLocation location;
  std::vector<Expression> arguments{};  // empty in a pattern

  [[nodiscard]] char get_name() const { return signature.name; }
  [[nodiscard]] bool is_bracket() const { return signature.is_bracket(); }
};

using ParsedWord = std::vector<ParsedModule>;

struct ParsedProduction {
  SourceLocation location;
  ParsedWord left_context{};
  ParsedWord predecessor{};
  ParsedWord right_context{};
  Expression condition{};  // empty if it is constant
  bool has_false_condition = false;
  ParsedWord successor{};
  Expression weight{};
};

// Parses up to a colon or the end of the text.
ParsedWord parse_word(Cursor& cursor, Scope& scope);

ParsedProduction parse_production(const LogicalLine& logical_line, Scope& scope);

}  // namespace frond::cpfg

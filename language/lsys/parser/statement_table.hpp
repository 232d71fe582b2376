#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "language/lsys/syntax/keys.hpp"
#include "language/lsys/syntax/production_text.hpp"

namespace frond::lsys {

// The statements of a file, grouped by kind. Values and words are still unparsed text.
struct StatementTable {
  std::map<Key, Setting> settings;
  std::vector<Setting> defines;
  std::vector<Setting> turtle_settings;
  std::vector<Setting> printed_names;
  std::vector<SourceSpan> modules;          // the declared names
  std::vector<SourceSpan> declarations;     // the values of `variables` and `constants`
  std::vector<ProductionText> productions;  // of all sections
  std::vector<SourceSpan> unkeyed_lines;    // titles or the axiom, above the productions
  std::vector<std::string> notes;           // on unkeyed settings and settings in titles
  std::uint32_t first_keyed_line = 0;
  bool has_interpret_heading = false;
  bool has_decompose_heading = false;
  bool declares_parentheses = false;
  bool has_lpy_heading = false;  // "production:" or "interpretation:"
  bool is_lpy = false;
  bool is_literal = false;  // disables heuristics and likely-error checks

  // Returns null if the file does not set `key`.
  [[nodiscard]] const Setting* find_setting(Key key) const;
  [[nodiscard]] Dialect get_dialect() const;
};

std::string format_production_limit_error();

// `text` is the result of normalise_text, and must outlive the returned table.
StatementTable build_statement_table(std::u32string_view text);

}  // namespace frond::lsys

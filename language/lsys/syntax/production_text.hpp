#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "language/source/source_span.hpp"

namespace frond::lsys {

enum class ProductionSection : std::uint8_t { productions, decomposition, interpretation };

struct ProductionLines {
  ProductionSection section = ProductionSection::productions;
  SourceSpan statement;
  SourceSpan arrow;
  std::vector<SourceSpan> continuation;
  std::optional<std::uint8_t> rank;
};

// The fields of a production, before its words are tokenised.
struct ProductionText {
  ProductionSection section = ProductionSection::productions;
  SourceSpan left{};  // empty matches any context
  SourceSpan predecessor{};
  SourceSpan right{};
  std::optional<SourceSpan> condition{};
  SourceSpan arrow;
  std::vector<SourceSpan> successor;  // one span per line; at least one
  std::optional<SourceSpan> weight{};
  std::optional<std::uint8_t> rank;   // from a preceding `rank:`
  bool has_ambiguous_quotes = false;  // the successor's stripped quotes could be symbols

  // Throws GrammarError if `weight` is already set.
  void set_weight(const SourceSpan& text);
};

// Finds an explicit arrow, or else a '=', or else a ':'.
std::optional<SourceSpan> find_arrow(const SourceSpan& statement);

// Removes a leading "p1:", "Rule 1:" or "1)".
SourceSpan strip_label(const SourceSpan& statement);

ProductionText split_production(const ProductionLines& lines);

}  // namespace frond::lsys

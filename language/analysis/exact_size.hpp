#pragma once

#include <string>

#include "language/grammar/grammar.hpp"

// Formats the size of any generation, also beyond 2^64. Requires has_growth_matrix(grammar).
namespace frond {

struct FormattedSize {
  std::string symbols;  // of the word before interpretation
  std::string segments;
};

// All digits, ungrouped. If computing them would take over about a second, an approximation such as "about
// 4.1e477121".
FormattedSize format_exact_size(const Grammar& grammar, Generation generation);

// Human-readable: "1,073,741,822" up to 12 digits, then "3.8e19". About as fast as predict_size().
FormattedSize format_short_size(const Grammar& grammar, Generation generation);

}  // namespace frond

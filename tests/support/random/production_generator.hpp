#pragma once

#include <cstdint>
#include <ostream>
#include <string_view>

#include "language/grammar/grammar.hpp"

namespace frond {

// The language features that a random grammar uses.
struct ProductionFeatureSet {
  std::string_view name;
  bool weights = false;
  bool left_contexts = false;
  bool right_contexts = false;
  bool parameters = false;  // also enables conditions
  bool multi_symbol_predecessors = false;
  bool cuts = false;
  bool decomposition_and_interpretation = false;
  bool is_unbranched = false;  // no brackets or ignored symbols, so that contexts are the adjacent symbols

  friend std::ostream& operator<<(std::ostream& out, const ProductionFeatureSet& features) {
    return out << features.name;
  }
};

inline constexpr ProductionFeatureSet all_production_features{"AllFeatures", true, true, true,
                                                              true,          true, true, true};

// Brackets are always balanced. Parameter values stay finite and use only exactly rounded operations.
Grammar generate_random_grammar(const ProductionFeatureSet& features, std::uint32_t seed);

// Returns the first generation with at least `min_symbols` symbols, or 12 if there is none before that.
Generation find_generation_reaching(const Grammar& grammar, std::size_t min_symbols);

}  // namespace frond

#pragma once

#include "language/grammar/parse_result.hpp"

namespace frond {

// Returns a grammar with the same words and geometry in which symbols are numbered in order of first use,
// ranks start at 0 for each predecessor, and unused symbols and settings are removed.
Grammar to_canonical_form(Grammar grammar);

// Returns `grammar` with each reference to a named constant replaced by its value.
Grammar inline_constants(Grammar grammar);

// Whether the canonical forms are equal after inline_constants, ignoring source positions.
bool are_equivalent(const Grammar& first, const Grammar& second);
// The same, and whether the render settings print alike.
bool are_equivalent(const ParseResult& first, const ParseResult& second);

}  // namespace frond

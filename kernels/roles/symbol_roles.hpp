#pragma once

// The roles of a grammar's symbols in the bracket scan, which derivation and the turtle both use.

#include <cstdint>
#include <vector>

#include "kernels/primitives/bracket_scan.hpp"
#include "language/grammar/grammar.hpp"

namespace frond {

// Whether the grammar's words can have unmatched brackets.
BracketCheck get_bracket_check(const Grammar& grammar);

// role_opens, role_closes or 0.
std::uint8_t get_bracket_role(Command command);

// The roles of the symbols for an operator that reacts only to brackets and `command`. `common_role` is added
// to each.
std::vector<std::uint8_t> make_command_roles(const Grammar& grammar, Command command,
                                             std::uint8_t common_role = 0);

// The bracket scan role of each symbol for context matching.
std::vector<std::uint8_t> make_context_roles(const Grammar& grammar);

}  // namespace frond

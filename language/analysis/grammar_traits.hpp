#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include "language/grammar/grammar.hpp"

namespace frond {

// The features that a set of productions uses. Unused features have no run-time cost.
struct ProductionTraits {
  bool has_expressions = false;  // has an expression other than a constant weight
  bool has_left_context = false;
  bool has_right_context = false;
  bool selection_uses_random = false;  // a condition or weight uses op_random
  bool has_multi_symbol_predecessor = false;

  [[nodiscard]] bool has_contexts() const { return has_left_context || has_right_context; }
};

ProductionTraits compute_production_traits(std::span<const Production> productions);

bool has_context(const Production& production);

// Whether `production` matches every occurrence of its predecessor.
bool always_matches(const Production& production);

bool has_command(const Grammar& grammar, Command command);
bool has_any_command(const Grammar& grammar, std::initializer_list<Command> commands);

// Whether the grammar has a pitch, a roll or a sphere.
bool has_3d_command(const Grammar& grammar);

bool has_contexts(const Grammar& grammar);

// Whether any expression in the axiom or the productions contains `operation`.
bool uses_operation(const Grammar& grammar, Operation operation);

bool sets_colours(const Grammar& grammar);

// False if every rotation has a parameter or a `default_argument`.
bool uses_default_angle(const Grammar& grammar);

// The maximum parameter count of any symbol.
std::uint32_t get_parameter_stride(const Grammar& grammar);

// Whether each symbol always has the same successor symbols, so that growth_matrix.hpp can predict all sizes.
bool has_growth_matrix(const Grammar& grammar);

// has_growth_matrix, with no parameters or decomposition. Generations of such a grammar can be fused.
bool is_d0l(const Grammar& grammar);

bool is_constant(const Expression& expression);

// The step scale factor for `parameter`. Below 1 it is the double reciprocal of the float reciprocal, so that
// a factor and its inverse cancel.
double compute_step_factor(float parameter);

inline bool is_bracket(Command command) { return command == Command::push || command == Command::pop; }

inline bool is_step(Command command) { return command == Command::draw || command == Command::move; }

// A turn, pitch or roll that takes an angle.
inline bool is_rotation(Command command) {
  using enum Command;
  return command == turn_left || command == turn_right || command == pitch_up || command == pitch_down ||
         command == roll_left || command == roll_right;
}

// A rotation by the grammar's angle: it has neither a parameter nor a `default_argument`.
inline bool is_default_rotation(const SymbolInfo& symbol_info) {
  return is_rotation(symbol_info.command) && symbol_info.parameter_count == 0 &&
         !symbol_info.default_argument;
}

inline bool is_colour_command(Command command) {
  return command == Command::next_colour || command == Command::previous_colour ||
         command == Command::add_colour || command == Command::subtract_colour;
}

// The counts of unmatched brackets, or braces, in a word.
struct BracketBalance {
  std::uint64_t unmatched_closes = 0;
  std::uint64_t unmatched_opens = 0;

  bool operator==(const BracketBalance&) const = default;
};

BracketBalance compute_bracket_balance(const Grammar& grammar, std::span<const Symbol> word,
                                       Command open_command, Command close_command);

// Whether the axiom and every successor are balanced, except that a bracket's successor starts with that
// bracket. Then every word is balanced, and a symbol's expansion at any depth has a single net transform.
bool preserves_bracket_balance(const Grammar& grammar);

}  // namespace frond

#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "frond/types.hpp"
#include "language/expression/expression.hpp"
#include "language/grammar/symbol.hpp"
#include "language/source/diagnostic.hpp"

namespace frond {

// A symbol is one byte, and the kernels reserve a few values.
inline constexpr std::size_t max_alphabet_size = 250;
inline constexpr std::size_t max_parameters = 20;
inline constexpr std::size_t max_predecessor_size = 16;  // in .lsys; longer overlaps are slower to resolve
inline constexpr std::size_t max_productions = 60'000;
// Limits for cpfg models, some of which match a whole organ with one production, and for .lsys files
// converted from them.
inline constexpr std::size_t max_predecessor_modules = 256;
inline constexpr Generation max_model_depth = 10'000;

// A turtle command. Its argument is the symbol's first parameter. Parentheses below give the behaviour for a
// symbol without parameters.
enum class Command : std::uint8_t {
  none,
  draw,  // (one step)
  move,
  turn_left,  // (the grammar's angle, as for the pitches and rolls)
  turn_right,
  turn_around,  // no argument, never mirrored (180 degrees, to the right)
  push,
  pop,
  pitch_up,
  pitch_down,
  roll_left,
  roll_right,
  roll_to_horizontal,  // rolls until the turtle's left vector is horizontal
  scale_step,          // multiplies the step length (by step_factor)
  decrease_width,      // sets the width (multiplies it by width_factor)
  increase_width,      // sets the width (divides it by width_factor)
  next_colour,         // sets the palette index, or RGB 0..255 from 3 parameters (adds 1)
  previous_colour,     // the same (subtracts 1)
  mirror,              // toggles the swapping of left and right turns
  set_step,            // sets the step length
  add_width,           // adds the argument to the width (1)
  add_colour,          // adds the argument's integer part to the palette index (1)
  subtract_colour,     // subtracts it
  set_elasticity,
  add_elasticity,
  open_polygon,
  close_polygon,
  vertex,
  disc,    // in the heading-left plane; diameter in steps (the line width)
  sphere,  // diameter as for disc
  cut      // unless rewritten, the next step erases it and the rest of its branch, which is not drawn
};

// Modules with the same name and different parameter counts are different symbols.
struct SymbolInfo {
  std::string name;  // UTF-8, as `frond derive` prints it
  Command command = Command::none;
  std::uint8_t parameter_count = 0;
  bool is_ignored = false;  // skipped in context matching; never a bracket
  bool is_edge = false;     // a draw or move that forms an edge inside a polygon
  // A draw, move or turn that uses a second, independent heading, initially equal to the first. Such a
  // grammar has no pitch, roll, sphere or tropism.
  bool uses_second_heading = false;
  // For a symbol without parameters, overrides the command's default: a length, an angle, a factor or an
  // increment. May be negative.
  std::optional<double> default_argument{};
  SyntaxTree default_argument_tree{};  // if it depends on named constants
};

// Among the productions that match at a position, only those of the lowest rank are candidates. The first is
// selected if it has no weight. Otherwise one of the weighted candidates is selected with probability
// proportional to its weight. If the weights sum to zero or nothing matches, the symbol is copied. Of
// overlapping predecessors, the leftmost applies.
struct Production {
  Symbol predecessor = 0;
  Symbols successor;
  SourcePosition position;
  std::vector<Expression> arguments{};  // one for each parameter of the successor, in order

  Symbols predecessor_tail{};  // the remaining, contiguous symbols of a multi-symbol predecessor
  // Context matching skips ignored symbols and complete branches. A predecessor with a bracket has no
  // contexts. `left_context` contains no brackets and continues into the parent branch. `right_context` stops
  // at the end of its branch. In it, '[' enters the next branch and the matching ']' skips the rest of that
  // branch; an unmatched ']' must be last, and matches the end of the branch or of the word.
  Symbols left_context{};
  Symbols right_context{};
  Expression condition{};
  Expression weight{};
  std::uint8_t rank = 0;
  // If bit k is set and the k-th ']' of `right_context` has a matching '[', it skips only side branches: no
  // further symbol may follow on that branch's own axis.
  std::uint32_t exact_close_mask = 0;
  // Turns the preceding production's weight p into a probability: this one has the same left side, copies its
  // predecessor, and has weight 1 - p. It applies only where that production is the only weighted match.
  bool is_complement = false;
  // The weight is one uniform p that is a probability. Unless p >= 1, a complement follows, whose weight is a
  // literal.
  bool has_uniform_probability = false;
};

// A named constant: a `define:`, or a cpfg macro whose body is a number.
struct Constant {
  std::string name;
  double value = 0;
  std::optional<std::pair<double, double>> range{};  // for a slider
  SyntaxTree definition{};  // if it depends on earlier constants, and is not overridden
  // Set if a preprocessor expanded it. Some expansions, such as those in an `#if`, leave no uniform.
  bool is_expanded = false;
};

// The numbers of a Grammar that a setting may give as an expression.
enum class NumericSetting : std::uint8_t {
  generations,
  angle,
  seed,
  decomposition_depth,
  interpretation_depth,
  step_factor,
  width_factor,
  width_unit,
  max_width_percentage,
  line_width,
  initial_heading,
  initial_step,
  initial_width,
  initial_colour,
  tropism_x,
  tropism_y,
  tropism_z,
  elasticity,
  azimuth,
  elevation
};

// A tree is absent or empty unless its setting depends on named constants.
using SettingTrees = std::map<NumericSetting, SyntaxTree>;

enum class TropismModel : std::uint8_t {
  // As in The Algorithmic Beauty of Plants (ABOP). After each drawn step, rotates about cross(heading,
  // direction) by elasticity times the length of that vector.
  abop,
  // After each step, drawn or not: a pitch by asin(elasticity * dot(direction, up)), then the analogous turn.
  pitch_and_turn,
  // Before each step, rotates as `abop` does, by at most one radian. The up vector is first restored, by the
  // shortest rotation, to its value after the last drawn step.
  before_step
};

struct Tropism {
  std::array<double, 3> direction{};
  double elasticity = 0;  // initial value
  TropismModel model = TropismModel::abop;
};

struct InitialTurtleState {
  double heading_degrees = 0;  // anticlockwise from +y
  double step_length = 1;
  double width = 1;
  std::int32_t palette_index = 0;

  bool operator==(const InitialTurtleState&) const = default;
};

// Semantics that differ between dialects. The defaults are ABOP's.
struct DialectOptions {
  bool draws_past_cut = false;
  // Right contexts skip bracket symbols, and so contain none. Left contexts still skip whole branches.
  bool right_contexts_ignore_brackets = false;
  // A decomposition production matches its contexts around the symbol's ancestor in the previous generation,
  // and an interpretation production around its ancestor in the final word. Such productions have no
  // `predecessor_tail`.
  bool contexts_follow_ancestors = false;
  // If false, a remainder with a run-time operand beyond max_exact_integer is an error.
  bool allows_inexact_remainders = false;
  // Used by the reader only: adds complement productions to a `literal` grammar too.
  bool adds_complement_productions = false;

  bool operator==(const DialectOptions&) const = default;
};

// The output of every reader. Code outside language/ is independent of the source format.
struct Grammar {
  std::vector<SymbolInfo> alphabet;
  Symbols axiom;
  std::vector<Expression> axiom_arguments;
  SourcePosition axiom_position;
  std::vector<Production> productions;

  // Applied after each generation's productions, repeatedly, up to `decomposition_depth` times. The result is
  // the input of the next generation.
  std::vector<Production> decomposition;
  Generation decomposition_depth = 1;

  // Applied in the same way, but only to the final word, before turtle interpretation.
  std::vector<Production> interpretation;
  Generation interpretation_depth = 1;

  std::vector<Constant> constants;
  std::vector<Uniform> uniforms;
  SettingTrees setting_trees;  // code that overrides a setting must erase its tree
  std::uint64_t seed = 0;

  double step_factor = 0.7;
  double width_factor = 0.7;
  std::optional<Tropism> tropism;
  InitialTurtleState initial_state;
  DialectOptions dialect_options;

  std::optional<Generation> generations;
  std::optional<double> angle_degrees;
  double default_angle_degrees = 90;  // used if neither the grammar nor the user sets an angle

  // Set if the word can be derived but uses a feature that the turtle does not support.
  std::optional<Diagnostic> undrawable_reason;

  [[nodiscard]] auto get_production_lists() {
    return std::array{&productions, &decomposition, &interpretation};
  }
  [[nodiscard]] auto get_production_lists() const {
    return std::array{&productions, &decomposition, &interpretation};
  }
  // Whether a production of any list satisfies `predicate`.
  [[nodiscard]] bool has_production(const auto& predicate) const {
    return std::ranges::any_of(get_production_lists(), [&](const std::vector<Production>* list) {
      return std::ranges::any_of(*list, predicate);
    });
  }
};

}  // namespace frond

#pragma once

#include <span>
#include <vector>

#include "frond/render_settings.hpp"
#include "kernels/geometry/heading.hpp"
#include "kernels/runtime/layouts.h"
#include "kernels/turtle/turtle_layouts.h"
#include "language/grammar/grammar.hpp"

namespace frond {

// With the grammar and the word, this determines the primitives.
struct TurtleOptions {
  double angle_degrees = 90;
  Colouring colouring = Colouring::by_turtle;
  Point origin{};  // the world position that the primitives are relative to

  bool operator==(const TurtleOptions&) const = default;
};

// The net effect of a symbol, or of its whole derivation, on a turtle at the origin that heads along +y.
struct RigidTransform2d {
  Command bracket = Command::none;  // push or pop, applied first
  std::complex<double> translation;
  Heading rotation = 0;
};

// The turtle features that a grammar uses. The turtle program is compiled with only these.
struct TurtleFeatures {
  bool is_3d = false;
  bool has_styles = false;      // widths, colours, or primitives other than lines
  bool has_attributes = false;  // styles, or scaled steps
  bool has_amounts = false;     // parameters, custom step lengths, or mirrors
  bool has_two_headings = false;
  bool is_non_associative = false;  // needs the branch walk

  [[nodiscard]] bool needs_3d_pose() const { return is_3d || is_non_associative; }
  [[nodiscard]] bool is_basic() const {
    return !needs_3d_pose() && !has_attributes && !has_amounts && !has_two_headings;
  }
};

TurtleFeatures get_turtle_features(const Grammar& grammar, Colouring colouring = Colouring::by_turtle);

// Indexed by symbol.
std::vector<layout::PackedTurtleCommand> pack_turtle_commands(const Grammar& grammar,
                                                              const TurtleOptions& options);

layout::TurtleUniforms make_turtle_uniforms(const Grammar& grammar, const TurtleOptions& options);

// Indexed by symbol. Each command emits the turtle's pose, and then applies its transform.
std::vector<layout::PackedTurtleCommand> pack_turtle_commands(std::span<const RigidTransform2d> transforms);

}  // namespace frond

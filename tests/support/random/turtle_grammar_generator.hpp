#pragma once

#include <array>
#include <cstdint>
#include <ostream>
#include <string_view>

#include "frond/render_settings.hpp"
#include "language/grammar/grammar.hpp"

namespace frond {

// The turtle features that a random grammar uses in addition to lines, turns and brackets.
struct TurtleFeatureSet {
  std::string_view name;
  bool parameters = false;  // commands take parameters
  bool styles = false;      // step scales, widths, colours and discs
  bool is_3d = false;
  bool polygons = false;
  bool tropism = false;
  bool levelling = false;
  bool dialect_commands = false;  // fixed amounts, mirror, initial state, additive commands
  bool second_heading = false;
  bool set_step = false;

  [[nodiscard]] bool uses_single_precision() const { return tropism || levelling; }

  friend std::ostream& operator<<(std::ostream& out, const TurtleFeatureSet& features) {
    return out << features.name;
  }
};

inline constexpr TurtleFeatureSet turtle_features_without_tropism{"WithoutTropism", true, true, true, true};
inline constexpr TurtleFeatureSet turtle_features_with_tropism{"WithTropism", true, true, true,
                                                               true,          true, true};

inline constexpr std::array test_angles{90.0, 60.0, 25.0, 137.5, -22.5, 0.01, 400.0};

inline constexpr std::array turtle_feature_sets{
    TurtleFeatureSet{.name = "Parameters", .parameters = true},
    TurtleFeatureSet{.name = "StylesWithoutParameters", .styles = true},
    TurtleFeatureSet{.name = "Styles", .parameters = true, .styles = true},
    TurtleFeatureSet{.name = "Rotations3d", .is_3d = true},
    TurtleFeatureSet{.name = "Polygons", .polygons = true},
    turtle_features_without_tropism,
    TurtleFeatureSet{.name = "Tropism2d", .tropism = true},
    TurtleFeatureSet{.name = "Levelling", .is_3d = true, .levelling = true},
    turtle_features_with_tropism,
    TurtleFeatureSet{.name = "Mirrors", .dialect_commands = true},
    TurtleFeatureSet{.name = "TwoHeadings",
                     .parameters = true,
                     .styles = true,
                     .polygons = true,
                     .dialect_commands = true,
                     .second_heading = true},
    TurtleFeatureSet{"DialectCommands3d", true, true, true, true, false, false, true},
    TurtleFeatureSet{"DialectCommandsWithTropism", true, true, true, true, true, false, true, false, true}};

struct TurtleTestGrammar {
  Grammar grammar;
  Colouring colouring = Colouring::by_turtle;
};

// Brackets and polygon braces are each balanced, but may interleave. The axiom starts with a line.
TurtleTestGrammar generate_turtle_grammar(const TurtleFeatureSet& features, std::uint32_t seed);

}  // namespace frond

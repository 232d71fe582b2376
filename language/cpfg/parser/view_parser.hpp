#pragma once

#include <cstdint>
#include <optional>

#include "language/cpfg/preprocessor/source_text.hpp"
#include "language/grammar/grammar.hpp"

namespace frond::cpfg {

// The view file settings that frond uses, with cpfg's defaults.
struct ViewSettings {
  double angle_degrees = 45;
  double width = 1;
  double width_increment = 0;
  bool widths_are_pixels = true;
  bool has_tapered_lines = true;
  std::int32_t colour = 128;
  std::int32_t colour_increment = 1;
  double scale = 1;
  bool draws_past_cut = true;

  Point tropism_direction{0, 1, 0};
  double elasticity = 0;
  double elasticity_increment = 0;
  Point tropism_sum{};  // sum of direction * elasticity over the `tropism:` lines

  Point viewpoint{0, 0, 1};
  Point reference_point{};

  SettingTrees setting_trees;
  SyntaxTree
      tropism_elasticity_tree;  // of the only `tropism:` line, if it equals the length of `tropism_sum`
  std::optional<Diagnostic> undrawable_reason;
};

double compute_length(const Point& vector);
Point normalise_vector(const Point& vector);  // returns a zero vector unchanged

ViewSettings parse_view_file(CharacterSpan text, NoteList& notes);

}  // namespace frond::cpfg

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "app/gui/viewport/thumbnail_grid.hpp"
#include "language/lsys/source_editor.hpp"

namespace frond::gui {

inline constexpr std::size_t variation_count = 12;

// The value that changes between variations, and its range.
struct VariationAxis {
  enum class Kind : std::uint8_t { seed, angle, constant };

  Kind kind = Kind::angle;
  std::string name = "angle";
  double from = 0;  // unused for seeds, which count up from `first_seed`
  double to = 0;
  std::uint64_t first_seed = 0;

  bool operator==(const VariationAxis&) const = default;
};

// Returns the axes that affect `model`, most relevant first, each with a default range. Omits values that are
// defined by `expressions`, but falls back to the angle if no axis remains.
std::vector<VariationAxis> get_variation_axes(const Model& model, const lsys::ValueExpressions& expressions);

// `base_overrides` are the overrides with which the model was parsed.
std::vector<Thumbnail> make_variations(const VariationAxis& axis, const Overrides& base_overrides);

}  // namespace frond::gui

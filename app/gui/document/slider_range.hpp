#pragma once

#include "frond/analysis.hpp"

// Value ranges of the sliders.
namespace frond::gui {

struct SliderRange {
  double min_value = 0;
  double max_value = 1;
  double step = 1;

  // Returns the multiple of `step` nearest to `fraction` (0 to 1) of the range.
  [[nodiscard]] double to_value(double fraction) const;
  [[nodiscard]] double to_fraction(double value) const;

  bool operator==(const SliderRange&) const = default;
};

// Selects a step of 1 or 5 times a power of ten that gives 100 to 500 steps.
SliderRange make_slider_range(double min_value, double max_value);

// Returns the declared range, or a default range around the value.
SliderRange get_constant_range(const ModelConstant& constant);

// The range extends beyond `generations`, up to a predicted size that is still practical to derive.
SliderRange get_generation_range(const Model& model, Generation generations);

}  // namespace frond::gui

#include "app/gui/document/slider_range.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

namespace frond::gui {

double SliderRange::to_value(double fraction) const {
  const double rounded = std::round(std::lerp(min_value, max_value, fraction) / step) * step;
  // Round to 14 digits, or 3 steps of 0.1 would print as 0.30000000000000004. Adding 0 clears a negative
  // zero.
  return std::clamp(std::stod(fmt::format("{:.14g}", rounded)), min_value, max_value) + 0.0;
}

double SliderRange::to_fraction(double value) const {
  return max_value > min_value ? std::clamp((value - min_value) / (max_value - min_value), 0.0, 1.0) : 0;
}

SliderRange make_slider_range(double min_value, double max_value) {
  const double raw_step = std::max(max_value - min_value, 1e-30) / 100;
  const double power_of_ten = std::pow(10, std::floor(std::log10(raw_step)));
  return {min_value, max_value, raw_step >= 5 * power_of_ten ? 5 * power_of_ten : power_of_ten};
}

SliderRange get_constant_range(const ModelConstant& constant) {
  if (constant.range) return make_slider_range(constant.range->first, constant.range->second);
  if (constant.value == 0) return make_slider_range(-1, 1);
  return make_slider_range(std::min(2 * constant.value, 0.0), std::max(2 * constant.value, 0.0));
}

SliderRange get_generation_range(const Model& model, Generation generations) {
  // With more steps than this, a slowly growing grammar would leave too few slider pixels per step.
  constexpr Generation default_step_count = 64;
  constexpr std::uint64_t max_symbols = 1'000'000'000;
  Generation last_generation = generations + generations / 2 + 2;
  if (supports_level_of_detail(model, default_step_count)) {
    last_generation = std::max(last_generation, default_step_count);
  } else if (compute_model_traits(model).has_predictable_size) {
    const Generation generation_limit = std::clamp(last_generation, default_step_count, max_generations);
    for (last_generation = generations + 1;
         last_generation < generation_limit && predict_symbol_count(model, last_generation) < max_symbols;)
      last_generation += 1 + last_generation / 16;
  }
  return {0, static_cast<double>(std::min(last_generation, max_generations)), 1};
}

}  // namespace frond::gui

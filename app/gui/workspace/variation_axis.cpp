#include "app/gui/workspace/variation_axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/gui/document/slider_range.hpp"
#include "frond/analysis.hpp"

namespace frond::gui {

std::vector<VariationAxis> get_variation_axes(const Model& model, const lsys::ValueExpressions& expressions) {
  const ModelTraits traits = compute_model_traits(model);
  std::vector<VariationAxis> axes;
  if (traits.depends_on_seed && !expressions.settings.contains(lsys::Key::seed))
    axes.push_back({.kind = VariationAxis::Kind::seed, .name = "seed", .first_seed = traits.seed + 1});
  for (const ModelConstant& constant : traits.constants) {
    if (expressions.constants.contains(constant.name)) continue;
    const auto [from, to] = constant.range.value_or(
        constant.value == 0 ? std::pair(-1.0, 1.2) : std::pair(constant.value * 0.5, constant.value * 1.6));
    axes.push_back({VariationAxis::Kind::constant, constant.name, from, to});
  }
  if ((traits.depends_on_angle && !expressions.settings.contains(lsys::Key::angle)) || axes.empty()) {
    const double step = std::abs(model.angle_degrees) < 60 ? 3 : 1;
    axes.push_back({.from = model.angle_degrees - 5 * step, .to = model.angle_degrees + 6 * step});
  }
  return axes;
}

std::vector<Thumbnail> make_variations(const VariationAxis& axis, const Overrides& base_overrides) {
  const SliderRange range = make_slider_range(std::min(axis.from, axis.to), std::max(axis.from, axis.to));
  std::vector<Thumbnail> thumbnails;
  for (std::size_t index = 0; index < variation_count; ++index) {
    const double value = range.to_value(static_cast<double>(index) / (variation_count - 1));
    Thumbnail& thumbnail =
        thumbnails.emplace_back(Thumbnail{fmt::format("{} {:.7g}", axis.name, value), base_overrides});
    if (axis.kind == VariationAxis::Kind::angle) thumbnail.overrides.angle_degrees = value;
    if (axis.kind == VariationAxis::Kind::constant) thumbnail.overrides.constants[axis.name] = value;
    if (axis.kind == VariationAxis::Kind::seed) {
      thumbnail.overrides.seed = axis.first_seed + index;
      thumbnail.label = fmt::format("seed {}", *thumbnail.overrides.seed);
    }
  }
  return thumbnails;
}

}  // namespace frond::gui

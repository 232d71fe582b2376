#include "render/lod/prototypes.hpp"

#include <tsl/robin_set.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/derive/selection/random.h"

namespace frond {
namespace {

// Scales are quantised to this many levels per factor of 2. Each level has one prototype.
constexpr double scale_levels_per_octave = 4;
constexpr std::size_t max_prototype_strokes = 1 << 18;

// Whether `next` can be merged into `last` with no visible change: they are connected, and either collinear
// or one is negligibly short.
bool can_extend_stroke(const LodPrototype::Stroke& last, const LodPrototype::Stroke& next,
                       double tolerance_pixels) {
  if (std::norm(next.from - last.to) > 1e-12 * tolerance_pixels * tolerance_pixels) return false;
  const ComplexDouble last_direction = last.to - last.from;
  const ComplexDouble next_direction = next.to - next.from;
  const ComplexDouble relative_rotation = next_direction * std::conj(last_direction);
  const auto [min_squared_length, max_squared_length] =
      std::minmax({std::norm(last_direction), std::norm(next_direction)});
  return std::abs(relative_rotation.imag()) < 1e-9 * relative_rotation.real() ||
         (min_squared_length < 1e-4 * tolerance_pixels * tolerance_pixels &&
          max_squared_length < tolerance_pixels * tolerance_pixels);
}

// A node whose end is near its start needs a tighter tolerance, since one stroke represents it poorly.
bool can_collapse_to_stroke(const InstanceNode& node, double tolerance_pixels) {
  return 2 * node.radius < (std::abs(node.end_point - node.start_point) > node.radius ? tolerance_pixels
                                                                                      : tolerance_pixels / 2);
}

// Whether at most 1 stroke in 16 is disconnected from the previous one.
bool is_mostly_connected(const LodPrototype& prototype, double tolerance_pixels) {
  std::size_t gap_count = 0;
  for (std::size_t index = 1; index < prototype.strokes.size(); ++index)
    gap_count += std::norm(prototype.strokes[index].from - prototype.strokes[index - 1].to) >
                         1e-12 * tolerance_pixels * tolerance_pixels
                     ? 1U
                     : 0U;
  return gap_count <= prototype.strokes.size() / 16;
}

// Returns, in descending order, the indices of the strokes that no later stroke matches to within
// `cell_size`. Short strokes match regardless of direction.
std::vector<std::size_t> find_distinct_strokes(const LodPrototype& prototype, double cell_size) {
  std::vector<std::size_t> kept_indices;
  tsl::robin_set<std::uint64_t> seen_keys(2 * prototype.strokes.size());
  const double cells_per_pixel = 1 / cell_size;
  const auto pack_cell = [](ComplexDouble cells) {
    return static_cast<std::uint64_t>(std::lrint(cells.real()) * 0x100000 + std::lrint(cells.imag()));
  };
  for (std::size_t index = prototype.strokes.size(); index-- > 0;) {
    const auto& [from, to] = prototype.strokes[index];
    const ComplexDouble half_step = (to - from) * (cells_per_pixel / 2);
    std::uint64_t key = layout::compute_random_bits(pack_cell(from * cells_per_pixel + half_step),
                                                    std::norm(half_step) > 3 ? pack_cell(half_step) : 0);
    if (!prototype.styles.empty())
      key = combine_hash(key, std::rint(8 * prototype.styles[index].style_delta.log_width.value));
    if (seen_keys.insert(key).second) kept_indices.push_back(index);
  }
  return kept_indices;
}

template <class T>
void keep_indexed_values(std::vector<T>& values, const std::vector<std::size_t>& reversed_indices) {
  if (values.empty()) return;
  for (std::size_t index = 0; index < reversed_indices.size(); ++index)
    values[index] = values[reversed_indices[reversed_indices.size() - 1 - index]];
  values.resize(reversed_indices.size());
}

}  // namespace

std::uint64_t combine_hash(std::uint64_t key, double value) {
  return layout::compute_random_bits(key, std::bit_cast<std::uint64_t>(value + 0.0));
}

const LodPrototype& LodPrototypeCache::get_prototype(std::uint32_t node_index, double scale) {
  const int scale_level =
      scale == 1 ? 0
                 : static_cast<int>(std::ceil(
                       std::clamp(std::log2(scale), -900.0, 900.0) * scale_levels_per_octave - 1e-6));
  const auto [entry, is_inserted] = prototypes_.try_emplace({node_index, scale_level});
  LodPrototype& prototype = entry->second;
  if (!is_inserted) return prototype;

  const InstanceNode& node = hierarchy_.nodes[node_index];
  scale = std::exp2(scale_level / scale_levels_per_octave);
  prototype.pixels_per_unit = scale * pixels_per_unit_;
  if (node.children.empty() || can_collapse_to_stroke(node, tolerance_pixels_ / prototype.pixels_per_unit)) {
    prototype.strokes = {
        {node.start_point * prototype.pixels_per_unit, node.end_point * prototype.pixels_per_unit}};
    is_simplified_ |= node.line_count > 1;
    // The node's widest line hides the others.
    const AttributeMaximum max_log_width = node.max_log_width;
    const AttributeDelta log_width = std::isfinite(max_log_width.relative)
                                         ? AttributeDelta{max_log_width.relative, false}
                                         : AttributeDelta{max_log_width.absolute, true};
    if (has_styles_) prototype.styles = {{{log_width, node.last_style.palette_index}, node.line_count - 1}};
    return prototype;
  }
  for (const Instance& child : node.children) {
    append_child(child, get_prototype(child.node_index, scale * child.scale), prototype);
    if (prototype.strokes.size() > 4 * max_prototype_strokes) decimate_strokes(prototype);
  }
  decimate_strokes(prototype);
  return prototype;
}

void LodPrototypeCache::append_child(const Instance& child, const LodPrototype& source,
                                     LodPrototype& prototype) const {
  const ComplexDouble centre = child.centre.to_complex_double() * prototype.pixels_per_unit;
  const ComplexDouble rotation_scale =
      child.rotation_scale.to_complex_double() * (prototype.pixels_per_unit / source.pixels_per_unit);
  for (std::size_t index = 0; index < source.strokes.size(); ++index) {
    const LodPrototype::Stroke stroke{centre + rotation_scale * source.strokes[index].from,
                                      centre + rotation_scale * source.strokes[index].to};
    if (has_styles_) {
      prototype.styles.push_back({child.style.compose_with(source.styles[index].style_delta),
                                  child.first_line_index + source.styles[index].first_line_index});
    } else if (index == 0 && tolerance_pixels_ > 0 && !prototype.strokes.empty() &&
               can_extend_stroke(prototype.strokes.back(), stroke, tolerance_pixels_)) {
      prototype.strokes.back().to = stroke.to;
      continue;
    }
    prototype.strokes.push_back(stroke);
  }
}

void LodPrototypeCache::decimate_strokes(LodPrototype& prototype) {
  if (tolerance_pixels_ == 0 ||
      (target_ == LodTarget::vector && prototype.strokes.size() <= max_prototype_strokes &&
       is_mostly_connected(prototype, tolerance_pixels_)))
    return;
  std::vector<std::size_t> kept_indices = find_distinct_strokes(prototype, tolerance_pixels_ / 3);
  for (double cell_size = tolerance_pixels_ / 2; kept_indices.size() > max_prototype_strokes;
       cell_size *= 2) {
    kept_indices = find_distinct_strokes(prototype, cell_size);
    is_degraded_ = true;
  }
  // Each decimation degrades thin lines slightly, so skip it if it removes under a quarter.
  if (kept_indices.size() > prototype.strokes.size() / 4 * 3 &&
      prototype.strokes.size() <= max_prototype_strokes)
    return;
  keep_indexed_values(prototype.strokes, kept_indices);
  keep_indexed_values(prototype.styles, kept_indices);
}

}  // namespace frond

#include "kernels/geometry/geometry_stats.hpp"

#include <algorithm>
#include <utility>

#include "kernels/runtime/programs.hpp"

namespace frond {

void GeometryStatsAccumulator::add_slice(const PrimitiveBuffers& slice) {
  const std::uint64_t count = std::max(slice.segments.size(), slice.vertices.size());
  if (count == 0) return;
  const LaunchConfig& launch_config = device_.get_launch_config();
  const std::uint64_t span =
      divide_up(divide_up(count, launch_config.saturating_groups), launch_config.get_tile_size()) *
      launch_config.get_tile_size();
  const std::uint64_t groups = divide_up(count, span);

  const auto results = device_.allocate<layout::PackedGeometryStats>(groups);
  const auto previous_total = std::exchange(total_, device_.allocate<layout::PackedGeometryStats>(1));
  device_.launch({get_core_program(), "reduce_geometry_stats", Stage::measure}, groups,
                 {slice.segments, slice.depths, slice.styles, slice.segments.size(), slice.vertices,
                  slice.vertices.size(), span, static_cast<std::uint32_t>(view_.has_value()),
                  view_.value_or(layout::ViewTransform{}), results});
  device_.launch({get_core_program(), "merge_geometry_stats", Stage::measure}, 1,
                 {results, groups, previous_total, total_});
  line_count_ += slice.get_line_count();
  primitive_count_ += slice.segments.size();
  has_styles_ = !slice.styles.empty();
}

GeometryStats GeometryStatsAccumulator::read_stats() const {
  if (total_.empty()) return {};
  const auto [lower, upper, length, maxima] = device_.read_one(total_, 0);
  const bool has_widths = lower[3] <= upper[3];
  const double default_width = has_styles_ ? 0 : 1;
  return {.bounds = {.min = {lower[0], lower[1], lower[2]}, .max = {upper[0], upper[1], upper[2]}},
          .lines = static_cast<double>(line_count_),
          .primitive_count = static_cast<double>(primitive_count_),
          .total_length = double{length[0]} + double{length[2]},
          .max_line_length = maxima[1],
          .min_width = has_widths ? lower[3] : default_width,
          .max_width = has_widths ? upper[3] : default_width,
          .max_palette_index = maxima[0]};
}

GeometryStats compute_geometry_stats(DeviceContext& device, const PrimitiveStream& primitives,
                                     std::optional<layout::ViewTransform> view) {
  GeometryStatsAccumulator accumulator(device, view);
  primitives.for_each([&](const PrimitiveBuffers& slice) { accumulator.add_slice(slice); });
  return accumulator.read_stats();
}

}  // namespace frond

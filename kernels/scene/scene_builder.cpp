#include "kernels/scene/scene_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <utility>

#include "kernels/geometry/geometry_stats.hpp"
#include "kernels/instancing/hierarchy_builder.hpp"

namespace frond {
namespace {

// Turtle positions have about 48 significant bits. This ratio uses 33, and leaves the rest for the drawing.
constexpr double max_distance_in_extents = 1e10;

bool is_too_far_from_origin(const GeometryStats& stats) {
  // Rounding may collapse the bounds to a point while the line lengths remain non-zero.
  const double extent = std::max(stats.bounds.get_extent(), stats.total_length / std::max(stats.lines, 1.0));
  return extent > 0 && stats.bounds.get_max_magnitude() > max_distance_in_extents * extent;
}

class SceneBuilder {
 public:
  SceneBuilder(const std::shared_ptr<DeviceContext>& device, std::shared_ptr<const Grammar> grammar,
               const SceneKey& key)
      : device_(*device), grammar_(std::move(grammar)), key_(key), geometry_{device} {}

  Scene build(CachePolicy cache_policy) && {
    scene_.generation = key_.geometry.derivation.generation;
    const TurtleFeatures features = get_turtle_features(*grammar_, key_.geometry.turtle.colouring);
    geometry_.lod_obstacle = find_lod_obstacle(*grammar_, scene_.generation);
    if (!geometry_.lod_obstacle) {
      const auto build_hierarchy = [grammar = grammar_, key = key_] {
        return build_instance_hierarchy(*grammar, key.geometry.derivation.generation, key.geometry.turtle,
                                        key.palette_period);
      };
      geometry_.get_hierarchy = [future = std::async(std::launch::deferred, build_hierarchy).share()]()
          -> const InstanceHierarchy& { return future.get(); };
      if (const SizePrediction size = predict_size(*grammar_, scene_.generation); prefers_lod(size))
        measure_hierarchy(size);
    }
    if (!geometry_.prefers_lod) generate_with_local_origin(cache_policy);
    if (is_too_far_from_origin(scene_.measures)) {
      throw GrammarError(
          {{},
           fmt::format("the drawing is {:.3g} steps from the turtle's start, and the limit is {:g} times "
                       "its own size; shorten the moves that lead to it",
                       scene_.measures.bounds.get_max_magnitude(), max_distance_in_extents)});
    }
    const bool has_primitives = geometry_.primitives.primitive_count > 0;
    scene_.is_3d = geometry_.primitives.is_3d = features.is_3d && has_primitives;
    scene_.has_styles = geometry_.primitives.has_styles = features.has_styles && has_primitives;
    scene_.geometry = std::make_shared<const SceneGeometry>(std::move(geometry_));
    return std::move(scene_);
  }

 private:
  [[nodiscard]] bool prefers_lod(const SizePrediction& size) const {
    // One instance costs the host more time than this many lines cost the device.
    constexpr std::uint64_t lines_per_instance = 16;
    const std::uint64_t max_lines =
        std::max(device_.get_launch_config().min_lod_lines,
                 lines_per_instance * count_hierarchy_instances(*grammar_, scene_.generation));
    return size.segment_count > std::min(max_lines, key_.geometry.max_primitives) ||
           count_symbols(size.interpreted_histogram) >
               std::min(16 * max_lines, key_.geometry.derivation.max_symbols);
  }

  void measure_hierarchy(const SizePrediction& size) {
    geometry_.prefers_lod = true;
    const GeometryStats& stats = scene_.measures = compute_hierarchy_stats(geometry_.get_hierarchy());
    const double max_coordinate = stats.bounds.get_max_magnitude();
    if (!std::isfinite(max_coordinate + stats.total_length) || max_coordinate > max_view_width / 4) {
      throw TooLargeError(fmt::format(
          "generation {} is too large: its drawing nears {:g} steps across, or has over 1e308 segments",
          scene_.generation, max_view_width));
    }
    require_finite(stats, scene_.generation);
    scene_.symbol_count = size.symbol_count;
    geometry_.primitives.primitive_count = size.segment_count;
    if (needs_local_origin(stats.bounds)) geometry_.origin = stats.bounds.get_centre();
    use_uncached_stream();
  }

  // Makes each traversal generate the primitives again.
  void use_uncached_stream() {
    GeometryOptions options{{scene_.generation}, key_.geometry.turtle};
    options.turtle.origin = geometry_.origin;
    geometry_.primitives.for_each = [&device = device_, grammar = grammar_,
                                     options](const PrimitiveSliceCallback& on_slice) {
      stream_geometry(device, *grammar, options, on_slice);
    };
  }

  // Generates the primitives once, and keeps them if they fit the cache. The bounds are relative to the
  // origin.
  GeometryStats generate_and_cache(CachePolicy cache_policy) {
    const std::uint64_t memory_bytes = device_.get_info().memory_bytes;
    const std::uint64_t max_cached_bytes = std::max(
        std::min(32 * sizeof(Segment) * device_.get_launch_config().get_slice_primitives(), memory_bytes / 2),
        cache_policy == CachePolicy::multiple_views ? memory_bytes / 8 : 0);
    use_uncached_stream();  // releases the slices for an earlier origin
    GeometryOptions options = key_.geometry;
    options.turtle.origin = geometry_.origin;
    GeometryStatsAccumulator accumulator(device_);
    std::vector<PrimitiveBuffers> slices;
    std::uint64_t total_bytes = 0;
    scene_.symbol_count = stream_geometry(device_, *grammar_, options, [&](const PrimitiveBuffers& slice) {
      accumulator.add_slice(slice);
      geometry_.primitives.primitive_count = slice.first_primitive + slice.segments.size();
      total_bytes += slice.segments.as_bytes().size() + slice.depths.as_bytes().size() +
                     slice.styles.as_bytes().size() + slice.vertices.as_bytes().size();
      slices.push_back(slice);
      if (total_bytes > max_cached_bytes) slices.clear();
    });
    if (total_bytes <= max_cached_bytes) {
      geometry_.primitives.for_each = [cached = std::move(slices)](const PrimitiveSliceCallback& on_slice) {
        std::ranges::for_each(cached, on_slice);
      };
    }
    return accumulator.read_stats();
  }

  // Repeats with the origin at the scene's centre while needs_local_origin holds. Each iteration adds 24 bits
  // of precision to that centre.
  void generate_with_local_origin(CachePolicy cache_policy) {
    constexpr int max_iteration_count = 3;
    for (int iteration = 1;; ++iteration) {
      GeometryStats& stats = scene_.measures = generate_and_cache(cache_policy);
      require_finite(stats, scene_.generation);
      const Bounds relative_bounds = std::exchange(stats.bounds, stats.bounds.translate(geometry_.origin));
      // Dots may coincide except for rounding error, which must not count as an extent to fit the camera to.
      if (stats.total_length == 0 && stats.max_width > 0 && is_too_far_from_origin(stats)) {
        stats.bounds.min = stats.bounds.max = stats.bounds.get_centre();
        return;
      }
      if (iteration == max_iteration_count || !needs_local_origin(relative_bounds)) return;
      geometry_.origin = stats.bounds.get_centre();
    }
  }

  DeviceContext& device_;
  std::shared_ptr<const Grammar> grammar_;
  SceneKey key_;
  SceneGeometry geometry_;
  Scene scene_;
};

}  // namespace

Scene build_scene(const std::shared_ptr<DeviceContext>& device, const std::shared_ptr<const Grammar>& grammar,
                  const SceneKey& key, CachePolicy cache_policy) try {
  return SceneBuilder(device, grammar, key).build(cache_policy);
} catch (const TooManyPrimitivesError&) {
  throw;
} catch (const TooLargeError& error) {
  const std::optional<std::string> obstacle = find_lod_obstacle(*grammar, key.geometry.derivation.generation);
  if (!obstacle) throw;
  throw TooLargeError(
      fmt::format("{}\nnote: some drawings can be shown at any generation, but not this one, since {}",
                  error.what(), *obstacle));
}

void require_finite(const GeometryStats& stats, Generation generation) {
  const Point size = stats.bounds.max - stats.bounds.min;
  if (std::isfinite(size.x + size.y + size.z + stats.total_length + stats.max_width)) return;
  throw GrammarError(
      {{}, fmt::format("in generation {}, steps or widths grow beyond what a float can hold", generation)});
}

bool needs_local_origin(const Bounds& bounds) {
  constexpr double max_offset_in_extents = 8;
  return bounds.get_max_magnitude() > max_offset_in_extents * bounds.get_extent();
}

}  // namespace frond

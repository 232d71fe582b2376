#pragma once

#include <memory>

#include "kernels/geometry/scene_geometry.hpp"
#include "kernels/scene/geometry_stream.hpp"

namespace frond {

// With the grammar, this determines the scene: it is the scene's cache key.
struct SceneKey {
  GeometryOptions geometry;        // its origin is chosen by build_scene
  std::size_t palette_period = 0;  // see build_instance_hierarchy

  bool operator==(const SceneKey&) const = default;
};

// Generates and measures the primitives, and caches them as `cache_policy` allows. A large scene that has an
// instance hierarchy is only measured, and the limits in `key` do not apply to it. Blocks. Throws as
// stream_geometry does, and GrammarError for coordinates that floats cannot resolve.
Scene build_scene(const std::shared_ptr<DeviceContext>& device, const std::shared_ptr<const Grammar>& grammar,
                  const SceneKey& key, CachePolicy cache_policy);

// Throws GrammarError if `stats` shows that floats overflowed.
void require_finite(const GeometryStats& stats, Generation generation);

// Whether floats relative to the turtle's start are too coarse for geometry with these bounds.
bool needs_local_origin(const Bounds& bounds);

}  // namespace frond

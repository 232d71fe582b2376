#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "kernels/geometry/primitive_buffers.hpp"
#include "kernels/runtime/device_context.hpp"

namespace frond {

struct InstanceHierarchy;

// The part of a Scene that the renderers read.
struct SceneGeometry {
  std::shared_ptr<DeviceContext> device;  // first, so that it outlives the buffers
  PrimitiveStream primitives{};
  // The world position that `primitives` are relative to, so that floats resolve a small, distant drawing.
  Point origin{};

  // The same geometry as instances, for level of detail. It is built on first use. Empty if `lod_obstacle`
  // is set.
  std::function<const InstanceHierarchy&()> get_hierarchy{};
  std::optional<std::string> lod_obstacle{};  // a clause for the user, such as "it is in 3D"
  bool prefers_lod = false;  // traversing the hierarchy for each view is faster than `primitives`

  struct CachedViewBounds {
    Orbit orbit;
    Point pivot;
    Bounds bounds;
  };
  mutable std::optional<CachedViewBounds> cached_view_bounds{};
};

}  // namespace frond

#pragma once

#include "kernels/geometry/primitive_buffers.hpp"
#include "kernels/runtime/device_context.hpp"
#include "kernels/runtime/layouts.h"

#include <optional>

namespace frond {

// Accumulates GeometryStats over the slices of a stream.
class GeometryStatsAccumulator {
 public:
  // With `view`, the bounds are in view space.
  explicit GeometryStatsAccumulator(DeviceContext& device, std::optional<layout::ViewTransform> view = {})
      : device_(device), view_(view) {}

  // Asynchronous.
  void add_slice(const PrimitiveBuffers& slice);
  // Blocks.
  [[nodiscard]] GeometryStats read_stats() const;

 private:
  DeviceContext& device_;
  std::optional<layout::ViewTransform> view_;
  Buffer<layout::PackedGeometryStats> total_;
  std::uint64_t line_count_ = 0;
  std::uint64_t primitive_count_ = 0;
  bool has_styles_ = false;
};

// Blocks.
GeometryStats compute_geometry_stats(DeviceContext& device, const PrimitiveStream& primitives,
                                     std::optional<layout::ViewTransform> view = {});

}  // namespace frond

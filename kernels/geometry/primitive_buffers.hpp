#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>

#include "frond/scene.hpp"
#include "kernels/geometry/geometry_layouts.h"
#include "kernels/runtime/buffer.hpp"
#include "language/source/number_format.hpp"

namespace frond {

// A start point and a displacement, in turtle units. In a large drawing the spacing of floats exceeds a step,
// so two end points would lose its length and direction. Kernels read it as a float4.
struct Segment {
  float x = 0;
  float y = 0;
  float step_x = 0;
  float step_y = 0;
};

struct Depth {
  float z = 0;
  float step_z = 0;
};

struct Style {
  float size = 1;              // a width; for a polygon, the bits of its index
  std::uint32_t material = 0;  // shape and colour; see material_value_mask
};

struct alignas(16) Vertex {
  float x = 0;
  float y = 0;
  float z = 0;
};

// One primitive for each line, disc, sphere and polygon, in word order, as a struct of arrays. Arrays that
// the grammar does not need are empty. readback.hpp copies them to the host.
struct PrimitiveBuffers {
  Buffer<Segment> segments;  // one per primitive
  Buffer<Depth> depths{};    // one per primitive, in 3D
  Buffer<Style> styles{};    // one per primitive, unless all are lines of default width and colour
  Buffer<Vertex> vertices{};
  Buffer<std::uint64_t> polygon_starts{};  // offsets in `vertices`, plus the total
  std::uint64_t first_primitive = 0;       // index of the first in its stream
  std::uint64_t non_line_count = 0;
  std::uint32_t max_polygon_size = 0;  // in vertices; 0 if all polygons are small

  [[nodiscard]] std::uint64_t get_line_count() const { return segments.size() - non_line_count; }
  [[nodiscard]] bool is_3d() const { return !depths.empty(); }
};

using PrimitiveSliceCallback = std::function<void(const PrimitiveBuffers&)>;

// Primitives as a sequence of slices in word order. A stream that is too large to cache is generated again on
// each traversal. No polygon is split between slices.
struct PrimitiveStream {
  PrimitiveStream() = default;
  PrimitiveStream(const PrimitiveBuffers& primitives)
      : for_each([primitives](const PrimitiveSliceCallback& on_slice) { on_slice(primitives); }),
        primitive_count(primitives.segments.size()),
        is_3d(primitives.is_3d()),
        has_styles(!primitives.styles.empty()) {}

  std::function<void(const PrimitiveSliceCallback&)> for_each = [](const PrimitiveSliceCallback&) {};
  std::uint64_t primitive_count = 0;
  bool is_3d = false;
  bool has_styles = false;
};

// A stream has more primitives than the caller's limit.
class TooManyPrimitivesError : public TooLargeError {
 public:
  explicit TooManyPrimitivesError(std::uint64_t limit)
      : TooLargeError("there are more than " + format_count(limit) + " segments") {}
};

}  // namespace frond

#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "frond/render_settings.hpp"
#include "kernels/geometry/primitive_buffers.hpp"
#include "kernels/runtime/device_context.hpp"

namespace frond {

enum class PrimitiveShape : std::uint8_t { line, disc, sphere, polygon };

// One primitive, unpacked on the host.
struct Primitive {
  PrimitiveShape shape = PrimitiveShape::line;
  std::uint64_t index = 0;  // in its stream
  Point start;              // or centre; for a polygon, the turtle's position at its end
  Point step;               // for a 3D disc, its unit normal; zero for other non-lines
  double size = 1;          // a relative width or an absolute diameter; never negative
  bool size_is_absolute = false;
  std::int32_t palette_index = 0;
  std::optional<Colour> rgb;  // overrides palette_index
  // Filled by the even-odd rule. Consecutive vertices may be equal, and there may be fewer than three.
  std::span<const Vertex> vertices;
};

// Consecutive primitives in host memory, packed as on the device. Any thread can unpack them.
struct PrimitiveBlock {
  std::uint64_t first_primitive = 0;
  std::size_t size = 0;
  bool is_last = false;
  // These three may be longer than `size`. The last two are empty if the stream has none.
  std::vector<Segment> segments;
  std::vector<Depth> depths;
  std::vector<Style> styles;
  std::vector<Vertex> vertices;
  std::vector<std::size_t> polygon_starts;

  [[nodiscard]] Primitive operator[](std::size_t index) const;
};

// Repeatedly fills the block from `acquire_block` with up to `block_size` primitives and calls
// `submit_block`. The last block is empty only if the stream is. Block boundaries do not depend on the
// slices. Reports progress, and blocks.
void read_primitive_blocks(DeviceContext& device, const PrimitiveStream& stream, std::size_t block_size,
                           const std::function<PrimitiveBlock&()>& acquire_block,
                           const std::function<void()>& submit_block);

}  // namespace frond

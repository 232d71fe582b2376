#include "kernels/geometry/readback.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "kernels/runtime/layouts.h"

namespace frond {
namespace {

// A block ends early once its polygons have this many vertices.
constexpr std::size_t max_block_vertices = std::size_t{1} << 20;

void reset_block(PrimitiveBlock& block) {
  block.size = 0;
  block.is_last = false;
  block.vertices.clear();
  block.polygon_starts.assign(1, 0);
}

// Writes default values if `buffer` is empty.
template <class T>
void read_buffer_range(DeviceContext& device, const Buffer<T>& buffer, std::uint64_t first, std::size_t count,
                       std::vector<T>& array, std::size_t target_offset) {
  if (array.size() < target_offset + count) array.resize(target_offset + count);
  const std::span<T> part = std::span(array).subspan(target_offset, count);
  if (buffer.empty()) {
    std::ranges::fill(part, T{});
  } else {
    device.read(buffer, first, part);
  }
}

PrimitiveShape get_primitive_shape(Style style) {
  return static_cast<PrimitiveShape>(style.material >> layout::material_shape_shift);
}

// A slice's polygons in host memory.
struct HostPolygons {
  std::vector<Vertex> vertices;
  std::vector<std::uint64_t> starts;

  // Copies the polygons of the `count` primitives just read, and renumbers them within the block. Returns how
  // many of those primitives fit.
  std::size_t copy_to(PrimitiveBlock& block, std::size_t count) const {
    if (starts.empty()) return count;
    for (std::size_t index = 0; index < count; ++index) {
      Style& style = block.styles[block.size + index];
      if (get_primitive_shape(style) != PrimitiveShape::polygon) continue;
      const auto polygon_index = std::bit_cast<std::uint32_t>(style.size);
      block.vertices.insert(block.vertices.end(), vertices.data() + starts[polygon_index],
                            vertices.data() + starts[polygon_index + 1]);
      style.size = std::bit_cast<float>(static_cast<std::uint32_t>(block.polygon_starts.size() - 1));
      block.polygon_starts.push_back(block.vertices.size());
      if (block.vertices.size() >= max_block_vertices) return index + 1;
    }
    return count;
  }
};

}  // namespace

Primitive PrimitiveBlock::operator[](std::size_t index) const {
  const Segment& segment = segments[index];
  const Depth depth = depths.empty() ? Depth{} : depths[index];
  const Style style = styles.empty() ? Style{} : styles[index];
  Primitive primitive{.shape = get_primitive_shape(style),
                      .index = first_primitive + index,
                      .start = {segment.x, segment.y, depth.z},
                      .step = {segment.step_x, segment.step_y, depth.step_z},
                      .size = style.size,
                      .size_is_absolute = (style.material & layout::material_size_is_absolute) != 0,
                      .rgb = {},
                      .vertices = {}};
  if ((style.material & layout::material_is_rgb) != 0) {
    primitive.rgb = std::bit_cast<Colour>(layout::get_rgb(style.material));
  } else {
    primitive.palette_index = layout::get_palette_index(style.material);
  }
  if (primitive.shape == PrimitiveShape::polygon) {
    const auto polygon_index = std::bit_cast<std::uint32_t>(style.size);
    primitive.size = 0;
    primitive.vertices = {vertices.data() + polygon_starts[polygon_index],
                          vertices.data() + polygon_starts[polygon_index + 1]};
  }
  return primitive;
}

void read_primitive_blocks(DeviceContext& device, const PrimitiveStream& stream, std::size_t block_size,
                           const std::function<PrimitiveBlock&()>& acquire_block,
                           const std::function<void()>& submit_block) {
  PrimitiveBlock* block = &acquire_block();
  reset_block(*block);
  stream.for_each([&](const PrimitiveBuffers& slice) {
    const HostPolygons polygons{device.read_all(slice.vertices), device.read_all(slice.polygon_starts)};
    for (std::uint64_t first = 0; first < slice.segments.size();) {
      const std::uint64_t read_count = slice.first_primitive + first;
      if (block->size == block_size || block->vertices.size() >= max_block_vertices) {
        submit_block();
        device.report_progress(
            {"writing", static_cast<double>(read_count) /
                            static_cast<double>(std::max(stream.primitive_count, read_count))});
        block = &acquire_block();
        reset_block(*block);
      }
      if (block->size == 0) block->first_primitive = read_count;
      std::size_t count = std::min<std::uint64_t>(block_size - block->size, slice.segments.size() - first);
      read_buffer_range(device, slice.segments, first, count, block->segments, block->size);
      if (stream.is_3d) read_buffer_range(device, slice.depths, first, count, block->depths, block->size);
      if (stream.has_styles)
        read_buffer_range(device, slice.styles, first, count, block->styles, block->size);
      count = polygons.copy_to(*block, count);
      block->size += count;
      first += count;
    }
  });
  block->is_last = true;
  submit_block();
}

}  // namespace frond

#include "kernels/instancing/expansion.hpp"

#include <memory>
#include <numeric>
#include <utility>

#include "kernels/runtime/programs.hpp"
#include "language/analysis/growth_matrix.hpp"

namespace frond {
namespace {

constexpr std::size_t max_key_count = 1 << 16;
// With a GPU's slice size, an LOD image would need half a gigabyte.
constexpr std::uint64_t max_expanded_primitives = 1 << 22;

std::vector<std::uint16_t> make_identity_keys() {
  std::vector<std::uint16_t> keys(max_key_count);
  std::iota(keys.begin(), keys.end(), 0);
  return keys;
}

template <class T>
Buffer<T> upload_range(DeviceContext& device, const std::vector<T>& values, std::size_t first,
                       std::size_t end) {
  return values.empty() ? Buffer<T>()
                        : device.upload(std::vector<T>(&values[first], &values[first] + (end - first)));
}

// Each instance is its own key.
PrimitiveBuffers expand_instance_range(DeviceContext& device, const InstanceList& instances,
                                       const PrototypeBuffers& prototypes, std::size_t first, std::size_t end,
                                       std::uint64_t size) {
  Rewrite rewrite(device,
                  KeyRange(device.get_constant_buffer("counting", make_identity_keys), 0, end - first),
                  {upload_range(device, instances.ranges, first, end), 0, saturated_count});
  if (!rewrite.is_one_tile()) {
    rewrite.count_and_scan();
  }
  return expand_instances(device, rewrite, size, {0, size}, prototypes,
                          upload_range(device, instances.poses, first, end),
                          upload_range(device, instances.attributes, first, end));
}

}  // namespace

PrimitiveBuffers expand_instances(DeviceContext& device, Rewrite& rewrite, std::uint64_t size,
                                  OutputWindow window, const PrototypeBuffers& prototypes,
                                  const Buffer<Segment>& poses,
                                  const Buffer<layout::TurtleAttributes>& attributes) {
  PrimitiveBuffers primitives{device.allocate<Segment>(window.size)};
  if (!attributes.empty()) primitives.styles = device.allocate<Style>(window.size);
  rewrite.launch_by_span({get_core_program(), "expand_instances", Stage::turtle}, size, window,
                         sizeof(Segment),
                         {prototypes.segments, prototypes.attributes, poses, attributes, primitives.segments,
                          primitives.styles});
  return primitives;
}

PrimitiveStream stream_instances(DeviceContext& device, InstanceList instances) {
  PrimitiveStream stream;
  stream.has_styles = !instances.attributes.empty();
  for (const layout::SuccessorRange& range : instances.ranges) stream.primitive_count += range.length;
  const PrototypeBuffers prototypes{
      device.upload(instances.prototype_segments),
      upload_range(device, instances.prototype_attributes, 0, instances.prototype_attributes.size())};
  stream.for_each = [&device, prototypes, total = stream.primitive_count,
                     copies = std::make_shared<const InstanceList>(std::move(instances))](
                        const PrimitiveSliceCallback& on_slice) {
    const std::vector<layout::SuccessorRange>& ranges = copies->ranges;
    std::uint64_t done = 0;
    for (std::size_t first = 0, end = 0; first < ranges.size(); first = end) {
      std::uint64_t size = 0;
      for (; end < std::min(ranges.size(), first + max_key_count) &&
             size < std::min(device.get_launch_config().get_slice_primitives(), max_expanded_primitives);
           ++end)
        size += ranges[end].length;
      device.report_progress({"drawing", static_cast<double>(done) / static_cast<double>(total)});
      PrimitiveBuffers slice = expand_instance_range(device, *copies, prototypes, first, end, size);
      slice.first_primitive = std::exchange(done, done + size);
      on_slice(slice);
    }
  };
  return stream;
}

}  // namespace frond

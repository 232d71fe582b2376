#pragma once

#include <vector>

#include "kernels/geometry/primitive_buffers.hpp"
#include "kernels/primitives/rewrite.hpp"
#include "kernels/turtle/turtle_layouts.h"

namespace frond {

// The geometry that instances share. `attributes` is empty for a scene without styles.
struct PrototypeBuffers {
  Buffer<Segment> segments;
  Buffer<layout::TurtleAttributes> attributes{};  // of each segment, relative to its instance's
};

// The scatter stage of a counted and scanned `rewrite` whose successors are prototypes. Of the `size`
// segments in total, it writes those in `window`, each transformed by its key's pose. Asynchronous.
PrimitiveBuffers expand_instances(DeviceContext& device, Rewrite& rewrite, std::uint64_t size,
                                  OutputWindow window, const PrototypeBuffers& prototypes,
                                  const Buffer<Segment>& poses,
                                  const Buffer<layout::TurtleAttributes>& attributes = {});

// Instances that the host has selected.
struct InstanceList {
  std::vector<Segment> prototype_segments;
  std::vector<layout::TurtleAttributes> prototype_attributes;
  // One of each per instance.
  std::vector<layout::SuccessorRange> ranges;
  std::vector<Segment> poses;
  std::vector<layout::TurtleAttributes> attributes;
};

PrimitiveStream stream_instances(DeviceContext& device, InstanceList instances);

}  // namespace frond

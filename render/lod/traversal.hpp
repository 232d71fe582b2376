#pragma once

#include <cstdint>
#include <vector>

#include "kernels/instancing/hierarchy.hpp"
#include "render/view/render_parameters.hpp"

namespace frond {

// An instance in the viewport. `centre` and `rotation_scale` are in pixels from its centre, with y up.
struct VisibleInstance : Instance {
  std::uint64_t path_hash = 0;  // depends only on the ancestors, so decimation is stable in motion
};

struct LodTraversal {
  std::vector<VisibleInstance> instances;  // in word order
  double tolerance_pixels = 0;
  bool is_degraded = false;
};

// Expands `hierarchy` breadth-first into the instances that intersect the viewport and are single segments or
// small enough for a prototype. If `tolerance_pixels` > 0, removes duplicates and decimates dense regions. If
// it is 0, throws TooManyPrimitivesError once more than `max_lines` are certainly visible.
LodTraversal traverse_lod(const InstanceHierarchy& hierarchy, const RenderParameters& parameters,
                          double tolerance_pixels, std::uint64_t max_lines);

// The width in pixels of the instance's widest line.
double compute_max_line_width(const InstanceHierarchy& hierarchy, const Instance& instance,
                              const RenderParameters& parameters);

}  // namespace frond

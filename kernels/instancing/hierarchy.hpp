#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "kernels/instancing/complex.hpp"

namespace frond {

// A change to a scalar turtle attribute: `value` is added, or assigned if `is_absolute`.
struct AttributeDelta {
  double value = 0;
  bool is_absolute = false;

  [[nodiscard]] AttributeDelta compose_with(AttributeDelta delta) const {
    return delta.is_absolute ? delta : AttributeDelta{value + delta.value, is_absolute};
  }

  bool operator==(const AttributeDelta&) const = default;
};

// The maximum of an attribute over the lines of a node, as a function of its initial value.
struct AttributeMaximum {
  double relative = -std::numeric_limits<double>::infinity();
  double absolute = -std::numeric_limits<double>::infinity();

  // The maximum when the attribute's initial value is `start`.
  [[nodiscard]] double evaluate_at(double start) const { return std::max(start + relative, absolute); }
  void merge_child(AttributeDelta child_delta, AttributeMaximum child) {
    double& maximum = child_delta.is_absolute ? absolute : relative;
    maximum = std::max(maximum, child_delta.value + child.relative);
    absolute = std::max(absolute, child.absolute);
  }
};

struct StyleDelta {
  AttributeDelta log_width;
  AttributeDelta palette_index;

  [[nodiscard]] StyleDelta compose_with(const StyleDelta& delta) const {
    return {log_width.compose_with(delta.log_width), palette_index.compose_with(delta.palette_index)};
  }

  bool operator==(const StyleDelta&) const = default;
};

// A placement of a node within its parent node, or within the viewport.
struct Instance {
  std::uint32_t node_index = 0;
  ComplexDoubleDouble centre;
  ComplexDoubleDouble rotation_scale;
  double scale = 1;  // the magnitude of `rotation_scale`
  StyleDelta style;
  double first_line_index = 0;
};

// The geometry of a module after some generations, shared by all its instances. Coordinates are relative to
// the centre of its bounding box, with the initial heading along +y.
struct InstanceNode {
  std::vector<Instance> children;  // non-empty ones, in word order; none for a single segment
  double line_count = 0;
  double length = 0;
  ComplexDouble half_extent;  // of a conservative bounding box
  double radius = 0;          // of a conservative bounding circle
  ComplexDouble start_point;  // of the first line
  ComplexDouble end_point;    // of the last line
  StyleDelta last_style;
  AttributeMaximum max_log_width;
  AttributeMaximum max_negated_log_width;  // gives the minimum width
  AttributeMaximum max_palette_index;
};

// The geometry of a word as a DAG of instanced nodes. Its size is proportional to the generation count, not
// to the word length.
struct InstanceHierarchy {
  std::vector<InstanceNode> nodes;  // children before parents; the last is the root; empty for no lines
  ComplexDoubleDouble centre;       // of the root, in turtle units
  ComplexDouble half_extent;        // of the bounds, which are tighter than the root's box
  std::size_t palette_period = 0;   // if not 0, palette indices are reduced modulo this
  bool has_styles = false;
};

}  // namespace frond

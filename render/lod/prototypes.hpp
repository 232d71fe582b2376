#pragma once

#include <complex>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "kernels/instancing/hierarchy.hpp"

namespace frond {

// Combines `value` into the hash `key`.
std::uint64_t combine_hash(std::uint64_t key, double value);

// The lines of a node, simplified to a tolerance. Coordinates are in pixels from the node's centre.
struct LodPrototype {
  struct Stroke {
    ComplexDouble from;
    ComplexDouble to;
  };
  // One per stroke, if the hierarchy has styles.
  struct Style {
    StyleDelta style_delta;
    double first_line_index = 0;
  };

  std::vector<Stroke> strokes;
  std::vector<Style> styles;
  double pixels_per_unit = 1;
};

// Vector output must keep curves connected; raster output needs only their coverage.
enum class LodTarget : bool { raster, vector };

// Builds and caches the prototypes for one image. Each is assembled from those of its children and decimated
// where strokes coincide, so its size is bounded by its pixel area, not by its line count.
class LodPrototypeCache {
 public:
  // A `tolerance_pixels` of 0 keeps every line.
  LodPrototypeCache(const InstanceHierarchy& hierarchy, double pixels_per_unit, double tolerance_pixels,
                    bool has_styles, LodTarget target)
      : hierarchy_(hierarchy),
        pixels_per_unit_(pixels_per_unit),
        tolerance_pixels_(tolerance_pixels),
        has_styles_(has_styles),
        target_(target) {}

  // Returns a prototype with enough detail for the node at `scale`. Valid for the lifetime of the cache.
  const LodPrototype& get_prototype(std::uint32_t node_index, double scale);

  // Whether any stroke replaces several lines that are not collinear.
  [[nodiscard]] bool is_simplified() const { return is_simplified_; }
  // Whether the error of any prototype exceeds the tolerance.
  [[nodiscard]] bool is_degraded() const { return is_degraded_; }

 private:
  void append_child(const Instance& child, const LodPrototype& source, LodPrototype& prototype) const;
  void decimate_strokes(LodPrototype& prototype);

  const InstanceHierarchy& hierarchy_;
  double pixels_per_unit_;
  double tolerance_pixels_;
  bool has_styles_;
  LodTarget target_;
  bool is_simplified_ = false;
  bool is_degraded_ = false;
  std::map<std::pair<std::uint32_t, int>, LodPrototype> prototypes_;
};

}  // namespace frond

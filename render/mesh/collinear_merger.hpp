#pragma once

#include <algorithm>
#include <cmath>
#include <functional>

#include "kernels/geometry/readback.hpp"
#include "render/mesh/polygon.hpp"
#include "render/view/render_parameters.hpp"

namespace frond {

// The maximum distance that float rounding can put between two coincident points within `bounds`.
double estimate_rounding_error(const Bounds& bounds);

// Consecutive connected, collinear segments.
struct CollinearRun {
  Line line;
  // The first segment's step. Unlike end points, steps keep their precision at any distance from the origin.
  Vector direction{};
};

// Merges connected collinear runs, and calls `on_run` with each once it is complete. `is_2d` is faster.
template <bool is_2d>
class CollinearMerger {
 public:
  explicit CollinearMerger(const Bounds& bounds) : tolerance_(estimate_rounding_error(bounds)) {}

  template <class Callback>
  void add_run(const CollinearRun& next, const Callback& on_run) {
    const bool is_connected = is_open_ && get_max_component(next.line.from - run_.line.to) <= tolerance_;
    if (!is_connected || !is_collinear(next.direction)) {
      flush_run(on_run);
      run_.line.from = is_connected ? run_.line.to : next.line.from;
      run_.direction = next.direction;
      is_open_ = true;
    }
    run_.line.to = next.line.to;
  }

  template <class Callback>
  void flush_run(const Callback& on_run) {
    if (is_open_) on_run(run_);
    is_open_ = false;
  }

 private:
  static double get_max_component(Vector vector) {
    const double max_xy = std::max(std::abs(vector.x), std::abs(vector.y));
    return is_2d ? max_xy : std::max(max_xy, std::abs(vector.z));
  }

  [[nodiscard]] bool is_collinear(Vector step) const {
    const Vector run_direction = run_.direction;
    const Vector cross = glm::cross(step, run_direction);
    return is_2d ? std::abs(cross.z) < 1e-6 * (step.x * run_direction.x + step.y * run_direction.y)
                 : get_max_component(cross) < 1e-6 * glm::dot(step, run_direction);
  }

  double tolerance_;
  bool is_open_ = false;
  CollinearRun run_;
};

struct StyledPrimitive {
  Primitive primitive;
  Colour colour;
  double diameter = 0;  // in turtle units
  Vector direction{};   // of a line, as in CollinearRun
};

using StyledPrimitiveCallback = std::function<void(const StyledPrimitive&)>;

// Calls `on_primitive` with each primitive in order, merging connected collinear lines of equal width and
// colour.
class PrimitiveMerger {
 public:
  explicit PrimitiveMerger(const RenderParameters& parameters)
      : parameters_(parameters), merger_(parameters.bounds) {}

  // Unless `is_last_block`, the last line stays pending until the next block.
  void add_block(const PrimitiveBlock& primitives, bool is_last_block,
                 const StyledPrimitiveCallback& on_primitive);

 private:
  const RenderParameters& parameters_;
  CollinearMerger<false> merger_;
  StyledPrimitive pending_line_;
};

// Passes all `primitives` through a PrimitiveMerger on the calling thread. Blocks.
void read_merged_primitives(DeviceContext& device, const PrimitiveStream& primitives,
                            const RenderParameters& parameters, const StyledPrimitiveCallback& on_primitive);

// The outline of a disc, or the silhouette of a sphere. Accurate to 0.1 pixel, unless it is much larger than
// the image.
Polygon make_disc_polygon(const StyledPrimitive& disc, const Camera& camera);

}  // namespace frond

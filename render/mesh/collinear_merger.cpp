#include "render/mesh/collinear_merger.hpp"

#include <limits>
#include <numbers>

namespace frond {

double estimate_rounding_error(const Bounds& bounds) {
  return 4 * std::numeric_limits<float>::epsilon() * bounds.get_max_magnitude();
}

void PrimitiveMerger::add_block(const PrimitiveBlock& primitives, bool is_last_block,
                                const StyledPrimitiveCallback& on_primitive) {
  const auto emit_run = [&](const CollinearRun& run) {
    pending_line_.primitive.start = to_point(run.line.from);
    pending_line_.primitive.step = to_point(run.line.to - run.line.from);
    pending_line_.direction = run.direction;
    on_primitive(pending_line_);
  };
  for (std::size_t index = 0; index < primitives.size; ++index) {
    const Primitive primitive = primitives[index];
    const Colour colour = parameters_.get_colour(primitive);
    const double diameter = parameters_.get_diameter(primitive);
    if (primitive.shape != PrimitiveShape::line) {
      merger_.flush_run(emit_run);
      on_primitive({primitive, colour, diameter});
      continue;
    }
    if (colour != pending_line_.colour || diameter != pending_line_.diameter) {
      merger_.flush_run(emit_run);
      pending_line_.colour = colour;
      pending_line_.diameter = diameter;
    }
    const Vector start = to_vector(primitive.start);
    const Vector step = to_vector(primitive.step);
    merger_.add_run({{start, start + step}, step}, emit_run);
  }
  if (is_last_block) merger_.flush_run(emit_run);
}

void read_merged_primitives(DeviceContext& device, const PrimitiveStream& primitives,
                            const RenderParameters& parameters, const StyledPrimitiveCallback& on_primitive) {
  constexpr std::size_t block_size = 1 << 16;
  PrimitiveMerger merger(parameters);
  PrimitiveBlock block;
  read_primitive_blocks(
      device, primitives, block_size, [&]() -> PrimitiveBlock& { return block; },
      [&] { merger.add_block(block, block.is_last, on_primitive); });
}

Polygon make_disc_polygon(const StyledPrimitive& disc, const Camera& camera) {
  const double radius = std::max(disc.diameter, min_line_width_pixels / camera.get_pixels_per_unit()) / 2;
  const double side_count =
      std::clamp(std::numbers::pi * std::sqrt(5 * radius * camera.get_pixels_per_unit()), 6.0, 1000.0);
  const Vector normal = disc.primitive.step == Point{} ? Vector(0, 0, 1) : to_vector(disc.primitive.step);
  return make_regular_polygon(to_vector(disc.primitive.start), normal, radius,
                              static_cast<std::size_t>(side_count));
}

}  // namespace frond

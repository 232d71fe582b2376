#include "tests/support/geometry_assertions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "kernels/geometry/geometry_stats.hpp"
#include "kernels/geometry/readback.hpp"
#include "kernels/scene/geometry_stream.hpp"
#include "kernels/turtle/command_table.hpp"
#include "language/analysis/grammar_traits.hpp"
#include "tests/reference/geometry_stats.hpp"
#include "tests/reference/rewriter.hpp"
#include "tests/reference/vector_math.hpp"

namespace frond {
namespace {

using reference::compute_point_distance;
using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

// Relative widths get their own tolerance: each is a float product of thousands of rounded factors, and does
// not affect positions.
constexpr double width_tolerance = 1e-3;

Tolerance get_turtle_tolerance(const Grammar& grammar) {
  if (grammar.tropism || has_command(grammar, Command::roll_to_horizontal)) return {1e-4, 1e-4};
  const bool has_only_2d_unit_steps =
      std::ranges::all_of(grammar.alphabet, [](const SymbolInfo& symbol_info) {
        return symbol_info.command <= Command::pop && symbol_info.parameter_count == 0;
      });
  return {1e-5, has_only_2d_unit_steps ? 1e-6 : 1e-5};
}

std::string to_debug_string(Point point) { return fmt::format("({}, {}, {})", point.x, point.y, point.z); }

std::string to_debug_string(const reference::Primitive& primitive) {
  const std::string colour =
      primitive.rgb ? fmt::format("{} {} {}", primitive.rgb->red, primitive.rgb->green, primitive.rgb->blue)
                    : std::to_string(primitive.palette_index);
  return fmt::format("shape {}, start {}, step {}, {} size {}, colour {}, {} vertices",
                     static_cast<int>(primitive.shape), to_debug_string(primitive.start),
                     to_debug_string(primitive.step), primitive.size_is_absolute ? "absolute" : "relative",
                     primitive.size, colour, primitive.vertex_count);
}

std::string to_debug_string(const GeometryStats& stats) {
  return fmt::format("bounds {} to {}, {} lines in {} primitives, length {}, widths {} to {}, max index {}",
                     to_debug_string(stats.bounds.min), to_debug_string(stats.bounds.max), stats.lines,
                     stats.primitive_count, stats.total_length, stats.min_width, stats.max_width,
                     stats.max_palette_index);
}

bool is_near(double actual, double expected, double relative_tolerance) {
  return std::abs(actual - expected) <= relative_tolerance * expected;
}

bool has_same_style(const reference::Primitive& actual, const reference::Primitive& expected,
                    double relative_tolerance) {
  if (actual.shape != expected.shape || actual.rgb != expected.rgb) return false;
  if (!expected.rgb && actual.palette_index != expected.palette_index) return false;
  if (expected.shape == PrimitiveShape::polygon) return actual.vertex_count == expected.vertex_count;
  return actual.size_is_absolute == expected.size_is_absolute &&
         is_near(actual.size, expected.size,
                 expected.size_is_absolute ? relative_tolerance : width_tolerance);
}

}  // namespace

AssertionResult check_stats_near(const GeometryStats& actual, const GeometryStats& expected,
                                 Tolerance tolerance) {
  const double max_error = tolerance.position * reference::get_max_extent(expected.bounds);
  if (compute_point_distance(actual.bounds.min, expected.bounds.min) <= max_error &&
      compute_point_distance(actual.bounds.max, expected.bounds.max) <= max_error &&
      actual.lines == expected.lines && actual.primitive_count == expected.primitive_count &&
      is_near(actual.total_length, expected.total_length, tolerance.step) &&
      is_near(actual.min_width, expected.min_width, width_tolerance) &&
      is_near(actual.max_width, expected.max_width, width_tolerance) &&
      actual.max_palette_index == expected.max_palette_index) {
    return AssertionSuccess();
  }
  return AssertionFailure() << "stats are " << to_debug_string(actual) << ", expected "
                            << to_debug_string(expected);
}

reference::Geometry read_geometry(DeviceContext& device, const PrimitiveStream& stream) {
  reference::Geometry result{.primitives = {}, .vertices = {}, .is_3d = stream.is_3d};
  result.primitives.reserve(stream.primitive_count);
  PrimitiveBlock block;
  const auto on_block = [&] {
    for (std::size_t index = 0; index < block.size; ++index) {
      const Primitive primitive = block[index];
      result.primitives.push_back({primitive.shape, primitive.size_is_absolute, primitive.rgb,
                                   primitive.palette_index, primitive.start, primitive.step, primitive.size,
                                   primitive.vertices.size()});
      for (const Vertex& vertex : primitive.vertices)
        result.vertices.push_back({vertex.x, vertex.y, vertex.z});
    }
  };
  read_primitive_blocks(
      device, stream, 1 << 14, [&]() -> PrimitiveBlock& { return block; }, on_block);
  return result;
}

reference::Geometry compute_reference_geometry(const Grammar& grammar, Generation generation,
                                               double angle_degrees, Colouring colouring) {
  return reference::run_turtle(
      grammar,
      reference::apply_interpretation(grammar, reference::derive_word(grammar, generation), generation),
      angle_degrees, colouring);
}

AssertionResult check_primitives_near(const reference::Geometry& actual, const reference::Geometry& expected,
                                      Tolerance tolerance) {
  if (actual.primitives.size() != expected.primitives.size()) {
    return AssertionFailure() << actual.primitives.size() << " primitives, expected "
                              << expected.primitives.size();
  }
  const double max_error =
      tolerance.position * reference::get_max_extent(reference::compute_stats(expected).bounds);
  for (std::size_t index = 0; index < expected.primitives.size(); ++index) {
    const reference::Primitive& actual_primitive = actual.primitives[index];
    const reference::Primitive& expected_primitive = expected.primitives[index];
    const bool is_match =
        has_same_style(actual_primitive, expected_primitive, tolerance.step) &&
        compute_point_distance(actual_primitive.start, expected_primitive.start) <= max_error &&
        compute_point_distance(actual_primitive.step, expected_primitive.step) <=
            tolerance.step * reference::norm(expected_primitive.step) &&
        (expected_primitive.shape != PrimitiveShape::line ||
         compute_point_distance(actual_primitive.start + actual_primitive.step,
                                expected_primitive.start + expected_primitive.step) <= max_error);
    if (!is_match)
      return AssertionFailure() << "primitive " << index << " is " << to_debug_string(actual_primitive)
                                << ", expected " << to_debug_string(expected_primitive);
  }
  for (std::size_t index = 0; index < expected.vertices.size(); ++index) {
    if (compute_point_distance(actual.vertices.at(index), expected.vertices[index]) <= max_error) continue;
    return AssertionFailure() << "vertex " << index << " is " << to_debug_string(actual.vertices[index])
                              << ", expected " << to_debug_string(expected.vertices[index]);
  }
  return AssertionSuccess();
}

AssertionResult check_turtle_output(DeviceContext& device, const Grammar& grammar, Generation generation,
                                    double angle_degrees, Colouring colouring) {
  const reference::Geometry expected =
      compute_reference_geometry(grammar, generation, angle_degrees, colouring);
  const PrimitiveBuffers primitives =
      generate_geometry(device, grammar, {{generation}, {angle_degrees, colouring}});
  const Tolerance tolerance = get_turtle_tolerance(grammar);
  if (AssertionResult comparison =
          check_primitives_near(read_geometry(device, primitives), expected, tolerance);
      !comparison)
    return comparison;
  if (!expected.primitives.empty() && primitives.is_3d() != expected.is_3d) {
    return AssertionFailure() << (expected.is_3d ? "geometry is 2D, expected 3D"
                                                 : "geometry is 3D, expected 2D");
  }
  return check_stats_near(compute_geometry_stats(device, primitives), reference::compute_stats(expected),
                          tolerance);
}

AssertionResult check_sliced_turtle_output(DeviceContext& device, const Grammar& grammar,
                                           const GeometryOptions& options, std::size_t* slice_count) {
  const TurtleFeatures features = get_turtle_features(grammar, options.turtle.colouring);
  GeometryStatsAccumulator stats_accumulator(device);
  PrimitiveStream stream;
  stream.is_3d = features.is_3d;
  stream.has_styles = features.has_styles;
  stream.for_each = [&](const PrimitiveSliceCallback& on_slice) {
    stream_geometry(device, grammar, options, [&](const PrimitiveBuffers& slice) {
      stats_accumulator.add_slice(slice);
      if (slice_count != nullptr) ++*slice_count;
      on_slice(slice);
    });
  };
  if (slice_count != nullptr) *slice_count = 0;
  const reference::Geometry expected = compute_reference_geometry(
      grammar, options.derivation.generation, options.turtle.angle_degrees, options.turtle.colouring);
  if (AssertionResult comparison =
          check_primitives_near(read_geometry(device, stream), expected, get_turtle_tolerance(grammar));
      !comparison)
    return comparison;
  return check_stats_near(stats_accumulator.read_stats(), reference::compute_stats(expected),
                          get_turtle_tolerance(grammar));
}

}  // namespace frond

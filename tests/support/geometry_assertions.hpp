#pragma once

#include <gtest/gtest.h>

#include "kernels/geometry/primitive_buffers.hpp"
#include "kernels/runtime/device_context.hpp"
#include "kernels/scene/geometry_stream.hpp"
#include "language/grammar/grammar.hpp"
#include "tests/reference/geometry_stats.hpp"
#include "tests/reference/turtle.hpp"

namespace frond {

reference::Geometry read_geometry(DeviceContext& device, const PrimitiveStream& stream);
reference::Geometry compute_reference_geometry(const Grammar& grammar, Generation generation,
                                               double angle_degrees,
                                               Colouring colouring = Colouring::by_turtle);

struct Tolerance {
  double position = 0;  // relative to the extent of the geometry
  double step = 0;      // relative to the step, diameter or length
};

testing::AssertionResult check_primitives_near(const reference::Geometry& actual,
                                               const reference::Geometry& expected, Tolerance tolerance);

testing::AssertionResult check_stats_near(const GeometryStats& actual, const GeometryStats& expected,
                                          Tolerance tolerance);

// Checks the device's primitives and GeometryStats against the reference turtle. The position tolerance is
// 1e-5 of the extent, or 1e-4 with tropism or levelling, which use single precision.
testing::AssertionResult check_turtle_output(DeviceContext& device, const Grammar& grammar,
                                             Generation generation, double angle_degrees,
                                             Colouring colouring = Colouring::by_turtle);

// Like check_turtle_output, for geometry that is generated in slices. `slice_count` receives their number.
testing::AssertionResult check_sliced_turtle_output(DeviceContext& device, const Grammar& grammar,
                                                    const GeometryOptions& options,
                                                    std::size_t* slice_count = nullptr);

}  // namespace frond

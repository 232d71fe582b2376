#include <CL/cl.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "frond/scene.hpp"
#include "kernels/geometry/geometry_stats.hpp"
#include "kernels/geometry/view_transform.hpp"
#include "library/scene/scene.hpp"
#include "render/raster/raster.hpp"
#include "tests/reference/vector_math.hpp"
#include "tests/support/image_comparison.hpp"
#include "tests/support/image_coverage.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/test_grammars.hpp"

namespace {

std::size_t max_created_buffer_bytes = 0;

}  // namespace

// The linker's --wrap redirects the library's calls here, and dictates these names.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" decltype(clCreateBuffer) __real_clCreateBuffer;

extern "C" cl_mem __wrap_clCreateBuffer(cl_context context, cl_mem_flags flags, std::size_t size,
                                        void* host_pointer, cl_int* error) {
  max_created_buffer_bytes = std::max(max_created_buffer_bytes, size);
  return __real_clCreateBuffer(context, flags, size, host_pointer, error);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace frond {
namespace {

Vertex rotate_to_view_space(Point point, Orbit orbit, Point pivot) {
  const double azimuth = orbit.azimuth * std::numbers::pi / 180;
  const double elevation = orbit.elevation * std::numbers::pi / 180;
  const Point to_camera{std::sin(azimuth) * std::cos(elevation), std::sin(elevation),
                        std::cos(azimuth) * std::cos(elevation)};
  const Point right{std::cos(azimuth), 0, -std::sin(azimuth)};
  const Point offset = point - pivot;
  return {static_cast<float>(pivot.x + reference::dot(offset, right)),
          static_cast<float>(pivot.y + reference::dot(offset, reference::cross(to_camera, right))),
          static_cast<float>(pivot.z + reference::dot(offset, to_camera))};
}

PrimitiveBuffers rotate_on_host(DeviceContext& device, PrimitiveBuffers primitives, Orbit orbit,
                                Point pivot) {
  std::vector<Segment> segments = device.read_all(primitives.segments);
  std::vector<Depth> depths = device.read_all(primitives.depths);
  std::vector<Vertex> vertices = device.read_all(primitives.vertices);
  for (std::size_t index = 0; index < segments.size(); ++index) {
    Segment& segment = segments[index];
    const Vertex start = rotate_to_view_space({segment.x, segment.y, depths[index].z}, orbit, pivot);
    const Vertex step =
        rotate_to_view_space({segment.step_x, segment.step_y, depths[index].step_z}, orbit, {});
    segment = {start.x, start.y, step.x, step.y};
    depths[index] = {start.z, step.z};
  }
  for (Vertex& vertex : vertices) vertex = rotate_to_view_space({vertex.x, vertex.y, vertex.z}, orbit, pivot);
  primitives.segments = device.upload(segments);
  primitives.depths = device.upload(depths);
  primitives.vertices = device.upload(vertices);
  return primitives;
}

TEST(SceneOrbitTest, MatchesPrimitivesRotatedOnHost) {
  DeviceContext& device = get_test_device();
  Model model = read_test_model(
      "angle: 40\nwidth unit: 0.3\npalette: #f00 #080 #00f\naxiom: A\n"
      "A -> F(2)'[&A@O(0.8)]/(100)[^f(1)@o(1.5)][+{f(2)-(90)f(1)-(90)f(2)}]A",
      3);
  const Scene scene = draw_figure(get_test_device_handle(), model);
  const PrimitiveBuffers primitives = generate_geometry(device, *model.grammar, get_geometry_options(model));
  for (const Orbit orbit : {Orbit{30, 15}, Orbit{-110, 60}, Orbit{200, -35}}) {
    SCOPED_TRACE(orbit.azimuth);
    model.render_settings.orbit = orbit;
    Camera camera = fit_camera(scene, model.render_settings, {160, 120});
    Image actual;
    render_scene(scene, camera, model.render_settings, actual);

    const PrimitiveBuffers rotated =
        rotate_on_host(device, primitives, orbit, scene.measures.bounds.get_centre());
    camera.orbit = {0, 0};
    Image expected;
    rasterise_image(device, rotated,
                    make_render_parameters(rotated, compute_geometry_stats(device, rotated),
                                           model.render_settings, camera),
                    expected);
    ASSERT_GT(count_covered_pixels(expected), 500);
    ASSERT_TRUE(check_images_similar(actual, expected));
    // Rounding moves a few samples across an edge, but wrong normals would change the lighting everywhere.
    std::size_t mismatch_count = 0;
    for (std::size_t index = 0; index < expected.pixels.size(); ++index) {
      const auto [red_value, green_value, blue_value, alpha_value] = actual.pixels[index];
      const Colour pixel = expected.pixels[index];
      if (std::max({std::abs(red_value - pixel.red), std::abs(green_value - pixel.green),
                    std::abs(blue_value - pixel.blue)}) > 2)
        ++mismatch_count;
    }
    EXPECT_LT(mismatch_count, 30U);
  }
}

TEST(SceneOrbitTest, AllocatesNoCopyOfGeometry) {
  const Device device(get_test_device().get_info());
  DeviceContext& context = *device.get_context();
  Model model = read_test_model("angle: 40\naxiom: A\nA -> F[&A]/[+A][^A]", 11);
  const Scene scene = draw_figure(device, model, {.cache_policy = CachePolicy::multiple_views});
  const PrimitiveStream& primitives = scene.geometry->primitives;
  const std::size_t segment_bytes = primitives.primitive_count * sizeof(Segment);
  // Holds each idle buffer that a copy could reuse, so that a copy has to create one.
  std::vector<Buffer<Segment>> held_buffers;
  for (max_created_buffer_bytes = 0; max_created_buffer_bytes == 0;)
    held_buffers.push_back(context.allocate<Segment>(primitives.primitive_count));

  max_created_buffer_bytes = 0;
  for (const Orbit orbit : {Orbit{30, 15}, Orbit{75, -20}}) {
    model.render_settings.orbit = orbit;
    Image image;
    render_scene(scene, fit_camera(scene, model.render_settings, {32, 32}), model.render_settings, image);
    EXPECT_GT(count_covered_pixels(image), 50);
  }
  EXPECT_LT(max_created_buffer_bytes, segment_bytes);

  // Positive control: the exporters' transform does copy the slice.
  transform_to_view_space(context, primitives, make_view_transform({}, {}))
      .for_each([](const PrimitiveBuffers&) {});
  EXPECT_GE(max_created_buffer_bytes, segment_bytes);
}

}  // namespace
}  // namespace frond

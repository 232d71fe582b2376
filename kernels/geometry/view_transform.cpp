#include "kernels/geometry/view_transform.hpp"

#include "kernels/geometry/heading.hpp"
#include "kernels/runtime/programs.hpp"

namespace frond {

layout::ViewTransform make_view_transform(Orbit orbit, Point pivot) {
  const auto make_float4 = [](double x, double y, double z) {
    return layout::float4{{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), 0}};
  };
  const std::complex<double> azimuth = to_rotation(to_heading(orbit.azimuth));
  const std::complex<double> elevation = to_rotation(to_heading(orbit.elevation));
  return {make_float4(azimuth.real(), -elevation.imag() * azimuth.imag(), elevation.real() * azimuth.imag()),
          make_float4(0, elevation.real(), elevation.imag()),
          make_float4(-azimuth.imag(), -elevation.imag() * azimuth.real(), elevation.real() * azimuth.real()),
          make_float4(pivot.x, pivot.y, pivot.z)};
}

PrimitiveStream transform_to_view_space(DeviceContext& device, PrimitiveStream primitives,
                                        const layout::ViewTransform& view) {
  primitives.for_each = [&device, view,
                         for_each = primitives.for_each](const PrimitiveSliceCallback& on_slice) {
    for_each([&](const PrimitiveBuffers& slice) {
      PrimitiveBuffers result = slice;
      result.segments = device.allocate<Segment>(slice.segments.size());
      result.depths = device.allocate<Depth>(slice.depths.size());
      result.vertices = device.allocate<Vertex>(slice.vertices.size());
      device.launch_tiles(
          {get_core_program(), "transform_segments", Stage::raster}, slice.segments.size(),
          {view, slice.segments.size(), slice.segments, slice.depths, result.segments, result.depths});
      device.launch_tiles({get_core_program(), "transform_vertices", Stage::raster}, slice.vertices.size(),
                          {view, slice.vertices.size(), slice.vertices, result.vertices});
      on_slice(result);
    });
  };
  return primitives;
}

}  // namespace frond

#include "render/raster/raster_uniforms.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/primitives/double_float.hpp"

namespace frond {

layout::RasterUniforms make_raster_uniforms(const RenderParameters& parameters,
                                            std::uint32_t samples_per_axis) {
  const Camera& camera = parameters.camera;
  layout::RasterUniforms uniforms{};
  uniforms.centre = pack_double_floats(camera.view.centre.x, camera.view.centre.y);
  uniforms.pixels_per_unit = static_cast<float>(camera.get_pixels_per_unit() * samples_per_axis);
  uniforms.line_radius = static_cast<float>(parameters.line_width / 2 * samples_per_axis);
  uniforms.min_radius = static_cast<float>(std::max(min_line_width_pixels / 2 * samples_per_axis, 0.5));
  uniforms.width = camera.size.width * samples_per_axis;
  uniforms.height = camera.size.height * samples_per_axis;
  uniforms.end_row = uniforms.height;
  uniforms.is_simplified = parameters.is_simplified ? 1 : 0;
  return uniforms;
}

double estimate_line_samples(const LaunchConfig& launch_config, const RenderParameters& parameters,
                             const layout::RasterUniforms& uniforms) {
  // A run of the longest lines must not trigger a GPU driver's timeout. A CPU has no timeout, and a higher
  // launch overhead.
  const double segment_length = launch_config.group_size == 1
                                    ? parameters.mean_segment_length
                                    : std::max(parameters.mean_segment_length, parameters.max_segment_length);
  const double width = 2.0 * uniforms.line_radius * parameters.max_relative_width + 1;
  const double length = std::min<double>(segment_length * uniforms.pixels_per_unit,
                                         std::hypot(uniforms.width, uniforms.height));
  return std::min(width * (length + width), 1.0 * uniforms.width * (uniforms.end_row - uniforms.first_row));
}

std::uint64_t compute_primitives_per_launch(const LaunchConfig& launch_config,
                                            const RenderParameters& parameters,
                                            const layout::RasterUniforms& uniforms) {
  // Costs are in samples.
  constexpr double samples_per_work_group = 1 << 22;
  constexpr double setup_cost = 16;
  const double primitive_count = samples_per_work_group * launch_config.saturating_groups /
                                 (setup_cost + estimate_line_samples(launch_config, parameters, uniforms));
  return static_cast<std::uint64_t>(std::clamp(primitive_count, 1.0, 1e9));
}

void for_each_launch(DeviceContext& device, layout::RasterUniforms uniforms,
                     const PrimitiveStream& primitives, const PrimitiveBuffers& slice,
                     std::uint64_t launch_size, const std::function<void(layout::RasterUniforms)>& launch) {
  const std::uint64_t count = slice.segments.size();
  for (uniforms.first_primitive = 0; uniforms.first_primitive < count;
       uniforms.first_primitive = uniforms.end_primitive) {
    if (uniforms.first_primitive > 0) {
      const double progress = static_cast<double>(slice.first_primitive + uniforms.first_primitive) /
                              static_cast<double>(primitives.primitive_count);
      device.report_progress(
          {"painting", std::lerp(uniforms.first_row, uniforms.end_row, progress) / uniforms.height});
    }
    uniforms.end_primitive = std::min(uniforms.first_primitive + launch_size, count);
    launch(uniforms);
  }
}

}  // namespace frond

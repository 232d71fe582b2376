#include "render/raster/coverage_raster.hpp"

#include <algorithm>
#include <bit>

#include "render/raster/programs.hpp"

namespace frond {
namespace {

constexpr float max_dense_subpixel_length = 4;  // in pixels

// The number of work-items per line. Long lines use several, unless `segment_count` alone occupies the
// device. A line of `max_line_samples` is always split if it exceeds `max_lane_samples`.
std::uint32_t compute_lane_count(const LaunchConfig& launch_config, std::uint64_t segment_count,
                                 double step_pixels, double max_line_samples) {
  constexpr double max_lane_samples = 1 << 14;
  const std::uint64_t available_lanes = std::uint64_t{16} * launch_config.saturating_groups *
                                        launch_config.group_size / std::max<std::uint64_t>(segment_count, 1);
  const double lane_count = std::max(std::min(step_pixels / 4, static_cast<double>(available_lanes)),
                                     max_line_samples / max_lane_samples);
  return std::bit_floor(
      static_cast<std::uint32_t>(std::clamp<double>(lane_count, 1, launch_config.group_size)));
}

// Subpixel coverage masks are faster if most segments are well under a pixel long, or short and too dense to
// distinguish. They are slower for wide lines, where each pixel must search a large neighbourhood.
void configure_subpixel_coverage(const LaunchConfig& launch_config, const PrimitiveStream& primitives,
                                 const RenderParameters& parameters, layout::RasterUniforms& uniforms) {
  const double step_pixels = parameters.mean_segment_length * parameters.camera.get_pixels_per_unit();
  // For longer segments a GPU needs an atomic operation per pixel, and line rasterisation is faster.
  const bool is_dense = launch_config.group_size == 1 &&
                        primitives.primitive_count > std::uint64_t{uniforms.width} * uniforms.height / 2 &&
                        step_pixels < max_dense_subpixel_length;
  const double border = parameters.line_width / 2 + 0.9;
  const bool uses_subpixel_coverage = parameters.is_simplified || step_pixels < 0.5 || is_dense;
  if (border >= 4 || !uses_subpixel_coverage) return;
  uniforms.subpixel_border = static_cast<std::uint32_t>(border);
  uniforms.max_subpixel_length = is_dense ? max_dense_subpixel_length : 1;
}

// The coverage buffer and subpixel coverage masks of one band.
class CoverageBand {
 public:
  CoverageBand(DeviceContext& device, const PrimitiveStream& primitives, const RenderParameters& parameters,
               const layout::RasterUniforms& band)
      : device_(device), launch_config_(device.get_launch_config()), parameters_(parameters), band_(band) {
    const std::uint32_t row_count = band.end_row - band.first_row;
    pixels_ =
        allocate_framebuffer<Colour>(device, get_coverage_kernel("clear_pixels"), band.width * row_count);
    if (band.subpixel_border == 0) return;
    mask_buffer_size_ = (band.width + 2 * band.subpixel_border) * (row_count + 2 * band.subpixel_border);
    // With a work-group size of 1, a private mask buffer per group avoids atomics, if there are enough
    // primitives to amortise its cost.
    const std::uint64_t max_mask_buffers =
        std::min<std::uint64_t>(primitives.primitive_count / (mask_buffer_size_ / 16 + 1),
                                launch_config_.band_samples / mask_buffer_size_);
    if (is_serial())
      mask_buffer_count_ = static_cast<std::uint32_t>(
          std::clamp<std::uint64_t>(max_mask_buffers, 1, device.get_info().compute_units));
    coverage_masks_ = allocate_framebuffer<std::uint32_t>(device, get_coverage_kernel("clear_pixels"),
                                                          mask_buffer_size_ * mask_buffer_count_);
  }

  void draw_segments(const layout::RasterUniforms& uniforms, const Buffer<Segment>& segments) {
    if (is_serial() && coverage_masks_.empty() && uniforms.width >= layout::sample_row_padding) {
      draw_by_rows(uniforms, segments);
    } else {
      draw_by_spans(uniforms, segments);
    }
  }

  const Buffer<Colour>& shade_pixels() {
    if (mask_buffer_count_ > 1)
      device_.launch_tiles(get_coverage_kernel("merge_masks"), mask_buffer_size_,
                           {coverage_masks_, mask_buffer_size_, mask_buffer_count_});
    device_.launch_tiles(
        get_coverage_kernel("shade_pixels"), pixels_.size(),
        {band_, pixels_, coverage_masks_, parameters_.palette.front(), parameters_.background_colour});
    return pixels_;
  }

 private:
  [[nodiscard]] bool is_serial() const { return launch_config_.group_size == 1; }

  void draw_by_rows(layout::RasterUniforms uniforms, const Buffer<Segment>& segments) {
    uniforms.groups_per_span = device_.get_info().compute_units;
    device_.launch(get_coverage_kernel("draw_segments_by_rows"),
                   add_idle_groups(launch_config_, uniforms.groups_per_span), {uniforms, segments, pixels_});
  }

  void draw_by_spans(layout::RasterUniforms uniforms, const Buffer<Segment>& segments) {
    const bool has_private_masks = is_serial() && !coverage_masks_.empty();
    const std::uint64_t segment_count = uniforms.end_primitive - uniforms.first_primitive;
    const std::uint32_t lane_count =
        compute_lane_count(launch_config_, segment_count,
                           parameters_.mean_segment_length * parameters_.camera.get_pixels_per_unit(),
                           estimate_line_samples(launch_config_, parameters_, uniforms));
    // Adjacent segments in a run share one atomic operation per pixel, or one SIMD vector.
    const std::uint32_t subpixel_run_length = has_private_masks ? 8 : 4;
    const std::uint32_t run_length = coverage_masks_.empty() || lane_count > 1 ? 1 : subpixel_run_length;
    const std::uint64_t batch_size = std::uint64_t{launch_config_.group_size} / lane_count * run_length;
    uniforms.span_size = static_cast<std::uint32_t>(
        divide_up(segment_count, batch_size * launch_config_.saturating_groups * 4) * batch_size);
    const auto group_count = has_private_masks
                                 ? mask_buffer_count_
                                 : static_cast<std::uint32_t>(divide_up(segment_count, uniforms.span_size));
    device_.launch(get_coverage_kernel("draw_segments"), add_idle_groups(launch_config_, group_count),
                   {uniforms, group_count, lane_count, run_length, segments, pixels_, coverage_masks_});
  }

  DeviceContext& device_;
  const LaunchConfig& launch_config_;
  const RenderParameters& parameters_;
  layout::RasterUniforms band_;
  Buffer<Colour> pixels_;
  Buffer<std::uint32_t> coverage_masks_;
  std::uint32_t mask_buffer_size_ = 0;
  std::uint32_t mask_buffer_count_ = 1;
};

}  // namespace

void rasterise_coverage(DeviceContext& device, const PrimitiveStream& primitives,
                        const RenderParameters& parameters, const BandCallback& on_band) {
  const LaunchConfig& launch_config = device.get_launch_config();
  layout::RasterUniforms band = make_raster_uniforms(parameters, 1);
  configure_subpixel_coverage(launch_config, primitives, parameters, band);
  const std::uint32_t band_rows = std::max(launch_config.band_samples / band.width, 1U);
  for (; band.first_row < band.height; band.first_row = band.end_row) {
    band.end_row = std::min(band.first_row + band_rows, band.height);
    CoverageBand coverage_band(device, primitives, parameters, band);
    primitives.for_each([&](const PrimitiveBuffers& slice) {
      for_each_launch(device, band, primitives, slice,
                      compute_primitives_per_launch(launch_config, parameters, band),
                      [&](const layout::RasterUniforms& uniforms) {
                        coverage_band.draw_segments(uniforms, slice.segments);
                      });
    });
    on_band(coverage_band.shade_pixels());
  }
}

}  // namespace frond

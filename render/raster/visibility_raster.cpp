#include "render/raster/visibility_raster.hpp"

#include <algorithm>

#include "kernels/primitives/scan.hpp"
#include "render/raster/programs.hpp"

namespace frond {
namespace {

// Rasterises bands in sequence, through a multisampled visibility buffer.
class VisibilityRasteriser {
 public:
  VisibilityRasteriser(DeviceContext& device, const PrimitiveStream& primitives,
                       const RenderParameters& parameters)
      : device_(device),
        primitives_(primitives),
        parameters_(parameters),
        palette_(device.upload(parameters.palette)) {}

  Buffer<Colour> draw_band(const layout::RasterUniforms& band) {
    band_ = band;
    const std::uint32_t row_count = band.end_row - band.first_row;
    const auto allocate_samples = [&] {
      return allocate_framebuffer<std::uint32_t>(device_, get_visibility_kernel("clear_pixels"),
                                                 (band.width + layout::sample_row_padding) * row_count);
    };
    // Release the previous band's buffers first, so that their memory is reused.
    visibility_buffer_ = depth_buffer_ = {};
    slice_ = {};
    visibility_buffer_ = allocate_samples();
    if (primitives_.is_3d) depth_buffer_ = allocate_samples();
    primitives_.for_each([&](const PrimitiveBuffers& slice) { draw_slice(slice); });

    auto pixels = device_.allocate<Colour>(band.width * row_count /
                                           (parameters_.samples_per_axis * parameters_.samples_per_axis));
    device_.launch_tiles(get_visibility_kernel("shade_samples"), pixels.size(),
                         concatenate(get_shading_arguments(), {parameters_.background_colour, pixels}));
    return pixels;
  }

 private:
  void draw_slice(const PrimitiveBuffers& slice) {
    if (!slice_.segments.empty())
      device_.launch_tiles(get_visibility_kernel("resolve_colours"), visibility_buffer_.size(),
                           concatenate(get_shading_arguments(), {dirty_tiles_}));
    slice_ = slice;
    // With a single slice, the polygon bounds are the same for every band.
    if (polygon_bounds_.empty() || slice.segments.size() < primitives_.primitive_count)
      build_polygon_bounds();
    if (device_.get_launch_config().group_size == 1) {
      draw_by_rows();
      return;
    }
    if (primitives_.is_3d) draw_by_primitives({});
    draw_by_primitives(visibility_buffer_);
  }

  void build_polygon_bounds() {
    polygon_bounds_ = edge_bvh_ = {};
    if (slice_.polygon_starts.empty()) return;
    if (slice_.max_polygon_size > 0)
      edge_bvh_ =
          device_.allocate<layout::PolygonBounds>(2 * slice_.vertices.size() / layout::edge_bvh_fanout);
    for (std::uint64_t edges_per_node = layout::edge_bvh_fanout; edges_per_node < slice_.max_polygon_size;
         edges_per_node *= layout::edge_bvh_fanout) {
      const std::uint64_t count = (slice_.vertices.size() - 1) / edges_per_node;
      device_.launch_tiles(get_visibility_kernel("build_edge_bvh_level"), count,
                           {band_, slice_.vertices, edges_per_node, count, edge_bvh_});
    }
    const auto count = static_cast<std::uint32_t>(slice_.polygon_starts.size() - 1);
    polygon_bounds_ = device_.allocate<layout::PolygonBounds>(count);
    device_.launch_tiles(get_visibility_kernel("compute_polygon_bounds"), count,
                         {band_, slice_.vertices, slice_.polygon_starts, count, edge_bvh_, polygon_bounds_});
  }

  // With a work-group size of 1, each group owns its rows, so it can test depths in the same pass.
  void draw_by_rows() {
    const LaunchConfig& launch_config = device_.get_launch_config();
    const Buffer<std::uint32_t> unused;
    dirty_tiles_ = {};
    if (slice_.first_primitive + slice_.segments.size() < primitives_.primitive_count)
      dirty_tiles_ = device_.allocate_zeros<std::uint32_t>(
          divide_up(visibility_buffer_.size(), launch_config.get_tile_size()));
    for_each_launch(
        device_, band_, primitives_, slice_, compute_primitives_per_launch(launch_config, parameters_, band_),
        [&](layout::RasterUniforms uniforms) {
          uniforms.span_size = static_cast<std::uint32_t>(uniforms.end_primitive - uniforms.first_primitive);
          uniforms.groups_per_span = device_.get_info().compute_units;
          launch_visibility_kernel(get_visibility_kernel("draw_primitives"),
                                   add_idle_groups(launch_config, uniforms.groups_per_span), uniforms,
                                   visibility_buffer_, {unused, unused, unused});
        });
  }

  // With an empty `visibility_buffer`, this is a depth-only pass.
  void draw_by_primitives(const Buffer<std::uint32_t>& visibility_buffer) {
    const LaunchConfig& launch_config = device_.get_launch_config();
    const std::uint64_t target_work_items =
        std::uint64_t{4} * launch_config.saturating_groups * launch_config.group_size;
    constexpr std::uint64_t max_primitives_per_item = 16;
    for_each_launch(device_, band_, primitives_, slice_, target_work_items * max_primitives_per_item,
                    [&](layout::RasterUniforms uniforms) {
                      const std::uint64_t count = uniforms.end_primitive - uniforms.first_primitive;
                      uniforms.span_size = static_cast<std::uint32_t>(divide_up(count, target_work_items) *
                                                                      launch_config.group_size);
                      uniforms.groups_per_span = 1;
                      const auto large_primitives = device_.allocate<std::uint32_t>(count);
                      const auto task_offsets = device_.allocate<std::uint64_t>(count + 1);
                      const auto counter = device_.allocate_zeros<std::uint32_t>(1);
                      launch_visibility_kernel(get_visibility_kernel("draw_primitives"),
                                               divide_up(count, uniforms.span_size), uniforms,
                                               visibility_buffer, {large_primitives, task_offsets, counter});
                      const std::uint32_t large_count = device_.read_one(counter, 0);
                      if (large_count == 0) return;
                      scan_exclusive(device_, task_offsets.first(large_count + 1), 1, Stage::raster);
                      draw_tasks(uniforms, visibility_buffer, {large_primitives, task_offsets, large_count},
                                 device_.read_one(task_offsets, large_count));
                    });
  }

  // A row of a polygon may intersect all its edges, so large polygons need one launch per batch of edges.
  void draw_tasks(const layout::RasterUniforms& uniforms, const Buffer<std::uint32_t>& visibility_buffer,
                  const Arguments& task_arguments, std::uint64_t task_count) {
    const std::uint32_t batch_size = device_.get_launch_config().max_launch_edges;
    const std::uint64_t batch_count =
        std::max<std::uint64_t>(divide_up(slice_.max_polygon_size, batch_size), 1);
    Kernel kernel = get_visibility_kernel("draw_tasks");
    kernel.relative_cost = std::min(slice_.max_polygon_size, batch_size) / 1024 + 1;
    constexpr std::uint64_t max_carried_tasks = 1 << 16;
    const std::uint64_t window_size = batch_count == 1 ? task_count : std::min(task_count, max_carried_tasks);
    const auto parity_carry = batch_count == 1
                                  ? Buffer<std::uint32_t>()
                                  : device_.allocate<std::uint32_t>(window_size * layout::polygon_row_words);
    for (std::uint64_t first_task = 0; first_task < task_count; first_task += window_size) {
      for (std::uint32_t batch = 0; batch < batch_count; ++batch) {
        launch_visibility_kernel(kernel, std::min(window_size, task_count - first_task), uniforms,
                                 visibility_buffer,
                                 concatenate(task_arguments, {first_task, batch, batch_size, parity_carry}));
      }
    }
  }

  void launch_visibility_kernel(const Kernel& kernel, std::uint64_t group_count,
                                const layout::RasterUniforms& uniforms,
                                const Buffer<std::uint32_t>& visibility_buffer,
                                const Arguments& extra_arguments) {
    device_.launch(kernel, group_count,
                   concatenate(concatenate(get_primitive_arguments(uniforms),
                                           {depth_buffer_, visibility_buffer, dirty_tiles_}),
                               extra_arguments));
  }

  [[nodiscard]] Arguments get_primitive_arguments(const layout::RasterUniforms& uniforms) const {
    return {uniforms,        slice_.segments,       slice_.depths,   slice_.styles,
            slice_.vertices, slice_.polygon_starts, polygon_bounds_, edge_bvh_};
  }

  [[nodiscard]] Arguments get_shading_arguments() const {
    return concatenate(get_primitive_arguments(band_),
                       {slice_.first_primitive, parameters_.samples_per_axis, parameters_.palette_mapping,
                        palette_, visibility_buffer_});
  }

  DeviceContext& device_;
  const PrimitiveStream& primitives_;
  const RenderParameters& parameters_;
  Buffer<Colour> palette_;
  layout::RasterUniforms band_{};
  Buffer<std::uint32_t> depth_buffer_;
  Buffer<std::uint32_t> visibility_buffer_;
  Buffer<std::uint32_t> dirty_tiles_;  // CPU only; on a GPU, scanning all samples is faster
  PrimitiveBuffers slice_;             // the slice that `visibility_buffer_` indexes
  Buffer<layout::PolygonBounds> polygon_bounds_;
  Buffer<layout::PolygonBounds> edge_bvh_;
};

}  // namespace

void rasterise_visibility(DeviceContext& device, const PrimitiveStream& primitives,
                          const RenderParameters& parameters, const BandCallback& on_band) {
  const LaunchConfig& launch_config = device.get_launch_config();
  const std::uint32_t samples_per_axis = parameters.samples_per_axis;
  layout::RasterUniforms band = make_raster_uniforms(parameters, samples_per_axis);
  band.is_3d = primitives.is_3d ? 1 : 0;
  band.view = parameters.get_view_transform();
  // A band that fits the cache is fastest, until iterating over the primitives for each band costs more than
  // that saves.
  constexpr std::uint64_t samples_per_primitive = 64;
  const std::uint64_t band_samples = std::min<std::uint64_t>(
      std::max<std::uint64_t>(
          std::min<std::uint64_t>(primitives.primitive_count, launch_config.band_samples) *
              samples_per_primitive,
          launch_config.cached_samples),
      launch_config.band_samples);
  const auto band_rows = static_cast<std::uint32_t>(
      std::max<std::uint64_t>(band_samples / band.width / samples_per_axis, 1) * samples_per_axis);
  VisibilityRasteriser rasteriser(device, primitives, parameters);
  for (; band.first_row < band.height; band.first_row = band.end_row) {
    band.end_row = std::min(band.first_row + band_rows, band.height);
    if (band.first_row > 0) device.report_progress({"painting", 1.0 * band.first_row / band.height});
    on_band(rasteriser.draw_band(band));
  }
}

}  // namespace frond

#include "render/export/svg/primitives.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "render/export/host_pipeline.hpp"
#include "render/export/svg/display_list.hpp"
#include "render/export/svg/shading.hpp"
#include "render/mesh/collinear_merger.hpp"

namespace frond {
namespace {

constexpr std::size_t primitives_per_display_list = std::size_t{1} << 15;
// Tubes are split into pieces for depth sorting. These limit a piece's depth span and the piece count.
constexpr double min_piece_depth_pixels = 6;
constexpr double max_extra_pieces = 300'000;

constexpr Vector y_flip(1, -1, 1);  // converts between grid and view space

double compute_fraction(std::uint64_t part, std::uint64_t total) {
  return static_cast<double>(part) / static_cast<double>(std::max<std::uint64_t>(total, 1));
}

// Submits `batch_count` batches, numbered in their `index` member, and blocks until all are complete.
template <class Batch>
void run_indexed_batches(DeviceContext& device, std::string_view activity, std::size_t batch_count,
                         HostPipeline<Batch>& pipeline) {
  for (std::size_t index = 0; index < batch_count; ++index) {
    device.report_progress({activity, compute_fraction(index, batch_count)});
    pipeline.acquire_batch().index = index;
    pipeline.submit_batch();
  }
  pipeline.finish();
}

// A clipped line, sphere or 2D disc, in grid units.
struct Capsule {
  Line line;
  double radius = 0;
  Colour colour;

  [[nodiscard]] double get_depth_span() const { return std::abs(line.to.z - line.from.z); }
};

std::optional<Capsule> make_clipped_capsule(const StyledPrimitive& styled, const SvgGrid& grid) {
  const Primitive& primitive = styled.primitive;
  const Vector start = to_vector(primitive.start);
  const double min_width = min_line_width_pixels * grid.get_units_per_pixel();
  Capsule capsule{{grid.to_grid(start), grid.to_grid(start + to_vector(primitive.step))},
                  std::max(styled.diameter * grid.get_scale(), min_width) / 2,
                  styled.colour};
  grid.limit_radius(capsule.line, capsule.radius);
  if (!grid.clip_line(capsule.line, capsule.radius)) return std::nullopt;
  return capsule;
}

void add_facet(Polygon polygon, Colour colour, const RenderParameters& parameters, const SvgGrid& grid,
               SvgDisplayList& display_list) {
  const Vector normal = compute_normal(polygon);
  if (normal == Vector{}) return;
  polygon = grid.to_grid(std::move(polygon));
  double depth = 0;
  for (const Vector& vertex : polygon) depth += vertex.z / static_cast<double>(polygon.size());
  display_list.add_fill(std::move(polygon), parameters.clamp_shade(shade_flat(colour, normal)), depth);
}

std::size_t count_bands(const Capsule& capsule, const SvgGrid& grid) {
  return static_cast<std::size_t>(
      std::clamp(std::sqrt(2.5 * capsule.radius / grid.get_units_per_pixel()), 1.0, 12.0));
}

// Each band has the depth of the surface that it represents, so that it hides geometry inside the sphere.
void add_sphere(const Capsule& sphere, const SvgGrid& grid, RoundShader& shader,
                SvgDisplayList& display_list) {
  const std::size_t band_count = count_bands(sphere, grid);
  for (const auto& [offset, radius, colour] : shader.get_sphere_bands(sphere.colour, band_count)) {
    const Vector centre = sphere.line.from + sphere.radius * offset * y_flip;
    const double mid_radius = radius - 0.5 / static_cast<double>(band_count);
    display_list.add_stroke({centre, centre}, 2 * sphere.radius * radius, colour,
                            centre.z + sphere.radius * std::sqrt(1 - mid_radius * mid_radius));
  }
}

// `min_depth_span` is the depth that a piece may span regardless of the radius.
void add_tube(const Capsule& capsule, double min_depth_span, const SvgGrid& grid, RoundShader& shader,
              SvgDisplayList& display_list) {
  const double units_per_pixel = grid.get_units_per_pixel();
  const Vector axis = (capsule.line.to - capsule.line.from) * y_flip;
  const double projected_length = std::sqrt(axis.x * axis.x + axis.y * axis.y);
  const std::size_t band_count = count_bands(capsule, grid);
  const std::span<const ShadingBand> bands = projected_length > capsule.radius / 8
                                                 ? shader.get_tube_bands(capsule.colour, axis, band_count)
                                                 : shader.get_sphere_bands(capsule.colour, band_count);

  const double piece_depth_span =
      std::max(capsule.radius, min_piece_depth_pixels * units_per_pixel) / static_cast<double>(band_count);
  const auto piece_count =
      static_cast<std::size_t>(capsule.get_depth_span() / std::max(piece_depth_span, min_depth_span)) + 1;
  const Vector stride = (capsule.line.to - capsule.line.from) / static_cast<double>(piece_count);

  // The last band is at the surface. Each band is nearer than the previous by a piece's depth span plus the
  // overhang of the wider cap; otherwise the dark caps of later pieces would show along the tube.
  const double slope = std::min(capsule.get_depth_span() / std::max(projected_length, units_per_pixel), 2.0);
  const double band_depth_step =
      piece_depth_span + 2 * slope * capsule.radius / static_cast<double>(band_count);
  double depth_offset = capsule.radius - static_cast<double>(band_count - 1) * band_depth_step;

  // The anti-aliased edges of overlapping pieces accumulate into bumps. So one stroke behind them provides
  // the silhouette, and the pieces stay inside it.
  const double width = 2 * capsule.radius;
  const double piece_width = piece_count > 1 ? std::max(width - 1.5 * units_per_pixel, width / 2) : width;
  const double min_z = std::min(capsule.line.from.z, capsule.line.to.z);
  if (piece_count > 1)
    display_list.add_stroke(capsule.line, width, bands.front().colour, min_z + depth_offset);
  for (const auto& [offset, radius, colour] : bands) {
    Vector from = capsule.line.from + capsule.radius * offset * y_flip;
    for (std::size_t piece = 0; piece < piece_count; ++piece, from += stride) {
      display_list.add_stroke({from, from + stride}, std::min(width * radius, piece_width), colour,
                              from.z + stride.z / 2 + depth_offset);
    }
    depth_offset += band_depth_step;
  }
}

// A block of primitives. Facets are already in `display_list`; capsules are added once the total depth span
// of all blocks determines how finely they can be split.
struct SolidBlock {
  SvgDisplayList display_list;
  std::vector<Capsule> capsules;
  double total_depth_span = 0;
};

SolidBlock collect_solids(const PrimitiveBlock& primitives, const RenderParameters& parameters,
                          const SvgGrid& grid) {
  SolidBlock solids;
  solids.display_list.reset(grid);
  solids.capsules.reserve(primitives.size);
  PrimitiveMerger(parameters).add_block(primitives, true, [&](const StyledPrimitive& styled) {
    if (styled.primitive.shape == PrimitiveShape::polygon) {
      add_facet(make_polygon(styled.primitive.vertices), styled.colour, parameters, grid,
                solids.display_list);
    } else if (styled.primitive.shape == PrimitiveShape::disc) {
      add_facet(make_disc_polygon(styled, parameters.camera), styled.colour, parameters, grid,
                solids.display_list);
    } else if (const auto capsule = make_clipped_capsule(styled, grid)) {
      solids.total_depth_span += solids.capsules.emplace_back(*capsule).get_depth_span();
    }
  });
  return solids;
}

std::vector<SolidBlock> read_solids(DeviceContext& device, const PrimitiveStream& primitives,
                                    const RenderParameters& parameters, const SvgGrid& grid) {
  struct Batch {
    PrimitiveBlock primitives;
    SolidBlock solids;
  };
  std::vector<SolidBlock> blocks;
  HostPipeline<Batch> pipeline{
      {StageOrder::parallel,
       [&](Batch& batch) { batch.solids = collect_solids(batch.primitives, parameters, grid); }},
      {StageOrder::sequential, [&](Batch& batch) { blocks.push_back(std::move(batch.solids)); }}};
  stream_primitives(device, primitives, primitives_per_display_list, pipeline);
  return blocks;
}

// Converts 3D `primitives` to shaded strokes and fills with depths, in word order.
std::vector<SvgDisplayList> build_solid_display_lists(DeviceContext& device,
                                                      const PrimitiveStream& primitives,
                                                      const RenderParameters& parameters,
                                                      const SvgGrid& grid) {
  std::vector<SolidBlock> blocks = read_solids(device, primitives, parameters, grid);
  double min_depth_span = 0;
  for (const SolidBlock& solids : blocks) min_depth_span += solids.total_depth_span / max_extra_pieces;

  struct Batch {
    std::size_t index = 0;
    std::optional<RoundShader> shader;
  };
  std::vector<SvgDisplayList> display_lists(blocks.size());
  const auto shade_block = [&](Batch& batch) {
    if (!batch.shader) batch.shader.emplace(parameters);
    SolidBlock solids = std::move(blocks[batch.index]);
    solids.display_list.reserve(solids.capsules.size());
    for (const Capsule& capsule : solids.capsules) {
      if (capsule.line.from == capsule.line.to) {
        add_sphere(capsule, grid, *batch.shader, solids.display_list);
      } else {
        add_tube(capsule, min_depth_span, grid, *batch.shader, solids.display_list);
      }
    }
    display_lists[batch.index] = std::move(solids.display_list);
  };
  HostPipeline<Batch> pipeline{{StageOrder::parallel, shade_block}};
  run_indexed_batches(device, "shading", blocks.size(), pipeline);
  return display_lists;
}

// The number of primitives or shapes that one thread reorders and formats at a time.
constexpr std::size_t svg_block_size = std::size_t{1} << 17;

struct SvgBlock {
  PrimitiveBlock primitives;  // 2D only
  std::size_t index = 0;      // 3D only
  SvgDisplayList display_list;
  SvgPathWriter paths;
};

void add_2d_primitives(const PrimitiveBlock& primitives, const RenderParameters& parameters,
                       const SvgGrid& grid, SvgDisplayList& display_list) {
  PrimitiveMerger(parameters).add_block(primitives, true, [&](const StyledPrimitive& styled) {
    if (styled.primitive.shape == PrimitiveShape::polygon) {
      display_list.add_fill(grid.to_grid(make_polygon(styled.primitive.vertices)), styled.colour, 0);
    } else if (const auto capsule = make_clipped_capsule(styled, grid)) {
      display_list.add_stroke(capsule->line, 2 * capsule->radius, capsule->colour, 0);
    }
  });
}

// `fill_block` fills a block's display list, and returns the block's fraction of all shapes.
HostPipeline<SvgBlock> make_svg_pipeline(const SvgGrid& grid, const ByteSink& sink,
                                         const std::function<double(SvgBlock&)>& fill_block) {
  const auto format_block = [&grid, fill_block](SvgBlock& block) {
    block.display_list.reset(grid);
    block.display_list.reorder_shapes(fill_block(block));
    block.paths.reset(grid);
    block.display_list.write_paths(block.paths);
  };
  return {{StageOrder::parallel, format_block},
          {StageOrder::sequential, [&sink](SvgBlock& block) { sink(block.paths.finish_path()); }}};
}

void write_svg_2d(DeviceContext& device, const PrimitiveStream& primitives,
                  const RenderParameters& parameters, const SvgGrid& grid, const ByteSink& sink) {
  HostPipeline<SvgBlock> pipeline = make_svg_pipeline(grid, sink, [&](SvgBlock& block) {
    add_2d_primitives(block.primitives, parameters, grid, block.display_list);
    return compute_fraction(block.primitives.size, primitives.primitive_count);
  });
  stream_primitives(device, primitives, svg_block_size, pipeline);
}

void write_svg_3d(DeviceContext& device, const PrimitiveStream& primitives,
                  const RenderParameters& parameters, const SvgGrid& grid, const ByteSink& sink) {
  const std::vector<SvgDisplayList> display_lists =
      build_solid_display_lists(device, primitives, parameters, grid);
  const std::vector<ShapeReference> order = sort_back_to_front(display_lists, [&] {
    device.report_progress({"sorting", std::nullopt});
  });
  HostPipeline<SvgBlock> pipeline = make_svg_pipeline(grid, sink, [&](SvgBlock& block) {
    const std::size_t first_shape = block.index * svg_block_size;
    const std::size_t count = std::min(svg_block_size, order.size() - first_shape);
    block.display_list.copy_shapes(display_lists, std::span(order).subspan(first_shape, count));
    return compute_fraction(count, order.size());
  });
  run_indexed_batches(device, "writing", divide_up(order.size(), svg_block_size), pipeline);
}

}  // namespace

void write_svg_primitives(DeviceContext& device, const PrimitiveStream& primitives,
                          const RenderParameters& parameters, const SvgGrid& grid, const ByteSink& sink) {
  (primitives.is_3d ? write_svg_3d : write_svg_2d)(device, primitives, parameters, grid, sink);
}

}  // namespace frond

#include "render/export/svg/lines.hpp"

#include <optional>
#include <span>

#include "render/export/host_pipeline.hpp"
#include "render/export/svg/path_writer.hpp"
#include "render/mesh/collinear_merger.hpp"

namespace frond {
namespace {

constexpr std::size_t segments_per_block = std::size_t{1} << 16;

// A block's first and last runs may continue in adjacent blocks, so they are excluded from `paths`.
struct SvgLineBlock {
  PrimitiveBlock primitives;
  std::optional<CollinearRun> head;
  SvgPathWriter paths;
  std::optional<CollinearRun> tail;  // nullopt if `head` is the only run
};

class SvgLineWriter {
 public:
  SvgLineWriter(const RenderParameters& parameters, const SvgGrid& grid, double clip_margin)
      : bounds_(parameters.bounds), grid_(grid), clip_margin_(clip_margin), boundary_merger_(bounds_) {}

  [[gnu::flatten]] void format_block(SvgLineBlock& block) const {
    block.head = block.tail = std::nullopt;
    block.paths.reset(grid_);
    bool is_head_pending = block.primitives.first_primitive > 0;
    const auto on_run = [&](const CollinearRun& run) {
      if (is_head_pending) {
        block.head = run;
        is_head_pending = false;
      } else {
        add_run(run, block.paths);
      }
    };
    CollinearMerger<true> merger(bounds_);
    for (const Segment& segment : std::span(block.primitives.segments).first(block.primitives.size)) {
      const Vector start(segment.x, segment.y, 0);
      const Vector step(segment.step_x, segment.step_y, 0);
      merger.add_run({{start, start + step}, step}, on_run);
    }
    if (block.primitives.is_last || is_head_pending) merger.flush_run(on_run);
    merger.flush_run([&](const CollinearRun& run) { block.tail = run; });
  }

  // Must be called in block order.
  void write_block(SvgLineBlock& block, const ByteSink& sink) {
    boundary_paths_.reset(grid_);
    const auto on_run = [&](const CollinearRun& run) { add_run(run, boundary_paths_); };
    if (block.head) boundary_merger_.add_run(*block.head, on_run);
    if (block.tail || block.primitives.is_last) boundary_merger_.flush_run(on_run);
    if (block.tail) boundary_merger_.add_run(*block.tail, on_run);
    sink(boundary_paths_.finish_path());
    sink(block.paths.finish_path());
  }

 private:
  void add_run(const CollinearRun& run, SvgPathWriter& paths) const {
    Line line{grid_.to_grid(run.line.from), grid_.to_grid(run.line.to)};
    if (!grid_.clip_line(line, clip_margin_)) return;
    const GridPoint from = SvgGrid::round_point(line.from);
    const GridPoint to = SvgGrid::round_point(line.to);
    if (from != to) paths.add_line(from, to);
  }

  Bounds bounds_;
  SvgGrid grid_;
  double clip_margin_;
  CollinearMerger<true> boundary_merger_;
  SvgPathWriter boundary_paths_;
};

}  // namespace

void write_svg_lines(DeviceContext& device, const PrimitiveStream& primitives,
                     const RenderParameters& parameters, const SvgGrid& grid, double clip_margin,
                     const ByteSink& sink) {
  SvgLineWriter writer(parameters, grid, clip_margin);
  HostPipeline<SvgLineBlock> pipeline{
      {StageOrder::parallel, [&](SvgLineBlock& block) { writer.format_block(block); }},
      {StageOrder::sequential, [&](SvgLineBlock& block) { writer.write_block(block, sink); }}};
  stream_primitives(device, primitives, segments_per_block, pipeline);
}

}  // namespace frond

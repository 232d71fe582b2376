#include "library/export/exporters.hpp"

#include <fmt/format.h>

#include "language/source/number_format.hpp"
#include "library/export/companion_files.hpp"
#include "library/export/segment_limit.hpp"
#include "library/model/svg_metadata.hpp"
#include "render/export/file_marker.hpp"
#include "render/export/obj/obj.hpp"
#include "render/export/png/png.hpp"
#include "render/export/svg/svg.hpp"
#include "render/lod/render_input.hpp"
#include "render/raster/raster.hpp"

#include <array>

namespace frond {
namespace {

constexpr const char* degraded_note =
    "the drawing overlaps itself so much that the image has less detail than requested";

void require_within_segment_limit(const ExportRequest& request, const PrimitiveStream& primitives,
                                  ExportFormat format) {
  if (primitives.primitive_count > request.options.max_segments)
    throw_segment_limit_error(request.model, request.options, format,
                              format_count(primitives.primitive_count));
}

void export_svg(const ExportRequest& request) {
  const SceneGeometry& geometry = *request.scene.geometry;
  const ExportOptions& options = request.options;
  SvgOptions svg_options{.page = request.layout.page_layout};
  if (svg_options.page) svg_options.omitted_background = request.model.render_settings.background;
  if (options.embed) svg_options.metadata = format_metadata_element(request.metadata);
  if (options.plotter) svg_options.plotter = {options.pens, request.layout.pen_width};

  if (geometry.lod_obstacle && options.detail > 0)
    request.add_note("--detail cannot simplify this drawing, since " + *geometry.lod_obstacle +
                     "; every segment is kept");
  if (svg_options.omitted_background)
    request.add_note(
        "a page has no background, so the grammar's is left out, and colours too pale for paper are "
        "darkened");
  if (options.plotter && request.scene.is_3d)
    request.add_note("a plotter draws every line, also those that nearer ones would hide");

  const RenderInput input = prepare_vector_input(request.scene, request.layout.render_parameters,
                                                 options.detail, options.max_segments);
  if (input.is_degraded) request.add_note(degraded_note);
  require_within_segment_limit(request, input.primitives, ExportFormat::svg);
  const std::uint64_t path_count =
      write_svg(*geometry.device, input.primitives, input.parameters, svg_options, request.sink);
  if (path_count >= max_loadable_paths) {
    request.add_note(fmt::format("this SVG has {} paths, more than librsvg opens; use a lower -n or a PNG",
                                 format_count(path_count)));
  }
}

void export_png(const ExportRequest& request) {
  const RenderInput input = prepare_raster_input(request.scene, request.layout.render_parameters);
  if (input.is_degraded) request.add_note(degraded_note);
  write_png(input.parameters, {request.layout.page_layout, request.metadata}, request.sink,
            [&](const PngRowSink& on_rows) {
              rasterise_in_bands(*request.scene.geometry->device, input.primitives, input.parameters,
                                 on_rows);
            });
}

void export_obj(const ExportRequest& request) {
  const SceneGeometry& geometry = *request.scene.geometry;
  const RenderSettings& settings = request.model.render_settings;
  if (request.options.size || request.options.view)
    request.add_note("an OBJ holds the whole drawing, whatever the size and the view");
  require_within_segment_limit(request, geometry.primitives, ExportFormat::obj);
  // Widths and tessellation follow the default image.
  const RenderParameters parameters = make_default_render_parameters(
      request.scene, settings, compute_view_bounds(request.scene, {{}, {}, settings.orbit}));
  const std::filesystem::path material_path = get_material_path(request.path);
  ChecksumSink material_sink(ChecksumFormat::mtl, request.files.open(material_path));
  material_sink.write_bytes(write_obj(*geometry.device, geometry.primitives,
                                      shift_origin(parameters, geometry.origin),
                                      material_path.filename().string(), request.sink));
  material_sink.finish();
}

}  // namespace

Exporter get_exporter(ExportFormat format) {
  constexpr std::array<Exporter, export_extensions.size()> exporters{export_svg, export_png, export_obj};
  return exporters.at(static_cast<std::size_t>(format));
}

}  // namespace frond

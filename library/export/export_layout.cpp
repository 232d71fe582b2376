#include "library/export/export_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "library/export/page.hpp"

namespace frond {
namespace {

// The width of a typical fineliner.
constexpr double default_pen_width_mm = 0.35;

PageLayout make_page_layout(const Page& page, std::uint32_t dpi, ExportFormat format) {
  const double min_pixel_mm = std::max(page.width, page.height) / max_image_side;
  const double pixel_mm = millimetres_per_inch / dpi;
  if (format == ExportFormat::png && pixel_mm < min_pixel_mm) {
    throw ArgumentError(
        fmt::format("at {} dpi this page is over {} pixels long\nnote: --dpi {} is the most that fits", dpi,
                    max_image_side, std::floor(millimetres_per_inch / min_pixel_mm)));
  }
  return {page.width, page.height, std::max(pixel_mm, min_pixel_mm)};
}

// Fits `bounds` to `size` with no border, allowing for lines that are `line_width` turtle units wide.
Camera fit_camera_to_margins(const Bounds& bounds, double line_width, ImageSize size) {
  Camera camera = fit_camera(bounds, size);
  const double width = std::max(bounds.max.x - bounds.min.x + line_width,
                                (bounds.max.y - bounds.min.y + line_width) * size.width / size.height);
  if (width > 0) camera.view.width = width;
  return camera;
}

ExportLayout compute_layout_on_page(const Scene& scene, const Bounds& view_bounds,
                                    RenderSettings render_settings, const ExportOptions& options,
                                    ExportFormat format) {
  const Page& page = *options.page;
  const PageLayout page_layout = make_page_layout(page, options.dpi, format);
  // An SVG page has no background, so its colours must contrast with white.
  if (format == ExportFormat::svg) render_settings.background.reset();
  const GeometryStats& stats = scene.measures;
  const auto make_layout = [&](const Camera& camera) {
    RenderParameters render_parameters =
        make_render_parameters(scene, render_settings, {camera.size, camera.view, render_settings.orbit});
    if (page.stroke_width) render_parameters.line_width = *page.stroke_width / page_layout.pixel_size;
    const bool has_uniform_width =
        stats.max_width > 0 && stats.min_width == stats.max_width && !page.stroke_width;
    const double pen_width = has_uniform_width
                                 ? render_parameters.line_width * stats.max_width
                                 : page.stroke_width.value_or(default_pen_width_mm) / page_layout.pixel_size;
    return ExportLayout{render_parameters, page_layout, std::max(pen_width, min_line_width_pixels)};
  };

  const auto count_inner_pixels = [&](double side_mm) {
    return std::max(static_cast<std::uint32_t>((side_mm - 2 * page.margin) / page_layout.pixel_size + 1e-6),
                    1U);
  };
  const ImageSize size{count_inner_pixels(page.width), count_inner_pixels(page.height)};
  if (options.view) return make_layout({size, *options.view});
  const ExportLayout initial_layout = make_layout(fit_camera(view_bounds, size));
  const double line_width = options.plotter ? initial_layout.pen_width
                                            : initial_layout.render_parameters.line_width * stats.max_width;
  return make_layout(fit_camera_to_margins(
      view_bounds, line_width / initial_layout.render_parameters.camera.get_pixels_per_unit(), size));
}

}  // namespace

ExportLayout compute_export_layout(const Scene& scene, const Bounds& view_bounds,
                                   const RenderSettings& render_settings, const ExportOptions& options,
                                   ExportFormat format) {
  if (options.view && options.view->width < compute_min_view_width(scene, view_bounds)) {
    constexpr double rounding_margin = 1.01;
    throw ArgumentError(fmt::format(
        "a view {:g} wide exceeds the precision of this drawing\nnote: the narrowest is about {:.3g}",
        options.view->width, rounding_margin * compute_min_view_width(scene, view_bounds)));
  }
  if (options.page) return compute_layout_on_page(scene, view_bounds, render_settings, options, format);
  const Bounds bounds = compute_stroke_bounds(scene, render_settings, view_bounds);
  // A view has no aspect ratio, so its default image is square.
  const ImageSize size = options.size.value_or(compute_default_image_size(options.view ? Bounds{} : bounds));
  const View view = options.view ? *options.view : fit_camera(bounds, size).view;
  return {make_render_parameters(scene, render_settings, {size, view, render_settings.orbit})};
}

}  // namespace frond

#include "render/export/svg/svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "render/export/plotter/plotter.hpp"
#include "render/export/svg/lines.hpp"
#include "render/export/svg/path_writer.hpp"
#include "render/export/svg/primitives.hpp"
#include "render/export/svg_grid.hpp"
#include "render/mesh/collinear_merger.hpp"
#include "render/view/colour_conversion.hpp"
#include "render/view/print_colour_map.hpp"

namespace frond {
namespace {

// libxml2, and so librsvg, rejects a large file unless periodic long runs of spaces let it discard its input
// buffer. The returned sink inserts those, and must be given whole lines.
ByteSink make_padding_sink(const ByteSink& sink) {
  constexpr std::size_t padding_interval = 1'000'000;
  constexpr std::size_t padding_size = 5000;
  return [&sink, bytes_until_padding = padding_interval](std::string_view lines) mutable {
    for (; lines.size() > bytes_until_padding; bytes_until_padding = padding_interval) {
      const std::string_view part = lines.substr(0, lines.find('\n', bytes_until_padding) + 1);
      sink(part);
      sink(std::string(padding_size, ' ') + '\n');
      lines.remove_prefix(part.size());
    }
    bytes_until_padding -= lines.size();
    sink(lines);
  };
}

bool has_single_stroke_style(const PrimitiveStream& primitives, const RenderParameters& parameters) {
  // Widths in turtle units can be too thin to see or too wide to clip. Only write_svg_primitives() handles
  // those cases.
  const double image_side = std::max(parameters.camera.size.width, parameters.camera.size.height);
  const bool is_width_in_range =
      parameters.line_width >= min_line_width_pixels && parameters.line_width <= image_side;
  return has_uniform_style(primitives, parameters) && is_width_in_range;
}

std::string format_svg_header(const RenderParameters& parameters, const SvgGrid& grid,
                              const SvgOptions& options) {
  const ImageSize image_size = parameters.camera.size;
  const std::string size =
      options.page
          ? fmt::format(R"(width="{:.9g}mm" height="{:.9g}mm")", options.page->width, options.page->height)
          : fmt::format(R"(width="{}" height="{}")", image_size.width, image_size.height);
  std::string text =
      fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" {}{} viewBox="0 0 {:.9g} {:.9g}">
)",
                  options.plotter ? R"(xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" )" : "",
                  size, grid.get_page_size().x, grid.get_page_size().y);
  if (!options.metadata.empty()) text += fmt::format("<metadata>{}</metadata>\n", options.metadata);
  if (!options.page) {
    text += fmt::format("<rect width=\"{:.9g}\" height=\"{:.9g}\" fill=\"{}\"/>\n", grid.get_size().x,
                        grid.get_size().y, format_hex_colour(parameters.background_colour));
  }
  return text;
}

// Returns the distinct colours of `primitives`.
std::vector<Colour> collect_colours(DeviceContext& device, const PrimitiveStream& primitives,
                                    const RenderParameters& parameters) {
  // Without styles, all primitives use palette colours.
  if (!primitives.has_styles && parameters.palette.size() == 1) return parameters.palette;
  std::set<std::uint32_t> packed_colours;
  std::optional<Colour> previous_colour;
  read_merged_primitives(device, primitives, parameters, [&](const StyledPrimitive& styled) {
    if (styled.colour != previous_colour)
      packed_colours.insert(pack_colour(previous_colour.emplace(styled.colour)));
  });
  std::vector<Colour> colours(packed_colours.size());
  std::ranges::transform(packed_colours, colours.begin(),
                         [](std::uint32_t bits) { return std::bit_cast<Colour>(bits); });
  return colours;
}

// Writes an Inkscape layer for each pen. Plotter software selects a layer by the number that starts its
// label.
void write_plotter_layers(DeviceContext& device, const PrimitiveStream& primitives,
                          const RenderParameters& parameters, const SvgGrid& grid,
                          const PlotterOptions& plotter, const ByteSink& sink) {
  SvgPathWriter paths;
  std::size_t layer_number = 0;
  const auto write_layer = [&](Colour pen, std::span<const Polyline> strokes) {
    paths.reset(grid);
    for (const Polyline& stroke : strokes) paths.add_polyline(stroke);
    sink(fmt::format(
        R"(<g id="layer{0}" inkscape:groupmode="layer" inkscape:label="{0} {1}" fill="none" stroke="{1}" )"
        "stroke-width=\"{2:.6g}\" {3}>\n",
        ++layer_number, format_hex_colour(pen), plotter.pen_width * grid.get_units_per_pixel(),
        round_stroke_attributes));
    sink(paths.finish_path());
    sink("</g>\n");
  };
  generate_plotter_layers(device, primitives, parameters, grid, plotter.pen_count, write_layer);
}

}  // namespace

std::uint64_t write_svg(DeviceContext& device, const PrimitiveStream& primitives, RenderParameters parameters,
                        const SvgOptions& options, const ByteSink& sink) {
  // Plotter output adjusts the pen colours instead, after quantising them.
  if (options.omitted_background && !options.plotter) {
    parameters.print_colours = std::make_shared<PrintColourMap>(
        collect_colours(device, primitives, parameters), *options.omitted_background);
  }
  const SvgGrid grid(parameters, options.page);
  const ByteSink padded_sink = make_padding_sink(sink);
  padded_sink(format_svg_header(parameters, grid, options));
  std::uint64_t styled_path_count = 0;
  if (options.plotter) {
    write_plotter_layers(device, primitives, parameters, grid, *options.plotter, padded_sink);
  } else if (has_single_stroke_style(primitives, parameters)) {
    const double width = parameters.line_width * grid.get_units_per_pixel();
    padded_sink(fmt::format("<g fill=\"none\" stroke=\"{}\" stroke-width=\"{:.6g}\" {}>\n",
                            format_hex_colour(parameters.get_colour({})), width, round_stroke_attributes));
    write_svg_lines(device, primitives, parameters, grid, options.page ? 0 : width, padded_sink);
    padded_sink("</g>\n");
  } else {
    // Centre lines are clipped to the image, but a wide stroke would still extend into the margin.
    if (options.page) {
      padded_sink(fmt::format(
          "<clipPath id=\"margins\"><polygon points=\"{0},{1} {2},{1} {2},{3} {0},{3}\"/></clipPath>\n",
          grid.get_inset().x, grid.get_inset().y, grid.get_inset().x + grid.get_size().x,
          grid.get_inset().y + grid.get_size().y));
    }
    padded_sink(fmt::format("<g fill=\"none\" {}{}>\n", round_stroke_attributes,
                            options.page ? " clip-path=\"url(#margins)\"" : ""));
    write_svg_primitives(device, primitives, parameters, grid, [&](std::string_view paths) {
      for (std::size_t offset = 0; (offset = paths.find('\n', offset) + 1) != 0;) ++styled_path_count;
      padded_sink(paths);
    });
    padded_sink("</g>\n");
  }
  padded_sink("</svg>\n");
  return styled_path_count;
}

}  // namespace frond

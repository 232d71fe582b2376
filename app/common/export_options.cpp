#include "app/common/export_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/common/options.hpp"

namespace frond {
namespace {

constexpr auto export_option_specs = std::to_array<ExportOptionSpec>(
    {{"size", "WxH", "In pixels; by default with the drawing's aspect ratio"},
     {"view", "X,Y,WIDTH|fit",
      "Centre and width in turtle units, or the whole drawing; by default the grammar's view"},
     {"detail", "PIXELS", "Omit features smaller than this from an SVG"},
     {"max-segments", "N", "Segment limit for an SVG or OBJ; by default 50000000"},
     {"page", "PAGE", "True dimensions: A4, A3-landscape, letter, 210x297mm, 8.5x11in and the like"},
     {"margin", "LENGTH", "Page margin; by default 10mm"},
     {"stroke-width", "LENGTH", "Line width on a page, such as 0.3mm"},
     {"dpi", "N", "Page resolution, in pixels per inch; by default 300"},
     {"plotter", "", "An SVG for a pen: outlines, no stroke twice, and little travel"},
     {"pens", "N", "Maximum plotter colours, each in its own layer; by default 1"},
     {"frames", "", "A numbered PNG for each generation, under one camera"},
     {"embed", "", "Embed the grammar and these options in the image, so that frond can open it"},
     {"force", "", "Replace an .mtl file or frames that frond did not write, or that were edited"}});

// Why the option `name` conflicts with `option_map` or `format`; empty if it does not.
std::string_view find_option_conflict(std::string_view name, const OptionMap& option_map,
                                      ExportFormat format) {
  const bool has_page = option_map.contains("page") || option_map.contains("plotter");
  if (format != ExportFormat::svg && (name == "plotter" || name == "detail")) return "is for an SVG";
  if (format != ExportFormat::png && name == "frames") return "is for PNGs, as in -o growth.png";
  if (format == ExportFormat::obj && (name == "page" || name == "embed")) return "is for an SVG or a PNG";
  if (has_page && name == "size") return "conflicts with --page and --plotter, which set the size";
  if (!has_page && (name == "margin" || name == "stroke-width" || name == "dpi")) return "needs --page";
  if (!option_map.contains("plotter") && name == "pens") return "needs --plotter";
  return {};
}

ImageSize parse_image_size(std::string_view text) {
  const std::size_t separator_index = text.find_first_of("xX");
  if (separator_index == std::string_view::npos || separator_index != text.find_last_of("xX"))
    throw UsageError(fmt::format("--size takes WxH, such as 1920x1080, not '{}'", text));
  return {parse_integer_option(text.substr(0, separator_index), "the width in --size", 1, max_image_side),
          parse_integer_option(text.substr(separator_index + 1), "the height in --size", 1, max_image_side)};
}

double require_positive(double number, std::string_view text) {
  if (number > 0) return number;
  throw ArgumentError(fmt::format("it must be above 0, and '{}' is not", text));
}

// "page" must be applied before "margin" and "stroke-width", which modify it.
void apply_export_option(std::string_view name, const std::string& text, ExportOptions& options) try {
  if (name == "size") options.size = parse_image_size(text);
  if (name == "view") {
    options.view = parse_view_option(text);
    options.fit_view = !options.view;
  }
  if (name == "detail") options.detail = require_positive(parse_real_option(text, "--detail"), text);
  if (name == "max-segments") options.max_segments = parse_count_option(text, "--max-segments");
  if (name == "page") options.page = parse_page(text);
  if (name == "margin") options.page->margin = parse_length(text);
  if (name == "stroke-width") options.page->stroke_width = require_positive(parse_length(text), text);
  if (name == "dpi") options.dpi = parse_integer_option(text, "--dpi", min_dpi, max_dpi);
  if (name == "pens") options.pens = parse_integer_option(text, "--pens", 1, max_pens);
} catch (const ArgumentError& error) {
  throw UsageError(fmt::format("--{}: {}", name, error.what()));
}

}  // namespace

std::span<const ExportOptionSpec> get_export_option_specs() { return export_option_specs; }

std::optional<View> parse_view_option(std::string_view text) try {
  return text == "fit" ? std::nullopt : std::optional(parse_view(text));
} catch (const ArgumentError& error) {
  throw UsageError(fmt::format("--view: {}\nnote: --view fit shows the whole drawing", error.what()));
}

ExportOptions parse_export_options(const OptionMap& option_map, ExportFormat format) {
  ExportOptions options{.plotter = option_map.contains("plotter"),
                        .embed = option_map.contains("embed"),
                        .frames = option_map.contains("frames"),
                        .force = option_map.contains("force")};
  if (options.plotter) options.page = default_plotter_page;
  for (const ExportOptionSpec& option : export_option_specs) {
    const auto entry = option_map.find(option.name);
    if (entry == option_map.end()) continue;
    if (const std::string_view conflict = find_option_conflict(option.name, option_map, format);
        !conflict.empty())
      throw UsageError(fmt::format("--{} {}", option.name, conflict));
    apply_export_option(option.name, entry->second, options);
  }
  try {
    require_valid_options(options);
  } catch (const ArgumentError& error) {
    throw UsageError(error.what());
  }
  return options;
}

OptionMap merge_embedded_options(OptionMap explicit_options, const OptionMap& embedded_options,
                                 ExportFormat format) {
  if (format == ExportFormat::obj) return explicit_options;
  // The file is untrusted, so options that raise a limit or create more files are ignored. Each name follows
  // the options that it depends on.
  for (const std::string_view name :
       {"page", "plotter", "pens", "margin", "stroke-width", "dpi", "size", "detail"}) {
    const auto entry = embedded_options.find(name);
    const bool is_overridden = explicit_options.contains("size") && (name == "page" || name == "plotter");
    if (entry != embedded_options.end() && !is_overridden &&
        find_option_conflict(name, explicit_options, format).empty())
      explicit_options.insert(*entry);
  }
  return explicit_options;
}

}  // namespace frond

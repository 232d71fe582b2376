#include "library/export/embedding.hpp"

#include <fmt/format.h>

#include "language/lsys/source_editor.hpp"
#include "language/source/text_decoding.hpp"
#include "library/model/metadata.hpp"
#include "library/model/model.hpp"

namespace frond {
namespace {

// The settings in which `model` differs from its source text. They may have changed since read_model.
Overrides compute_effective_overrides(const Model& model) {
  Overrides overrides;
  overrides.constants = model.overrides.constants;
  overrides.entry = model.overrides.entry;
  const Model original = read_model(model.source, overrides);
  if (original.grammar->generations != model.generations) overrides.generations = model.generations;
  if (original.angle_degrees != model.angle_degrees) overrides.angle_degrees = model.angle_degrees;
  if (original.grammar->seed != model.grammar->seed) overrides.seed = model.grammar->seed;
  const RenderSettings& settings = model.render_settings;
  if (original.render_settings.colouring != settings.colouring) overrides.colouring = settings.colouring;
  if (original.render_settings.view != settings.view) overrides.view.emplace(settings.view);
  if (original.render_settings.orbit != settings.orbit) overrides.orbit = settings.orbit;
  return overrides;
}

std::string make_standalone_text(const Model& model, const std::optional<View>& view) {
  const std::string& bytes = model.source.bytes;
  // Checks the size early, because each override parses the text again.
  if (bytes.size() > max_metadata_bytes && is_lsys(bytes)) require_embeddable_size(decode_text(bytes).size());
  std::u32string text = apply_overrides_to_text(model.source, compute_effective_overrides(model));
  if (view != model.render_settings.view)
    text = lsys::update_setting(std::move(text), lsys::Key::view, view ? format_view(*view) : "");
  // Unchanged text keeps its encoding and line endings.
  return text == decode_text(bytes) ? bytes : to_utf8(text);
}

// The options that affect the image, except the view, which is stored in the grammar.
OptionMap format_image_options(const ExportOptions& options, ExportFormat format) {
  OptionMap option_map;
  if (const auto& page = options.page) {
    option_map["page"] = fmt::format("{}x{}mm", page->width, page->height);
    option_map["margin"] = fmt::format("{}mm", page->margin);
    option_map["dpi"] = std::to_string(options.dpi);
    if (page->stroke_width) option_map["stroke-width"] = fmt::format("{}mm", *page->stroke_width);
  } else if (options.size) {
    option_map["size"] = fmt::format("{}x{}", options.size->width, options.size->height);
  }
  if (format != ExportFormat::svg) return option_map;
  if (options.detail > 0) option_map["detail"] = fmt::format("{}", options.detail);
  if (options.plotter) option_map.insert({{"plotter", ""}, {"pens", std::to_string(options.pens)}});
  return option_map;
}

}  // namespace

std::string build_metadata(const Model& model, const ExportOptions& options, ExportFormat format) {
  return encode_metadata({make_standalone_text(model, options.view), format_image_options(options, format)});
}

}  // namespace frond

#include "app/gui/workspace/export_form.hpp"

#include <array>
#include <stdexcept>
#include <utility>

#include "app/common/export_options.hpp"

namespace frond::gui {
namespace {

constexpr auto export_text_fields = std::to_array<std::pair<const char*, std::string ExportForm::*>>(
    {{"detail", &ExportForm::detail},
     {"page", &ExportForm::page},
     {"margin", &ExportForm::margin},
     {"stroke-width", &ExportForm::stroke_width},
     {"dpi", &ExportForm::dpi},
     {"pens", &ExportForm::pens}});

}  // namespace

void ExportForm::set_size(ImageSize size) {
  width = std::to_string(size.width);
  height = std::to_string(size.height);
}

void ExportForm::set_format(ExportFormat format) {
  if (get_format()) name.erase(name.rfind('.'));
  name += export_extensions.at(static_cast<std::size_t>(format));
}

std::optional<ExportFormat> ExportForm::get_format() const try {
  return name == "-" ? std::nullopt : std::optional(get_export_format(name));
} catch (const ArgumentError&) {
  return std::nullopt;
}

void ExportForm::apply_embedded_options(const OptionMap& embedded_options) {
  for (const auto& [option, field] : export_text_fields) {
    if (const auto found = embedded_options.find(option); found != embedded_options.end())
      this->*field = found->second;
  }
  plotter |= embedded_options.contains("plotter");
}

ExportOptions ExportForm::make_options(const View& current_view) const {
  if (!get_format()) throw ArgumentError("the name must end in .svg, .png or .obj");
  OptionMap option_texts;
  for (const auto& [option, field] : export_text_fields) {
    if (!(this->*field).empty()) option_texts[option] = this->*field;
  }
  if (plotter) option_texts["plotter"];
  option_texts["size"] = width + 'x' + height;
  ExportOptions options =
      parse_export_options(merge_embedded_options({}, option_texts, *get_format()), *get_format());
  options.embed = embed && get_format() != ExportFormat::obj;
  if (!is_whole_drawing && get_format() != ExportFormat::obj) options.view = current_view;
  options.fit_view = is_whole_drawing;
  return options;
}

}  // namespace frond::gui

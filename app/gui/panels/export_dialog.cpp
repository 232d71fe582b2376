#include "app/gui/panels/export_dialog.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "app/gui/document/export_command.hpp"
#include "app/gui/widgets/dialogs.hpp"

namespace frond::gui {
namespace {

// Continues a row of controls with `label` and a text input. `width` is unscaled.
void show_inline_input(UiContext& ui, const char* label, const std::string& name, std::string& text,
                       float width, const char* hint = "") {
  ImGui::SameLine();
  ui.show_text(label, colours::secondary_text);
  ImGui::SameLine();
  ui.show_text_input(name, text, ui.to_pixels(width), hint);
}

void show_size_fields(UiContext& ui, ExportForm& form, ImageSize canvas_size) {
  ui.show_label("Pixels");
  ui.show_text_input("Width", form.width, ui.to_pixels(70));
  show_inline_input(ui, "×", "Height", form.height, 70);
  ImGui::SameLine();
  const double longer_side = std::max(canvas_size.width, canvas_size.height);
  const std::array preset_sizes{longer_side, 2 * longer_side, 3840.0, 12000.0};
  if (const auto selected =
          ui.show_segmented_control(std::array{"Window", "Double", "4K", "Poster"}, std::nullopt)) {
    const auto scale_length = [&](std::uint32_t length) {
      return static_cast<std::uint32_t>(
          std::max(std::lround(length * preset_sizes.at(*selected) / longer_side), 1L));
    };
    form.set_size({scale_length(canvas_size.width), scale_length(canvas_size.height)});
  }
}

void show_page_fields(UiContext& ui, ExportForm& form) {
  ui.show_label("Page");
  ui.show_text_input("Page", form.page, ui.to_pixels(150), "or 200x150mm");
  ImGui::SameLine();
  constexpr std::array labels{"None", "A4", "A3", "Letter"};
  constexpr std::array<std::string_view, 4> pages{"", "A4", "A3", "letter"};
  if (const auto selected = ui.show_segmented_control(
          labels, static_cast<std::size_t>(std::ranges::find(pages, form.page) - pages.begin())))
    form.page = pages.at(*selected);
  ui.show_tooltip(
      "A0 to A6, letter, legal or tabloid, with -landscape to turn it; or a size in mm, cm or in.");
  if (form.page.empty()) return;
  ui.show_label("Margin");
  ui.show_text_input("Margin", form.margin, ui.to_pixels(70), "10mm");
  show_inline_input(ui, "  Stroke width", "Stroke width", form.stroke_width, 90, "automatic");
  show_inline_input(ui, "  DPI", "DPI", form.dpi, 60, "300");
}

void show_svg_fields(UiContext& ui, ExportForm& form) {
  ui.show_label("Detail");
  ui.show_text_input("Detail", form.detail, ui.to_pixels(70), "all");
  ImGui::SameLine();
  ui.show_text("pixels; what is finer is left out", colours::secondary_text);

  ui.show_label("Plotter");
  if (ui.show_checkbox("Order the strokes for a pen##Plotter", form.plotter) && form.plotter &&
      form.page.empty())
    form.page = "A4";
  ui.show_tooltip("Draws nothing twice, turns fills into outlines, and gives each pen a layer.");
  if (!form.plotter) return;
  show_inline_input(ui, "  Pens", "Pens", form.pens, 50, "1");
}

}  // namespace

void ExportDialog::open(Workspace& workspace) {
  const std::string stem = suggest_file_stem(workspace.get_document().get_origin(),
                                             workspace.get_model() ? workspace.get_model()->entry : "");
  if (std::exchange(suggested_stem_, stem) != stem) {
    const ExportFormat format = form_.get_format().value_or(ExportFormat::svg);
    form_.name = stem;
    form_.set_format(format);
    form_.apply_embedded_options(workspace.get_document().get_origin().export_options);
    directory_ = workspace.document_controller.get_default_directory();
  }
  form_.set_size(workspace.viewport.get_camera().size);
  is_open_ = true;
}

bool ExportDialog::show_file_fields(UiContext& ui, Workspace& workspace) {
  constexpr std::array formats{"SVG", "PNG", "OBJ"};  // in the order of ExportFormat
  ui.show_label("Format");
  const auto format = form_.get_format();
  if (const auto selected =
          ui.show_segmented_control(formats, format ? static_cast<std::size_t>(*format) : formats.size()))
    form_.set_format(static_cast<ExportFormat>(*selected));

  ui.show_label("File");
  if (std::exchange(needs_focus_, false)) ImGui::SetKeyboardFocusHere();
  const float width = ImGui::GetContentRegionAvail().x - UiContext::get_button_width("Browse…") -
                      ImGui::GetStyle().ItemSpacing.x;
  const bool is_enter_pressed = ui.show_text_input("Name", form_.name, width);
  ImGui::SameLine();
  if (ui.show_button("Browse…")) {
    workspace.dialog_queue.request_file(
        {true, directory_, form_.name, [this](const std::filesystem::path& path) {
           directory_ = path.parent_path();
           form_.name = path.filename();
         }});
  }
  ImGui::Indent(ui.to_pixels(112));
  ui.show_wrapped_text("in " + abbreviate_home_path(resolve_path(directory_, form_.name).parent_path()),
                       colours::secondary_text, FontRole::small);
  ImGui::Unindent(ui.to_pixels(112));
  return is_enter_pressed;
}

void ExportDialog::show(UiContext& ui, Workspace& workspace, bool is_first_frame) {
  ui.show_text("Export", colours::text, FontRole::title);
  const bool is_enter_pressed = show_file_fields(ui, workspace);
  needs_focus_ = is_first_frame;
  const Camera& camera = workspace.viewport.get_camera();
  if (form_.get_format() == ExportFormat::obj) {
    ui.show_wrapped_text("An OBJ holds the whole drawing, and has its colours in an .mtl file beside it.",
                         colours::secondary_text);
  } else {
    ui.show_label("Area");
    if (const auto area = ui.show_segmented_control(std::array{"Current view", "Whole drawing"},
                                                    form_.is_whole_drawing ? 1 : 0))
      form_.is_whole_drawing = *area == 1;
    const bool is_svg = form_.get_format() == ExportFormat::svg;
    ImGui::BeginDisabled(!form_.page.empty() || (is_svg && form_.plotter));
    show_size_fields(ui, form_, camera.size);
    ImGui::EndDisabled();
    show_page_fields(ui, form_);
    if (is_svg) show_svg_fields(ui, form_);
    ui.show_label("Metadata");
    ui.show_checkbox("Embed the grammar, so that frond can open the file##Embed", form_.embed);
  }

  std::optional<ExportOptions> options;
  try {
    options = form_.make_options(camera.view);
  } catch (const std::exception& error) {
    ui.show_wrapped_text(capitalise_first_letter(error.what()), colours::warning);
  }
  const auto button_index = show_dialog_buttons(ui, {"Export", "Cancel"}, true);
  if (button_index == 1) is_open_ = false;
  if (!options || (button_index != 0 && !is_enter_pressed)) return;
  is_open_ = false;
  workspace.export_file(resolve_path(directory_, form_.name), *options, [this] { is_open_ = true; });
}

}  // namespace frond::gui

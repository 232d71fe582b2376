#include "app/gui/panels/controls_panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "app/gui/workspace/palettes.hpp"
#include "frond/analysis.hpp"
#include "language/lsys/source_editor.hpp"

namespace frond::gui {
namespace {

using lsys::Key;

// An unchanged value is not written, so that holding a slider does not reformat the number in the text.
void set_numeric_setting(Workspace& workspace, Key key, const SliderChange& change, double previous_value) {
  if (change.value == previous_value) {
    workspace.get_document().get_buffer().end_undo_step();
  } else {
    workspace.set_value(key, fmt::format("{}", change.value), change.merge_mode);
  }
}

void show_seed(UiContext& ui, Workspace& workspace, std::uint64_t seed) {
  const float field_width = ui.to_pixels(76);
  const SliderRange range{0, 99, 1};
  const float spacing = ImGui::GetStyle().ItemSpacing.x;
  ui.show_label("Seed");
  const float width =
      ImGui::GetContentRegionAvail().x - field_width - UiContext::get_button_width("Next") - 2 * spacing;
  const auto value = static_cast<double>(seed);
  if (const auto dragged = ui.show_slider_track("Seed slider", value, range, width))
    set_numeric_setting(workspace, Key::seed, *dragged, value);
  ImGui::SameLine();
  if (ui.show_button("Next")) workspace.set_value(Key::seed, std::to_string(seed + 1));
  ImGui::SameLine();
  // Edited as a string, since a double cannot represent every 64-bit seed.
  const auto typed = ui.show_deferred_input("Seed", std::to_string(seed), field_width);
  if (typed && !typed->empty() &&
      std::ranges::all_of(*typed, [](char digit) { return digit >= '0' && digit <= '9'; }))
    workspace.set_value(Key::seed, *typed);
}

void show_swatches(const UiContext& ui, std::span<const Colour> colours, const ScreenRect& rect) {
  const float width = std::floor(rect.get_width() / static_cast<float>(colours.size()));
  float left = rect.left;
  for (const Colour colour : colours) {
    ImGui::GetWindowDrawList()->AddRectFilled({left, rect.top + ui.to_pixels(2)},
                                              {left + width, rect.bottom - ui.to_pixels(2)},
                                              to_imgui_colour(colour));
    left += width;
  }
}

void show_palette_list(UiContext& ui, Workspace& workspace, const RenderSettings& render_settings) {
  const auto& palettes = get_bundled_palettes();
  const auto current = std::ranges::find_if(palettes, [&](const NamedPalette& palette) {
    return workspace.fit_palette_size(palette.colours) == render_settings.palette;
  });
  const char* fallback_name = render_settings.palette.empty() ? "Default" : "Custom";
  ui.show_label("Palette");
  if (!ui.begin_combo("Palette", current == palettes.end() ? fallback_name : current->name.c_str(),
                      ImGui::GetContentRegionAvail().x, ImGuiComboFlags_HeightLargest))
    return;
  if (ImGui::Selectable("Default", render_settings.palette.empty())) workspace.set_value(Key::palette, "");
  for (const NamedPalette& palette : palettes) {
    if (ImGui::Selectable(palette.name.c_str(), &palette == std::to_address(current)))
      workspace.set_palette(workspace.fit_palette_size(palette.colours));
    ui.record_item_rect(palette.name);
    ScreenRect rect = get_last_item_rect();
    rect.cut_left(ui.to_pixels(100));
    rect.cut_right(ui.to_pixels(6));
    show_swatches(ui, palette.colours, rect);
  }
  ImGui::EndCombo();
}

}  // namespace

// A range does not change during a drag, or while it contains the value.
void ControlsPanel::update_ranges(Workspace& workspace) {
  const std::shared_ptr<const Model>& model = workspace.get_model();
  const bool is_different_model =
      std::exchange(document_id_, workspace.document_controller.get_document_id()) !=
          workspace.document_controller.get_document_id() ||
      !ranges_model_ || ranges_model_->entry != model->entry;
  if (!is_different_model && ImGui::IsAnyMouseDown()) return;
  const Generation generations = workspace.viewport.get_last_generation();
  if (!is_different_model && ranges_model_ == model && generations < generation_range_.max_value) return;
  ranges_model_ = model;
  const ModelTraits traits = compute_model_traits(*model);
  if (is_different_model || traits.has_predictable_size || generations >= generation_range_.max_value)
    generation_range_ = get_generation_range(*model, generations);
  if (is_different_model) constant_ranges_.clear();
  for (const ModelConstant& constant : traits.constants) {
    const auto existing = constant_ranges_.find(constant.name);
    if (constant.range || existing == constant_ranges_.end() || constant.value < existing->second.min_value ||
        constant.value >= existing->second.max_value)
      constant_ranges_[constant.name] = get_constant_range(constant);
  }
}

bool ControlsPanel::show_expression(UiContext& ui, Workspace& workspace, const std::string& label,
                                    const lsys::ValueExpression& expression, const std::string& value) {
  const float button_width = ui.to_pixels(76);
  const std::string name = get_control_name(label);
  ui.show_label(label.substr(0, label.find("##")));
  const float width = ImGui::GetContentRegionAvail().x - button_width - ImGui::GetStyle().ItemSpacing.x;
  ImGui::PushStyleVar(ImGuiStyleVar_ButtonTextAlign, {0, 0.5F});
  ImGui::PushStyleColor(ImGuiCol_Text, colours::secondary_text);
  if (ui.show_button(fmt::format("{} = {}##{} expression", expression.text, value, name), ButtonStyle::flat,
                     width, fmt::format("{} = {}\nClick to edit the expression.", expression.text, value))) {
    workspace.get_document().get_buffer().set_selection(expression.range.start, expression.range.end);
    has_selected_expression_ = true;
  }
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
  ImGui::SameLine();
  return ui.show_button(
      "Unlink##unlink " + name, ButtonStyle::normal, button_width,
      "Replace the expression by its value, which has a slider. The expression stays in a comment.");
}

bool ControlsPanel::show_setting_expression(UiContext& ui, Workspace& workspace, const std::string& label,
                                            Key key, const std::string& value) {
  const auto& settings = workspace.get_expressions().settings;
  const auto found = settings.find(key);
  if (found == settings.end()) return false;
  if (show_expression(ui, workspace, label, found->second, value)) workspace.unlink_setting(key, value);
  return true;
}

void ControlsPanel::show_constant(UiContext& ui, Workspace& workspace, const ModelConstant& constant) {
  const std::string label = fmt::format("{0}##define {0}", constant.name);
  const auto& expressions = workspace.get_expressions().constants;
  if (const auto found = expressions.find(constant.name); found != expressions.end()) {
    if (show_expression(ui, workspace, label, found->second, fmt::format("{:.7g}", constant.value)))
      workspace.unlink_constant(constant);
    return;
  }
  const SliderRange range =
      constant_ranges_.try_emplace(constant.name, get_constant_range(constant)).first->second;
  const auto change = ui.show_slider(label, constant.value, range);
  if (change && change->value == constant.value) {
    workspace.get_document().get_buffer().end_undo_step();
  } else if (change) {
    workspace.set_value({constant.name, change->value, constant.range}, change->merge_mode);
  }
}

void ControlsPanel::show_shape_tab(UiContext& ui, Workspace& workspace, const Model& model) {
  const ModelTraits traits = compute_model_traits(model);
  const double generations = workspace.viewport.get_last_generation();
  if (!show_setting_expression(ui, workspace, "Generations", Key::generations,
                               std::to_string(model.generations))) {
    if (auto count = ui.show_slider("Generations", generations, generation_range_)) {
      count->value = std::clamp<double>(std::round(count->value), 0, max_generations);
      set_numeric_setting(workspace, Key::generations, *count, generations);
    }
  }
  if ((traits.depends_on_angle || traits.specifies_angle) &&
      !show_setting_expression(ui, workspace, "Angle", Key::angle, fmt::format("{}", model.angle_degrees))) {
    if (const auto angle = ui.show_slider("Angle", model.angle_degrees, {0, 180, 0.5}))
      set_numeric_setting(workspace, Key::angle, *angle, model.angle_degrees);
  }
  if (traits.depends_on_seed &&
      !show_setting_expression(ui, workspace, "Seed", Key::seed, std::to_string(traits.seed)))
    show_seed(ui, workspace, traits.seed);
  for (const ModelConstant& constant : traits.constants) show_constant(ui, workspace, constant);
  if (traits.constants.empty()) {
    ImGui::Spacing();
    ui.show_wrapped_text("A line such as \"define: size = 0.7 in 0..1\" adds a slider.",
                         colours::tertiary_text, FontRole::small);
  }
}

std::optional<UndoMergeMode> ControlsPanel::show_colour_picker(UiContext& ui, const std::string& name,
                                                               Colour& colour) {
  const ImVec4 current_colour = ImGui::ColorConvertU32ToFloat4(to_imgui_colour(colour));
  std::array channels{current_colour.x, current_colour.y, current_colour.z};
  constexpr ImGuiColorEditFlags flags =
      ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop | ImGuiColorEditFlags_NoOptions;
  if (ImGui::ColorButton(name.c_str(), current_colour, flags)) ImGui::OpenPopup(name.c_str());
  ui.record_item_rect(name);
  if (!ImGui::BeginPopup(name.c_str())) return std::nullopt;
  if (!ImGui::IsAnyMouseDown()) is_picking_ = false;
  ImGui::SetNextItemWidth(ui.to_pixels(220));
  const bool is_changed =
      ImGui::ColorPicker3("##picker", channels.data(),
                          flags | ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoSidePreview |
                              ImGuiColorEditFlags_NoSmallPreview);
  ImGui::EndPopup();
  if (!is_changed) return std::nullopt;
  const auto to_byte = [&](std::size_t channel) {
    return static_cast<std::uint8_t>(std::lround(channels.at(channel) * 255));
  };
  colour = {to_byte(0), to_byte(1), to_byte(2)};
  return std::exchange(is_picking_, true) ? UndoMergeMode::merge : UndoMergeMode::new_step;
}

void ControlsPanel::show_palette(UiContext& ui, Workspace& workspace, const RenderSettings& render_settings) {
  constexpr std::size_t max_swatch_count = 24;
  show_palette_list(ui, workspace, render_settings);
  // The default palette may be a gradient with many entries.
  const std::vector<Colour>& rendered_palette = workspace.viewport.get_frame().palette;
  std::vector<Colour> palette =
      !render_settings.palette.empty()
          ? render_settings.palette
          : resample_palette(rendered_palette,
                             rendered_palette.size() > max_swatch_count ? 6 : rendered_palette.size());
  if (palette.empty()) return;
  ui.show_label("Colours");
  const float left = ImGui::GetCursorPosX();
  const float swatch_size = ImGui::GetFrameHeight();
  const auto advance_cursor = [&] {
    ImGui::SameLine(0, ui.to_pixels(4));
    if (ImGui::GetContentRegionAvail().x >= swatch_size) return;
    ImGui::NewLine();
    ImGui::SetCursorPosX(left);
  };
  for (std::size_t index = 0; index < std::min(palette.size(), max_swatch_count); ++index, advance_cursor()) {
    if (const auto merge_mode = show_colour_picker(ui, fmt::format("colour {}", index), palette[index]))
      workspace.set_value(Key::palette, lsys::format_colours(palette), *merge_mode);
  }
  if (ui.show_button("+##add colour", ButtonStyle::flat, swatch_size, "Add a colour")) {
    palette.push_back(palette.back());
    workspace.set_palette(palette);
  }
  if (palette.size() < 2) return;
  advance_cursor();
  if (ui.show_button("−##remove colour", ButtonStyle::flat, swatch_size, "Remove the last colour"))
    workspace.set_value(Key::palette, lsys::format_colours(std::span(palette).first(palette.size() - 1)));
}

void ControlsPanel::show_look_tab(UiContext& ui, Workspace& workspace, const Model& model) {
  const RenderSettings& render_settings = model.render_settings;
  show_palette(ui, workspace, render_settings);
  if (!compute_model_traits(model).sets_colours) {
    constexpr std::array names{"Plain", "Depth", "Position"};  // in the order of Colouring
    ui.show_label("Colour by");
    if (const auto selected =
            ui.show_segmented_control(names, static_cast<std::size_t>(render_settings.colouring)))
      workspace.set_value(Key::colour_by,
                          std::string(lsys::format_colouring(static_cast<Colouring>(*selected))));
  }

  ui.show_label("Background");
  Colour background_colour = render_settings.background.value_or(FrameResult().background_colour);
  if (const auto merge_mode = show_colour_picker(ui, "background", background_colour))
    workspace.set_value(Key::background, lsys::format_colours({&background_colour, 1}), *merge_mode);
  constexpr std::array names{"White", "Paper", "Slate", "Night"};
  constexpr auto background_presets =
      std::to_array<Colour>({{255, 255, 255}, {247, 241, 227}, {38, 46, 54}, {9, 14, 20}});
  ImGui::SameLine();
  if (const auto selected = ui.show_segmented_control(
          names, static_cast<std::size_t>(std::ranges::find(background_presets, background_colour) -
                                          background_presets.begin())))
    workspace.set_value(Key::background,
                        *selected == 0 ? "" : lsys::format_colours({&background_presets.at(*selected), 1}));

  if (show_setting_expression(ui, workspace, "Line width", Key::line_width,
                              fmt::format("{}", render_settings.line_width)))
    return;
  const auto width = ui.show_slider("Line width", render_settings.line_width, {0.1, 5, 0.05});
  if (width && width->value > 0)
    set_numeric_setting(workspace, Key::line_width, *width, render_settings.line_width);
}

bool ControlsPanel::show(UiContext& ui, Workspace& workspace, ScreenRect rect) {
  {
    const ImGuiScope panel =
        ui.begin_panel("tabs", rect.cut_top(ui.to_pixels(38)), {8, 6}, ImGuiWindowFlags_NoScrollbar);
    tab_index_ = ui.show_segmented_control(std::array{"Shape", "Look"}, tab_index_).value_or(tab_index_);
  }

  const ImGuiScope panel = ui.begin_panel("controls", rect, {16, 6});
  if (const std::shared_ptr<const Model> model = workspace.get_model()) {
    update_ranges(workspace);
    // Values can be written only into text that parses, but an active slider stays enabled so that it can be
    // dragged back to a valid value.
    ImGui::BeginDisabled(!workspace.is_parsed() && !(ImGui::IsAnyItemActive() && ImGui::IsWindowFocused()));
    // An unfinished edit in a field must not be applied to the next document.
    const ImGuiScope id = push_id(static_cast<int>(workspace.document_controller.get_document_id()));
    if (tab_index_ == 0) {
      show_shape_tab(ui, workspace, *model);
    } else {
      show_look_tab(ui, workspace, *model);
    }
    ImGui::EndDisabled();
  }
  return std::exchange(has_selected_expression_, false);
}

}  // namespace frond::gui

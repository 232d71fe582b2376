#include "app/gui/panels/variations_panel.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace frond::gui {

void VariationsPanel::update_grid(Workspace& workspace) {
  const std::shared_ptr<const Model>& model = workspace.get_model();
  if (model != model_) {
    axes_ = get_variation_axes(*model, workspace.get_expressions());
    // Keep the axis range, so that the other values remain available after one is applied.
    const bool is_same_grammar =
        std::exchange(document_id_, workspace.document_controller.get_document_id()) ==
            workspace.document_controller.get_document_id() &&
        model_ && model_->entry == model->entry;
    const auto is_current = [&](const VariationAxis& axis) {
      return axis.kind == axis_.kind && axis.name == axis_.name;
    };
    if (!is_same_grammar || std::ranges::none_of(axes_, is_current)) axis_ = axes_.front();
    model_ = model;
    grid_axis_.reset();
  }
  if (grid_axis_ == axis_ && orbit_ == workspace.viewport.get_orbit()) return;
  grid_axis_ = axis_;
  orbit_ = workspace.viewport.get_orbit();
  Overrides base_overrides;
  if (!model->entry.empty()) base_overrides.entry = model->entry;
  if (orbit_ != model->render_settings.orbit) base_overrides.orbit = orbit_;
  workspace.variation_grid.set_thumbnails(model->source, make_variations(axis_, base_overrides));
}

void VariationsPanel::show_axis_controls(UiContext& ui, const ScreenRect& rect) {
  const ImGuiScope panel = ui.begin_panel("axis", rect, {18, 9}, ImGuiWindowFlags_NoScrollbar);
  ImGui::AlignTextToFramePadding();
  ui.show_text("Vary", colours::secondary_text);
  ImGui::SameLine();
  if (ui.begin_combo("Vary", axis_.name.c_str(), ui.to_pixels(150))) {
    for (const VariationAxis& axis : axes_) {
      const ImGuiScope id = push_id(&axis);
      if (ImGui::Selectable(axis.name.c_str(), axis.kind == axis_.kind && axis.name == axis_.name))
        axis_ = axis;
      ui.record_item_rect("vary " + axis.name);
    }
    ImGui::EndCombo();
  }
  ImGui::SameLine();
  if (axis_.kind == VariationAxis::Kind::seed) {
    if (ui.show_button("Twelve more")) axis_.first_seed += variation_count;
  } else {
    for (const auto& [name, bound] : {std::pair("from", &axis_.from), std::pair("to", &axis_.to)}) {
      ui.show_text(name, colours::secondary_text);
      ImGui::SameLine();
      *bound = std::clamp(ui.show_number_input(name, *bound, ui.to_pixels(76)).value_or(*bound), -1e30, 1e30);
      ImGui::SameLine();
    }
  }
  const char* hint = "A click adopts one. Undo takes it back.";
  UiContext::align_right(ImGui::CalcTextSize(hint).x);
  ui.show_text(ImGui::GetContentRegionAvail().x + 1 >= ImGui::CalcTextSize(hint).x ? hint : "",
               colours::tertiary_text);
}

bool VariationsPanel::show(UiContext& ui, Workspace& workspace, ScreenRect rect) {
  if (!workspace.get_model()) return false;
  update_grid(workspace);
  show_axis_controls(ui, rect.cut_top(ui.to_pixels(44)));

  const ImGuiScope panel = ui.begin_panel("variations", rect, {18, 6});
  // Find the largest tile size at which all variation_count tiles fit.
  const ImVec2 available_size = ImGui::GetContentRegionAvail();
  float tile_size = ui.to_pixels(48);
  for (const float column_count : {2.0F, 3.0F, 4.0F, 6.0F}) {
    const float height_limit = available_size.y * column_count / variation_count -
                               ui.to_pixels(caption_height) - ImGui::GetStyle().ItemSpacing.y - 1;
    tile_size =
        std::max(tile_size, std::floor(std::min((available_size.x + ui.to_pixels(tile_gap)) / column_count -
                                                    ui.to_pixels(tile_gap),
                                                height_limit)));
  }
  ThumbnailGrid& grid = workspace.variation_grid;
  std::optional<Overrides> selected;
  for (std::size_t index = 0; index < grid.get_thumbnails().size(); ++index) {
    if (show_tile(ui, grid, textures_, index, tile_size, false))
      selected = grid.get_thumbnails()[index].overrides;
  }
  ImGui::NewLine();
  if (selected) workspace.apply_variation(*selected);
  return selected.has_value();
}

}  // namespace frond::gui

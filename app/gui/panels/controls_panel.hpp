#pragma once

#include <map>
#include <memory>
#include <string>

#include "app/gui/widgets/ui_context.hpp"
#include "app/gui/workspace/workspace.hpp"

namespace frond::gui {

// The sliders and colour pickers. Each writes its value into the text.
class ControlsPanel {
 public:
  // Returns true if the user selected an expression in the text for editing.
  bool show(UiContext& ui, Workspace& workspace, ScreenRect rect);

 private:
  void update_ranges(Workspace& workspace);
  // Shows the row that replaces the slider of an expression. Returns true if Unlink was clicked.
  bool show_expression(UiContext& ui, Workspace& workspace, const std::string& label,
                       const lsys::ValueExpression& expression, const std::string& value);
  // Returns false, and shows nothing, if the setting is not an expression.
  bool show_setting_expression(UiContext& ui, Workspace& workspace, const std::string& label, lsys::Key key,
                               const std::string& value);
  void show_constant(UiContext& ui, Workspace& workspace, const ModelConstant& constant);
  void show_shape_tab(UiContext& ui, Workspace& workspace, const Model& model);
  void show_look_tab(UiContext& ui, Workspace& workspace, const Model& model);
  void show_palette(UiContext& ui, Workspace& workspace, const RenderSettings& render_settings);
  // Returns the undo merge mode if `colour` changed, otherwise nullopt.
  std::optional<UndoMergeMode> show_colour_picker(UiContext& ui, const std::string& name, Colour& colour);

  std::size_t tab_index_ = 0;
  std::uint64_t document_id_ = 0;
  std::shared_ptr<const Model> ranges_model_;
  SliderRange generation_range_;
  std::map<std::string, SliderRange> constant_ranges_;
  bool is_picking_ = false;
  bool has_selected_expression_ = false;  // in this frame
};

}  // namespace frond::gui

#pragma once

#include <cstdint>
#include <vector>

#include "app/gui/panels/canvas.hpp"
#include "app/gui/panels/controls_panel.hpp"
#include "app/gui/panels/editor_panel.hpp"
#include "app/gui/panels/export_dialog.hpp"
#include "app/gui/panels/gallery_panel.hpp"
#include "app/gui/panels/inspector_panel.hpp"
#include "app/gui/panels/menu_actions.hpp"
#include "app/gui/panels/variations_panel.hpp"
#include "app/gui/widgets/dialogs.hpp"

namespace frond::gui {

// Lays out the panels and dispatches each keystroke to one of them.
class MainLayout {
 public:
  MainLayout(UiContext& ui, Workspace& workspace)
      : ui_(ui), workspace_(workspace), actions_(make_menu_actions(workspace, navigation_)) {}

  void show(ScreenRect rect);
  [[nodiscard]] const Canvas& get_canvas() const { return canvas_; }

 private:
  enum class DialogKind : std::uint8_t { none, prompt, file, exporting, help };

  [[nodiscard]] DialogKind get_requested_dialog() const;
  void update_focus();
  void dispatch_keystroke();
  void show_side_panels(ScreenRect rect);
  void show_screen(ScreenRect rect);
  void show_dialog(DialogKind dialog, const ScreenRect& window);

  UiContext& ui_;
  Workspace& workspace_;
  NavigationState navigation_;
  std::vector<MenuAction> actions_;
  EditorPanel editor_panel_;
  ControlsPanel controls_panel_;
  Canvas canvas_;
  GalleryPanel gallery_panel_;
  VariationsPanel variations_panel_;
  InspectorPanel inspector_panel_;
  FileDialog file_dialog_;
  ExportDialog export_dialog_;
  DialogKind previous_dialog_ = DialogKind::none;  // in the previous frame
  std::uint64_t document_id_ = 0;
};

}  // namespace frond::gui

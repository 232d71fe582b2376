#pragma once

#include <filesystem>
#include <string>

#include "app/gui/widgets/ui_context.hpp"
#include "app/gui/workspace/export_form.hpp"
#include "app/gui/workspace/workspace.hpp"

namespace frond::gui {

class ExportDialog {
 public:
  void open(Workspace& workspace);
  void show(UiContext& ui, Workspace& workspace, bool is_first_frame);
  [[nodiscard]] bool is_open() const { return is_open_; }

 private:
  // Returns true if Enter was pressed in the file name field.
  bool show_file_fields(UiContext& ui, Workspace& workspace);

  bool is_open_ = false;
  bool needs_focus_ = false;
  ExportForm form_;
  std::string suggested_stem_;  // as of the last open()
  std::filesystem::path directory_;
};

}  // namespace frond::gui

#pragma once

#include "app/gui/widgets/text_editor.hpp"
#include "app/gui/workspace/workspace.hpp"

namespace frond::gui {

// The file name header, the text editor, and the errors, warnings and notes for the text.
class EditorPanel {
 public:
  void show(UiContext& ui, Workspace& workspace, ScreenRect rect);

  TextEditor editor;

 private:
  void show_messages(UiContext& ui, Workspace& workspace, ScreenRect& rect);

  float message_height_ = 0;  // in the previous frame
};

}  // namespace frond::gui

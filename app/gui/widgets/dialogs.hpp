#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/gui/document/dialog_queue.hpp"
#include "app/gui/document/directories.hpp"
#include "app/gui/widgets/ui_context.hpp"

// Dialog contents. MainLayout provides the modal popup.
namespace frond::gui {

// Shows a right-aligned row of buttons, with the first as the primary one. Returns the index of the activated
// button. Escape activates the last.
std::optional<std::size_t> show_dialog_buttons(UiContext& ui, const std::vector<std::string>& labels,
                                               bool accepts_enter);

void show_prompt(UiContext& ui, DialogQueue& dialog_queue);

class FileDialog {
 public:
  void show(UiContext& ui, DialogQueue& dialog_queue, bool is_first_frame);

 private:
  void change_directory(const std::filesystem::path& directory);
  // Returns whether a file was double-clicked.
  bool show_listing(UiContext& ui);

  std::filesystem::path directory_;
  std::vector<DirectoryEntry> entries_;
  std::string error_message_;
  std::string file_name_;
  bool needs_focus_ = false;
};

}  // namespace frond::gui

#include "app/gui/widgets/dialogs.hpp"

#include <algorithm>
#include <utility>

namespace frond::gui {

std::optional<std::size_t> show_dialog_buttons(UiContext& ui, const std::vector<std::string>& labels,
                                               bool accepts_enter) {
  const auto get_width = [&](const std::string& label) {
    return std::max(UiContext::get_button_width(label) + ui.to_pixels(8), ui.to_pixels(88));
  };
  float width = -ImGui::GetStyle().ItemSpacing.x;
  for (const std::string& label : labels) width += get_width(label) + ImGui::GetStyle().ItemSpacing.x;
  ImGui::Dummy({0, ui.to_pixels(4)});
  ImGui::Dummy({0, 0});
  UiContext::align_right(width);
  std::optional<std::size_t> clicked_index;
  for (std::size_t index = labels.size(); index-- > 0;) {
    if (ui.show_button(labels[index], index == 0 ? ButtonStyle::primary : ButtonStyle::normal,
                       get_width(labels[index])))
      clicked_index = index;
    if (index > 0) ImGui::SameLine();
  }
  if (accepts_enter && ui.is_key_pressed(Keys::Enter)) return 0;
  return ui.is_key_pressed(Keys::Escape) ? labels.size() - 1 : clicked_index;
}

void show_prompt(UiContext& ui, DialogQueue& dialog_queue) {
  const Prompt& prompt = *dialog_queue.get_prompt();
  ui.show_wrapped_text(prompt.title, colours::text, FontRole::title);
  ui.show_wrapped_text(capitalise_first_letter(prompt.message), colours::secondary_text);
  std::vector<std::string> labels;
  labels.reserve(prompt.buttons.size());
  for (const PromptButton& button : prompt.buttons) labels.push_back(button.label);
  if (const auto button_index = show_dialog_buttons(ui, labels, prompt.accepts_enter))
    dialog_queue.answer_prompt(*button_index);
}

void FileDialog::change_directory(const std::filesystem::path& directory) try {
  needs_focus_ = true;
  entries_ = list_directory(directory);
  directory_ = directory.has_filename() ? directory : directory.parent_path();
  error_message_.clear();
} catch (const std::filesystem::filesystem_error& error) {
  error_message_ = abbreviate_home_path(directory) + ": " + error.code().message();
}

bool FileDialog::show_listing(UiContext& ui) {
  begin_inset_child("listing", {0, std::min(ui.to_pixels(320), ImGui::GetMainViewport()->Size.y / 2.5F)});
  ImGui::Spacing();
  ImGui::Indent(ui.to_pixels(10));
  std::optional<DirectoryEntry> clicked;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(entries_.size()));
  while (clipper.Step()) {
    for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
      const DirectoryEntry& entry = entries_[static_cast<std::size_t>(index)];
      const ImGuiScope id = push_id(index);
      // The file name cannot be the ImGui label, since it may contain "##".
      if (ImGui::Selectable("##file", entry.name == file_name_, ImGuiSelectableFlags_AllowDoubleClick))
        clicked = entry;
      ui.record_item_rect("file " + entry.name);
      ImGui::SameLine(0, 0);
      ui.show_text(entry.name + (entry.is_directory ? "/" : ""),
                   entry.is_directory ? get_token_colour(TokenKind::key) : colours::text);
    }
  }
  if (entries_.empty()) ui.show_text("This directory is empty.", colours::tertiary_text);
  ImGui::EndChild();
  if (!clicked) return false;
  const bool is_double_click = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  // The first click on a directory has entered it, so the second click hits an unrelated entry.
  if (is_double_click) return !clicked->is_directory && clicked->name == file_name_;
  if (clicked->is_directory) {
    change_directory(directory_ / clicked->name);
  } else {
    file_name_ = clicked->name;
  }
  return false;
}

void FileDialog::show(UiContext& ui, DialogQueue& dialog_queue, bool is_first_frame) {
  const FileRequest& request = *dialog_queue.get_file_request();
  if (is_first_frame) {
    directory_ = request.directory;
    entries_.clear();
    file_name_ = request.file_name;
    change_directory(request.directory);
  }
  ui.show_text(request.is_save ? "Save as" : "Open", colours::text, FontRole::title);
  if (ui.show_button("↑ Up")) change_directory(directory_.parent_path());
  ImGui::SameLine();
  if (ui.show_button("Home")) change_directory(resolve_path(directory_, "~"));
  ImGui::SameLine();
  if (const auto typed = ui.show_deferred_input("Directory", abbreviate_home_path(directory_),
                                                ImGui::GetContentRegionAvail().x))
    change_directory(resolve_path(directory_, *typed));
  bool is_selected = show_listing(ui);
  if (!error_message_.empty()) ui.show_wrapped_text(error_message_, colours::error);

  if (!is_first_frame && std::exchange(needs_focus_, false)) ImGui::SetKeyboardFocusHere();
  is_selected |= ui.show_text_input("Name", file_name_, ImGui::GetContentRegionAvail().x, "A name or a path");
  const auto button_index = show_dialog_buttons(ui, {request.is_save ? "Save" : "Open", "Cancel"}, false);
  if (button_index == 1) {
    dialog_queue.complete_file_request(std::nullopt);
  } else if ((is_selected || button_index == 0) && !file_name_.empty()) {
    const std::filesystem::path path = resolve_path(directory_, file_name_);
    if (std::error_code ignored_error; is_directory(path, ignored_error)) {
      file_name_ = request.file_name;
      change_directory(path);
    } else {
      dialog_queue.complete_file_request(path);
    }
  }
}

}  // namespace frond::gui

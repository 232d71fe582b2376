#include "app/gui/panels/editor_panel.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace frond::gui {
namespace {

void show_editor_header(UiContext& ui, Workspace& workspace, const ScreenRect& rect) {
  Document& document = workspace.get_document();
  const ImGuiScope panel = ui.begin_panel("header", rect, {14, 7}, no_scroll_flags);
  const float gap = ui.to_pixels(2);
  const float buttons_width = UiContext::get_button_width("Undo") + UiContext::get_button_width("Redo") +
                              UiContext::get_button_width("Save") + 2 * gap;
  const ImVec2 start = ImGui::GetCursorPos();
  ImGui::PushClipRect({rect.left, rect.top}, {rect.right - buttons_width - ui.to_pixels(20), rect.bottom},
                      true);
  ImGui::AlignTextToFramePadding();
  ui.show_text(document.get_title(), colours::text, FontRole::bold);
  if (document.get_origin().path)
    ui.show_tooltip(abbreviate_home_path(absolute(*document.get_origin().path)));
  const auto& model = workspace.get_model();
  const std::string entry = model && !model->entry.empty() ? model->entry + "  " : "";
  ImGui::SameLine();
  ui.show_text(entry + (document.is_modified() ? "edited" : ""), colours::secondary_text);
  ImGui::PopClipRect();

  ImGui::SetCursorPos({rect.get_width() - start.x - buttons_width, start.y});
  ImGui::BeginDisabled(!document.get_buffer().can_undo());
  if (ui.show_button("Undo", ButtonStyle::flat)) document.get_buffer().undo();
  ImGui::EndDisabled();
  ImGui::SameLine(0, gap);
  ImGui::BeginDisabled(!document.get_buffer().can_redo());
  if (ui.show_button("Redo", ButtonStyle::flat)) document.get_buffer().redo();
  ImGui::EndDisabled();
  ImGui::SameLine(0, gap);
  if (ui.show_button("Save##save text", document.is_modified() ? ButtonStyle::normal : ButtonStyle::flat))
    workspace.document_controller.save();
}

void show_conflict_warning(UiContext& ui, Document& document) {
  ui.show_wrapped_text("Another program has changed this file, and you have unsaved changes.",
                       colours::warning);
  if (ui.show_button("Load the file", ButtonStyle::normal, 0, "Undo brings your text back."))
    document.load_disk_version();
  ImGui::SameLine();
  if (ui.show_button("Keep my text")) document.keep_buffer_version();
}

void show_crop_warning(UiContext& ui, Workspace& workspace) {
  ui.show_wrapped_text("The 'view' in the text crops the drawing.", colours::warning);
  if (ui.show_button("Remove the view", ButtonStyle::normal, 0,
                     "Show and export the whole drawing. Undo brings the view back."))
    workspace.set_value(lsys::Key::view, "");
}

// Returns true if the error message was clicked.
bool show_text_error(UiContext& ui, const JobError& error) {
  const std::uint32_t line = error.position.line;
  ui.show_wrapped_text(
      line > 0 ? fmt::format("Line {}: {}", line, error.message) : capitalise_first_letter(error.message),
      colours::error);
  ui.record_item_rect("error_message");
  if (line > 0 && ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  return line > 0 && ImGui::IsItemClicked();
}

}  // namespace

void EditorPanel::show_messages(UiContext& ui, Workspace& workspace, ScreenRect& rect) {
  Document& document = workspace.get_document();
  const JobError* error = workspace.get_text_error();
  const std::vector<std::string> notes = workspace.get_notes();
  const bool is_cropped = error == nullptr && workspace.viewport.is_cropped_by_stored_view();
  if (!document.has_conflict() && error == nullptr && notes.empty() && workspace.is_lsys() && !is_cropped)
    return;

  ImU32 background_colour = error != nullptr ? colours::error_background : colours::raised_background;
  if (document.has_conflict()) background_colour = colours::warning_background;
  const float max_height = rect.get_height() / 2;
  const ImGuiScope panel =
      ui.begin_panel("message", rect.cut_bottom(std::min(message_height_, max_height)), {14, 8},
                     message_height_ > max_height ? 0 : no_scroll_flags, background_colour);
  if (document.has_conflict()) show_conflict_warning(ui, document);
  if (error != nullptr && show_text_error(ui, *error)) {
    document.get_buffer().set_caret(
        document.get_buffer().get_offset(error->position.line, error->position.column));
    editor.has_focus = true;
  }
  if (is_cropped) show_crop_warning(ui, workspace);
  if (error == nullptr) {
    for (const std::string& note : notes)
      ui.show_wrapped_text(capitalise_first_letter(note) + '.', colours::secondary_text);
  }
  if (error == nullptr && !workspace.is_lsys()) {
    if (ui.show_button("Convert to .lsys")) workspace.convert_to_lsys();
    ImGui::SameLine();
    ui.show_text("A slider, or saving, does so too.", colours::secondary_text);
  }
  message_height_ = ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y + ui.to_pixels(8);
}

void EditorPanel::show(UiContext& ui, Workspace& workspace, ScreenRect rect) {
  show_editor_header(ui, workspace, rect.cut_top(ui.to_pixels(40)));
  show_messages(ui, workspace, rect);
  const ImGuiScope panel = ui.begin_panel("text", rect, {0, 0}, no_scroll_flags);
  const JobError* error = workspace.get_text_error();
  editor.show(ui, workspace.get_document().get_buffer(), workspace.document_controller.get_document_id(),
              error != nullptr ? error->position : SourcePosition{}, {rect.get_width(), rect.get_height()});
}

}  // namespace frond::gui

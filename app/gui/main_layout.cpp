#include "app/gui/main_layout.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "app/gui/panels/bars.hpp"
#include "app/gui/panels/help_dialog.hpp"
#include "app/gui/panels/timeline.hpp"

namespace frond::gui {
namespace {

void draw_separator(const ScreenRect& rect) {
  ImGui::GetBackgroundDrawList()->AddRectFilled({rect.left, rect.top}, {rect.right, rect.bottom},
                                                colours::field_background);
}

// Returns the pointer position while the splitter is dragged.
std::optional<ImVec2> show_splitter(UiContext& ui, const char* name, const ScreenRect& rect) {
  const bool is_vertical = rect.get_height() > rect.get_width();
  const ImGuiScope panel = ui.begin_panel(name, rect, {0, 0}, ImGuiWindowFlags_NoScrollbar);
  ui.show_invisible_button(name, {rect.get_width(), rect.get_height()});
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    ImGui::SetMouseCursor(is_vertical ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    ImGui::GetWindowDrawList()->AddRectFilled({rect.left, rect.top}, {rect.right, rect.bottom},
                                              colours::accent);
  }
  if (!ImGui::IsItemActive() || ImGui::IsItemActivated()) return std::nullopt;
  return ImGuiSfmlBackend::get_pointer_state().position;
}

}  // namespace

MainLayout::DialogKind MainLayout::get_requested_dialog() const {
  if (workspace_.dialog_queue.get_prompt() != nullptr) return DialogKind::prompt;
  if (workspace_.dialog_queue.get_file_request()) return DialogKind::file;
  if (export_dialog_.is_open()) return DialogKind::exporting;
  return navigation_.shows_help ? DialogKind::help : DialogKind::none;
}

void MainLayout::update_focus() {
  if (std::exchange(document_id_, workspace_.document_controller.get_document_id()) !=
      workspace_.document_controller.get_document_id()) {
    navigation_.screen = Screen::viewport;
    navigation_.needs_editor_focus = true;
  }
  if (get_requested_dialog() != DialogKind::none) return;
  const bool needs_editor_focus = std::exchange(navigation_.needs_editor_focus, false);
  // A dialog's text input must not change the focus that applies after the dialog closes.
  if (needs_editor_focus || previous_dialog_ != DialogKind::none) ImGuiSfmlBackend::deactivate_text_input();
  if (needs_editor_focus) editor_panel_.editor.has_focus = true;
  if (ImGuiSfmlBackend::is_text_input_active()) editor_panel_.editor.has_focus = false;
}

void MainLayout::dispatch_keystroke() {
  const std::optional<Keystroke>& keystroke = ui_.backend.get_keystroke();
  TextEditor& editor = editor_panel_.editor;
  if (!keystroke) return;
  if (ImGuiSfmlBackend::is_text_input_active()) {
    // A text input has its own undo and redo.
    if (keystroke->control && keystroke->key != Keys::Z && keystroke->key != Keys::Y)
      run_shortcut(actions_, *keystroke, false);
    return;
  }
  if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) && previous_dialog_ == DialogKind::none) {
    if (keystroke->key == Keys::Escape) ImGuiSfmlBackend::close_popups();
    return;
  }
  if (run_shortcut(actions_, *keystroke, editor.has_focus)) return;
  if (editor.has_focus) {
    editor.handle_keystroke(workspace_.get_document().get_buffer(), *keystroke);
  } else if (keystroke->key == Keys::Escape) {
    navigation_.screen = Screen::viewport;
  } else if (ui_.is_key_pressed(Keys::Enter)) {
    editor.has_focus = true;
  }
}

void MainLayout::show_side_panels(ScreenRect rect) {
  float& fraction = workspace_.document_controller.get_preferences().editor_share;
  const ScreenRect full_rect = rect;
  editor_panel_.show(ui_, workspace_,
                     rect.cut_top(std::round(std::clamp(fraction, 0.2F, 0.92F) * rect.get_height())));
  if (const auto dragged = show_splitter(ui_, "editor divider", rect.cut_top(ui_.to_pixels(5))))
    fraction = (dragged->y - full_rect.top) / full_rect.get_height();
  if (controls_panel_.show(ui_, workspace_, rect)) navigation_.needs_editor_focus = true;
}

void MainLayout::show_screen(ScreenRect rect) {
  bool is_selected = false;
  canvas_.hide();
  if (navigation_.screen == Screen::gallery) is_selected = gallery_panel_.show(ui_, workspace_, rect);
  if (navigation_.screen == Screen::variations) is_selected = variations_panel_.show(ui_, workspace_, rect);
  if (navigation_.screen == Screen::viewport) {
    show_timeline(ui_, workspace_, rect.cut_bottom(ui_.to_pixels(42)));
    // The inspector already shows the current position in the word.
    if (workspace_.viewport.get_turtle_step() &&
        !workspace_.document_controller.get_preferences().shows_inspector)
      show_word_strip(ui_, workspace_, rect.cut_bottom(ui_.to_pixels(32)));
    if (canvas_.show(ui_, workspace_, rect)) editor_panel_.editor.has_focus = false;
  }
  if (is_selected && navigation_.screen == Screen::gallery) navigation_.needs_editor_focus = true;
  if (is_selected) navigation_.screen = Screen::viewport;
}

// All dialogs share one popup, since one dialog may open another directly.
void MainLayout::show_dialog(DialogKind dialog, const ScreenRect& window) {
  constexpr std::array widths{480.0F, 480.0F, 620.0F, 580.0F, 1060.0F};  // indexed by DialogKind
  const bool is_first_frame = std::exchange(previous_dialog_, dialog) != dialog;
  if (dialog != DialogKind::none && !ImGui::IsPopupOpen("dialog")) ImGui::OpenPopup("dialog");
  ImGui::SetNextWindowPos({window.get_width() / 2, std::round(window.get_height() * 0.13F)}, ImGuiCond_Always,
                          {0.5F, 0});
  ImGui::SetNextWindowSize(
      {std::min(ui_.to_pixels(widths.at(static_cast<std::size_t>(dialog))), window.get_width()), 0});
  ImGui::SetNextWindowSizeConstraints({0, 0}, {window.get_width(), window.get_height() * 0.86F});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ui_.to_pixels(24), ui_.to_pixels(20)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, ui_.to_pixels(10));
  const bool is_open = ImGui::BeginPopupModal(
      "dialog", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar(2);
  if (!is_open) return;
  ui_.item_rects.clear();  // the modal dialog blocks all earlier items
  ImGui::PushID(static_cast<int>(dialog));
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ui_.to_pixels(8), ui_.to_pixels(8)});
  if (dialog == DialogKind::prompt) show_prompt(ui_, workspace_.dialog_queue);
  if (dialog == DialogKind::file) file_dialog_.show(ui_, workspace_.dialog_queue, is_first_frame);
  if (dialog == DialogKind::exporting) export_dialog_.show(ui_, workspace_, is_first_frame);
  if (dialog == DialogKind::help) navigation_.shows_help = show_help_dialog(ui_, actions_);
  if (dialog == DialogKind::none) ImGui::CloseCurrentPopup();
  ImGui::PopStyleVar();
  ImGui::PopID();
  ImGui::EndPopup();
}

void MainLayout::show(ScreenRect rect) {
  const ScreenRect window = rect;
  ui_.begin_frame();
  if (std::exchange(navigation_.is_export_requested, false)) export_dialog_.open(workspace_);
  // A dialog that this frame's keystroke opens must not also receive that keystroke.
  const DialogKind dialog = get_requested_dialog();
  update_focus();
  if (dialog == DialogKind::none) dispatch_keystroke();
  if (ui_.backend.is_close_requested() && dialog != DialogKind::prompt) workspace_.close();
  update_focus();  // the keystroke may have opened a document

  Preferences& preferences = workspace_.document_controller.get_preferences();
  const float separator_width = ui_.to_pixels(1);
  const float pane_width =
      std::round(std::min(ui_.to_pixels(std::max(preferences.pane_width, 320.0F)), rect.get_width() * 0.55F));
  ScreenRect top = rect.cut_top(ui_.to_pixels(42));
  draw_separator(rect.cut_top(separator_width));
  show_menu_bar(ui_, workspace_, navigation_, actions_,
                top.cut_left(std::max(std::min(pane_width, rect.get_width() - ui_.to_pixels(420)),
                                      ui_.to_pixels(300))));
  show_navigation_bar(ui_, workspace_, navigation_, top);
  show_status_bar(ui_, workspace_, rect.cut_bottom(ui_.to_pixels(28)));
  draw_separator(rect.cut_bottom(separator_width));

  show_side_panels(rect.cut_left(pane_width - ui_.to_pixels(5)));
  if (const auto dragged = show_splitter(ui_, "pane divider", rect.cut_left(ui_.to_pixels(5))))
    preferences.pane_width = dragged->x / ui_.scale;
  draw_separator(rect.cut_left(separator_width));
  workspace_.viewport.set_profiling(preferences.shows_inspector);
  if (preferences.shows_inspector) {
    inspector_panel_.show(ui_, workspace_,
                          rect.cut_right(std::min(ui_.to_pixels(330), std::round(rect.get_width() * 0.6F))));
    draw_separator(rect.cut_right(separator_width));
  }
  show_screen(rect);
  show_dialog(dialog, window);
}

}  // namespace frond::gui

#include "app/gui/panels/menu_actions.hpp"

#include <algorithm>

#include "app/gui/document/line_editing.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::gui {
namespace {

Keystroke make_control_binding(Keys::Key key) { return {key, true}; }
// Matches with or without Shift, which some keyboard layouts need for `character`.
Keystroke make_control_binding(char32_t character) { return {.control = true, .character = character}; }
Keystroke make_control_shift_binding(Keys::Key key) { return {key, true, true}; }
Keystroke make_character_binding(char32_t character) { return {.character = character}; }

std::vector<MenuAction> make_file_actions(Workspace& workspace, NavigationState& navigation) {
  DocumentController& document_controller = workspace.document_controller;
  const auto copy_command = [&workspace] {
    const std::string command = workspace.get_export_command();
    if (command.empty()) return;
    ImGuiSfmlBackend::write_clipboard(command);
    workspace.dialog_queue.post_notification("Copied: " + command.substr(0, command.find('\n')));
  };
  return {{Menu::file,
           "New",
           "Ctrl+N",
           {make_control_binding(Keys::N)},
           [&] { document_controller.open_untitled(); }},
          {Menu::file,
           "Open…",
           "Ctrl+O",
           {make_control_binding(Keys::O)},
           [&] { document_controller.request_open_file(); }},
          {Menu::file,
           "Save",
           "Ctrl+S",
           {make_control_binding(Keys::S)},
           [&] { document_controller.save(); },
           ShortcutScope::global,
           true},
          {Menu::file,
           "Save as…",
           "Ctrl+Shift+S",
           {make_control_shift_binding(Keys::S)},
           [&] { document_controller.save_as(); }},
          {Menu::file,
           "Export…",
           "Ctrl+E",
           {make_control_binding(Keys::E)},
           [&] { navigation.is_export_requested = true; },
           ShortcutScope::global,
           true},
          {Menu::file,
           "Copy the view as a command",
           "Ctrl+Shift+C",
           {make_control_shift_binding(Keys::C)},
           copy_command},
          {Menu::file,
           "Quit",
           "Ctrl+Q",
           {make_control_binding(Keys::Q)},
           [&] { workspace.close(); },
           ShortcutScope::global,
           true}};
}

std::vector<MenuAction> make_edit_actions(Workspace& workspace) {
  const auto get_buffer = [&workspace]() -> TextBuffer& { return workspace.get_document().get_buffer(); };
  const auto copy = [=] {
    if (!get_buffer().get_selected_text().empty())
      ImGuiSfmlBackend::write_clipboard(to_utf8(get_buffer().get_selected_text()));
  };
  const auto cut = [=] {
    copy();
    get_buffer().insert_text({});
  };
  const auto paste = [&workspace] {
    workspace.dialog_queue.run_reporting_failure(
        "Not pasted", [&] { workspace.get_document().paste_text(ImGuiSfmlBackend::read_clipboard()); });
  };
  return {{Menu::edit, "Undo", "Ctrl+Z", {make_control_binding(Keys::Z)}, [=] { get_buffer().undo(); }},
          {Menu::edit,
           "Redo",
           "Ctrl+Shift+Z",
           {make_control_shift_binding(Keys::Z), make_control_binding(Keys::Y)},
           [=] { get_buffer().redo(); }},
          {Menu::edit, "Cut", "Ctrl+X", {make_control_binding(Keys::X)}, cut, ShortcutScope::editor, true},
          {Menu::edit, "Copy", "Ctrl+C", {make_control_binding(Keys::C)}, copy, ShortcutScope::editor},
          {Menu::edit,
           "Paste",
           "Ctrl+V",
           {make_control_binding(Keys::V), {Keys::Insert, false, true}},
           paste,
           ShortcutScope::editor},
          {Menu::edit,
           "Select all",
           "Ctrl+A",
           {make_control_binding(Keys::A)},
           [=] { get_buffer().select_range(CaretMotion::start, CaretMotion::end); },
           ShortcutScope::editor},
          {Menu::edit,
           "Comment out, or in",
           "Ctrl+/",
           {make_control_binding(U'/')},
           [=] { toggle_comment(get_buffer()); },
           ShortcutScope::editor,
           true}};
}

std::vector<MenuAction> make_view_actions(Workspace& workspace, NavigationState& navigation) {
  ViewportController& viewport = workspace.viewport;
  Playback& playback = workspace.playback;
  Preferences& preferences = workspace.document_controller.get_preferences();
  const auto make_screen_toggle = [&navigation](Screen screen) {
    return [&navigation, screen] {
      navigation.screen = navigation.screen == screen ? Screen::viewport : screen;
    };
  };
  const auto make_zoom_callback = [&viewport](double factor) {
    return [&viewport, factor] {
      viewport.zoom_about({viewport.get_camera().size.width / 2.0, viewport.get_camera().size.height / 2.0},
                          factor);
    };
  };
  return {
      {Menu::view, "Gallery", "Ctrl+G", {make_control_binding(Keys::G)}, make_screen_toggle(Screen::gallery)},
      {Menu::view,
       "Variations",
       "Ctrl+R",
       {make_control_binding(Keys::R)},
       make_screen_toggle(Screen::variations)},
      {Menu::view,
       "Inspector",
       "Ctrl+I",
       {make_control_binding(Keys::I)},
       [&] { preferences.shows_inspector = !preferences.shows_inspector; }},
      {Menu::view,
       "Fit",
       "F, Ctrl+0",
       {make_character_binding(U'f'), make_character_binding(U'F'), make_control_binding(U'0')},
       [&] { viewport.fit_view(); },
       ShortcutScope::global,
       true},
      {Menu::view,
       "Zoom in",
       "+",
       {make_character_binding(U'+'), make_character_binding(U'=')},
       make_zoom_callback(2),
       ShortcutScope::viewport},
      {Menu::view,
       "Zoom out",
       "-",
       {make_character_binding(U'-')},
       make_zoom_callback(0.5),
       ShortcutScope::viewport},
      {Menu::view,
       "Play or pause",
       "Space, F5",
       {make_character_binding(U' '), {Keys::F5}},
       [&] { playback.toggle_playing(Clock::now()); },
       ShortcutScope::global,
       true},
      {Menu::view,
       "Step back",
       "←",
       {{Keys::Left}},
       [&] { playback.step_once(false); },
       ShortcutScope::viewport},
      {Menu::view,
       "Step forward",
       "→",
       {{Keys::Right}},
       [&] { playback.step_once(true); },
       ShortcutScope::viewport},
      {Menu::view,
       "Walk the turtle",
       "Ctrl+T",
       {make_control_binding(Keys::T)},
       [&] { playback.set_turtle_stepping(!viewport.get_turtle_step()); }},
      {Menu::view,
       "Larger text",
       "Ctrl++",
       {make_control_binding(U'+'), make_control_binding(U'=')},
       [&] { preferences.scale_magnification(1.1F); },
       ShortcutScope::global,
       true},
      {Menu::view,
       "Smaller text",
       "Ctrl+-",
       {make_control_binding(U'-')},
       [&] { preferences.scale_magnification(1 / 1.1F); }},
      {Menu::help, "Symbols and keys", "F1", {{Keys::F1}, make_character_binding(U'?')}, [&] {
         navigation.shows_help = true;
       }}};
}

// Returns the bindings that `keystroke` can match, in order of precedence.
std::vector<Keystroke> get_candidate_bindings(const Keystroke& keystroke) {
  if (!keystroke.control) return {keystroke};
  return {make_control_binding(keystroke.character),
          {keystroke.key, true, keystroke.shift},
          make_control_binding(keystroke.fallback_character)};
}

}  // namespace

std::vector<MenuAction> make_menu_actions(Workspace& workspace, NavigationState& navigation) {
  std::vector<MenuAction> actions = make_file_actions(workspace, navigation);
  std::ranges::move(make_edit_actions(workspace), std::back_inserter(actions));
  std::ranges::move(make_view_actions(workspace, navigation), std::back_inserter(actions));
  return actions;
}

bool run_shortcut(std::span<const MenuAction> actions, const Keystroke& keystroke, bool is_editor_focused) {
  if (is_editor_focused && keystroke.character != 0 && !keystroke.control) return false;
  for (const Keystroke& binding : get_candidate_bindings(keystroke)) {
    const auto found = std::ranges::find_if(actions, [&](const MenuAction& action) {
      return std::ranges::count(action.keystrokes, binding) > 0;
    });
    if (found == actions.end()) continue;
    if (found->scope == (is_editor_focused ? ShortcutScope::viewport : ShortcutScope::editor)) return false;
    found->callback();
    return true;
  }
  return false;
}

}  // namespace frond::gui

#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "app/gui/widgets/ui_context.hpp"
#include "app/gui/workspace/workspace.hpp"

namespace frond::gui {

enum class Menu : std::uint8_t { file, edit, view, help };
// The keyboard focus that a shortcut requires.
enum class ShortcutScope : std::uint8_t { global, editor, viewport };
enum class Screen : std::uint8_t { viewport, gallery, variations };

// A command, shared by the menus, the shortcuts and the help dialog.
struct MenuAction {
  Menu menu;
  std::string label;
  std::string shortcut;
  std::vector<Keystroke> keystrokes;
  UiCallback callback;
  ShortcutScope scope = ShortcutScope::global;
  bool starts_group = false;
};

// UI state outside the Workspace that actions modify.
struct NavigationState {
  Screen screen = Screen::viewport;
  bool shows_help = false;
  bool is_export_requested = false;
  bool needs_editor_focus = false;
};

std::vector<MenuAction> make_menu_actions(Workspace& workspace, NavigationState& navigation);

// Returns true if `keystroke` matched an action and ran it.
bool run_shortcut(std::span<const MenuAction> actions, const Keystroke& keystroke, bool is_editor_focused);

}  // namespace frond::gui

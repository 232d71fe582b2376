#pragma once

#include <span>

#include "app/gui/panels/menu_actions.hpp"

namespace frond::gui {

// Shows the contents of the help dialog. Returns false when the user closes it.
bool show_help_dialog(UiContext& ui, std::span<const MenuAction> actions);

}  // namespace frond::gui

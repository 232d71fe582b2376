#pragma once

#include <span>
#include <string>

#include "app/gui/panels/menu_actions.hpp"

// The menu, navigation and status bars.
namespace frond::gui {

void show_menu_bar(UiContext& ui, Workspace& workspace, NavigationState& navigation,
                   std::span<const MenuAction> actions, const ScreenRect& rect);
void show_navigation_bar(UiContext& ui, Workspace& workspace, NavigationState& navigation,
                         const ScreenRect& rect);
void show_status_bar(UiContext& ui, Workspace& workspace, const ScreenRect& rect);

// Formats as "1,073,741,822", or from 1e12 as "3.8e19".
std::string format_large_count(double count);

}  // namespace frond::gui

#pragma once

#include <X11/Xlib.h>

#include "app/gui/platform/x11_connection.hpp"

namespace frond::gui {

// Uses the keyboard layout and the modifiers of `event`, ignoring Ctrl and Caps Lock.
KeyCharacters get_key_characters(const XKeyEvent& event);

}  // namespace frond::gui

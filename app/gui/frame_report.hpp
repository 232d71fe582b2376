#pragma once

#include <cstdint>
#include <string>

#include "app/gui/widgets/ui_context.hpp"
#include "app/gui/workspace/workspace.hpp"

namespace frond::gui {

// Returns one line of JSON with the widget rectangles and the window state, for UI automation. `window_id` is
// the X11 window id.
std::string format_frame_report(const UiContext& ui, Workspace& workspace, std::uint64_t window_id,
                                bool is_idle);

}  // namespace frond::gui

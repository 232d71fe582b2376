#pragma once

#include <string>

namespace frond::gui {

class X11Connection;
class Workspace;

// Blocks until the workspace is closed. Appends a frame report to `report_path` for each frame, unless the
// path is empty.
void run_main_window(X11Connection& x11_connection, Workspace& workspace, const std::string& report_path);

}  // namespace frond::gui

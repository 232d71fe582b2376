#pragma once

#include <string>

#include "frond/camera.hpp"
#include "frond/model.hpp"

namespace frond::gui {

// Returns a shell command that exports `model` as seen by `camera`. The command names `origin` and passes the
// changes as options; if options cannot express them, it passes the text as a here-document.
std::string format_export_command(const Source& origin, const Model& model, const Camera& camera);

// Returns a file name without directory or extension, for files generated from the model.
std::string suggest_file_stem(const Source& source, const std::string& entry);

}  // namespace frond::gui

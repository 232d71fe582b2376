#pragma once

#include <string>

#include "frond/export.hpp"

namespace frond {

// The encoded Metadata that reproduces this export: self-contained `.lsys` text that includes the model's
// settings and the view, and the other image options. Throws TooLargeError.
std::string build_metadata(const Model& model, const ExportOptions& options, ExportFormat format);

}  // namespace frond

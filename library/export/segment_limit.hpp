#pragma once

#include <string_view>

#include "frond/export.hpp"

// Enforces ExportOptions::max_segments. Errors are TooLargeError, and give the size and the options that
// would help.
namespace frond {

// Throws before drawing if an SVG or OBJ export is predicted to exceed the limit.
void require_predicted_segments_within_limit(const Model& model, const ExportOptions& options,
                                             ExportFormat format);

// `count_text` is, for example, "60,000,000" or "more than 50,000,000".
[[noreturn]] void throw_segment_limit_error(const Model& model, const ExportOptions& options,
                                            ExportFormat format, std::string_view count_text);

}  // namespace frond

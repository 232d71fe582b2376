#pragma once

#include <string>
#include <vector>

#include "language/source/source_span.hpp"

namespace frond::lsys {

// Returns the trimmed `line` without its leading bullet, list number or block quote '>', if it has one.
SourceSpan skip_list_marker(const SourceSpan& line);

// Blanks the markers that cannot be symbols: block quotes, and list markers before keys. Returns whether it
// blanked any.
bool blank_key_markers(std::u32string& text);

// Blanks the bullets before productions, unless they could be the first symbol of each predecessor.
// `is_markdown` is true if the text has other markup. Notes an ambiguous bullet. Returns whether it blanked
// any.
bool blank_production_markers(std::u32string& text, bool is_markdown, std::vector<std::string>& notes);

}  // namespace frond::lsys

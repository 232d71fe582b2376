#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "frond/types.hpp"

namespace frond {

// The SVG element that contains the `encoded` Metadata.
std::string format_metadata_element(std::string_view encoded);

// `header` is the first bytes of a file, in UTF-16 or any superset of ASCII.
bool is_svg(std::string_view header);

// Returns the text of the metadata element, under any namespace prefix. Stops at its end tag, and loads no
// external entity. Throws FileError if the XML up to that point is malformed.
std::optional<std::string> read_svg_metadata(const ByteSource& source);

}  // namespace frond

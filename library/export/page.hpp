#pragma once

#include "frond/export.hpp"

namespace frond {

inline constexpr double millimetres_per_inch = 25.4;

// Throws ArgumentError for a length that is out of range, or unless the area inside the margins is at least 1
// mm in each dimension.
void require_valid_page(const Page& page);

}  // namespace frond

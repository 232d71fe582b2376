#pragma once

#include <map>
#include <string_view>

#include "kernels/runtime/device_context.hpp"

namespace frond {

// The OpenCL sources of the rasterisers by file name, embedded by the build.
const std::map<std::string_view, std::string_view>& get_render_files();

// The coverage rasteriser draws 2D lines of one width and colour; the visibility rasteriser draws the rest.
Kernel get_coverage_kernel(const char* name);
Kernel get_visibility_kernel(const char* name);

}  // namespace frond

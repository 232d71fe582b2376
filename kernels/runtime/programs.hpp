#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kernels/runtime/device_context.hpp"

namespace frond {

// The OpenCL sources of kernels/ by file name, embedded by the build.
const std::map<std::string_view, std::string_view>& get_kernel_files();

using FeatureMacros = std::vector<std::pair<std::string_view, bool>>;

// The shared layouts and group functions, followed by `files`. Each of `macros` is defined as 0 or 1.
Program make_program(std::string name, const std::vector<std::string_view>& files,
                     const FeatureMacros& macros = {});

// Every kernel that a D0L grammar with a basic turtle needs. They are one program, since loading a program is
// slow even from a cache. Other kernels are built when a grammar needs them.
const Program& get_core_program();

}  // namespace frond

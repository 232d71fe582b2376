#pragma once

#include <map>
#include <string_view>

namespace frond {

// The files from assets/ that are compiled into the program, by name.
const std::map<std::string_view, std::string_view>& get_asset_files();

}  // namespace frond

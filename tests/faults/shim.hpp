#pragma once

#include <string>

namespace frond {

// Returns a shell command prefix that preloads shim.cpp with the environment variables in `settings`.
inline std::string make_shim_prefix(const std::string& settings) {
  return "LD_PRELOAD='" FROND_SHIM "' " + settings + ' ';
}

}  // namespace frond

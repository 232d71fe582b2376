#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>

namespace frond {

// The environment variable `name`, unless it is unset, empty or relative: the XDG base directory
// specification requires that those values be ignored.
inline std::optional<std::filesystem::path> get_absolute_path_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || value[0] != '/') return std::nullopt;
  return value;
}

}  // namespace frond

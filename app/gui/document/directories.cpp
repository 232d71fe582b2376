#include "app/gui/document/directories.hpp"

#include <strings.h>

#include <algorithm>

#include "kernels/runtime/environment.hpp"

namespace frond::gui {
namespace {

std::filesystem::path get_xdg_directory(const char* variable, const char* home_relative_default,
                                        const char* subdirectory) {
  if (const auto base = get_absolute_path_variable(variable)) return *base / subdirectory;
  const auto home = get_absolute_path_variable("HOME");
  return home ? *home / home_relative_default / subdirectory : std::filesystem::path();
}

}  // namespace

UserDirectories get_user_directories() {
  return {get_xdg_directory("XDG_CONFIG_HOME", ".config", "frond"),
          get_xdg_directory("XDG_STATE_HOME", ".local/state", "frond/recovery")};
}

std::filesystem::path resolve_path(const std::filesystem::path& directory, const std::string& name) {
  const auto home = get_absolute_path_variable("HOME");
  const bool is_in_home = home && (name == "~" || name.starts_with("~/"));
  return absolute(is_in_home ? std::filesystem::path(home->string() + name.substr(1)) : directory / name)
      .lexically_normal();
}

std::string abbreviate_home_path(const std::filesystem::path& path) {
  const std::string home = get_absolute_path_variable("HOME").value_or("");
  return !home.empty() && path.string().starts_with(home + '/') ? '~' + path.string().substr(home.size())
                                                                : path.string();
}

std::vector<DirectoryEntry> list_directory(const std::filesystem::path& directory) {
  std::vector<DirectoryEntry> entries;
  for (const auto& entry : std::filesystem::directory_iterator(directory)) {
    std::error_code ignored_error;
    const std::string name = entry.path().filename();
    if (!name.starts_with('.')) entries.push_back({name, entry.is_directory(ignored_error)});
  }
  std::ranges::sort(entries, [](const DirectoryEntry& left, const DirectoryEntry& right) {
    return left.is_directory != right.is_directory ? left.is_directory
                                                   : strcasecmp(left.name.c_str(), right.name.c_str()) < 0;
  });
  return entries;
}

}  // namespace frond::gui

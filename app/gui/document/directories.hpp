#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace frond::gui {

// Directories for frond's own files. A path is empty if no environment variable defines it.
struct UserDirectories {
  std::filesystem::path settings;
  std::filesystem::path autosave;
};

// Follows the XDG Base Directory Specification.
UserDirectories get_user_directories();

// Returns an absolute path. Expands "~" to $HOME; any other relative `name` is relative to `directory`.
std::filesystem::path resolve_path(const std::filesystem::path& directory, const std::string& name);

// Replaces a $HOME prefix by "~".
std::string abbreviate_home_path(const std::filesystem::path& path);

struct DirectoryEntry {
  std::string name;
  bool is_directory = false;
};

// Returns directories, then files, each sorted by name, without hidden entries. Throws
// std::filesystem::filesystem_error.
std::vector<DirectoryEntry> list_directory(const std::filesystem::path& directory);

}  // namespace frond::gui

#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace frond::gui {

// In unscaled pixels. In a smaller window some controls would be inaccessible.
inline constexpr std::uint32_t min_window_width = 960;
inline constexpr std::uint32_t min_window_height = 560;

// Persistent window settings. Lengths are in unscaled pixels. The member names are the keys of window.json.
struct Preferences {
  std::vector<std::string> recent_files;  // newest first
  std::string device;                     // a device selector, as for --device
  std::uint32_t window_width = 1320;
  std::uint32_t window_height = 840;
  float pane_width = 460;
  float editor_share = 0.67F;  // fraction of the pane's height
  float magnification = 1;     // UI scale; multiplies the display scale
  bool shows_inspector = false;

  void add_recent_file(const std::filesystem::path& file);
  void scale_magnification(float factor);

  bool operator==(const Preferences&) const = default;
};

// Returns the defaults if the file is missing or invalid.
Preferences load_preferences(const std::filesystem::path& directory);

// Throws FileError, or std::filesystem::filesystem_error if `directory` cannot be created.
void save_preferences(const std::filesystem::path& directory, const Preferences& preferences);

}  // namespace frond::gui

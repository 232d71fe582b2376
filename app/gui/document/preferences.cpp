#include "app/gui/document/preferences.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "frond/model.hpp"
#include "library/io/output_file.hpp"

namespace frond::gui {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Preferences, recent_files, device, window_width,
                                                window_height, pane_width, editor_share, magnification,
                                                shows_inspector)

namespace {

constexpr const char* preferences_file_name = "window.json";
constexpr std::size_t max_recent_files = 10;

}  // namespace

void Preferences::add_recent_file(const std::filesystem::path& file) {
  const std::string name = absolute(file).lexically_normal();
  std::erase(recent_files, name);
  recent_files.insert(recent_files.begin(), name);
  recent_files.resize(std::min(recent_files.size(), max_recent_files));
}

void Preferences::scale_magnification(float factor) {
  magnification = std::clamp(std::round(magnification * factor * 20) / 20, 0.7F, 3.0F);
}

Preferences load_preferences(const std::filesystem::path& directory) try {
  if (directory.empty()) return {};
  auto preferences =
      nlohmann::json::parse(load_file(directory / preferences_file_name).bytes).get<Preferences>();
  preferences.scale_magnification(1);
  preferences.window_width = std::clamp(preferences.window_width, min_window_width, 16384U);
  preferences.window_height = std::clamp(preferences.window_height, min_window_height, 16384U);
  return preferences;
} catch (const std::exception&) {
  return {};
}

void save_preferences(const std::filesystem::path& directory, const Preferences& preferences) {
  if (directory.empty()) return;
  create_directories(directory);
  OutputFile file(directory / preferences_file_name);
  file.write(nlohmann::json(preferences).dump(2, ' ', false, nlohmann::json::error_handler_t::replace) +
             '\n');
  file.commit();
}

}  // namespace frond::gui

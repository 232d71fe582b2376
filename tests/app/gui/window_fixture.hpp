#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <optional>
#include <string>

#include "tests/app/gui/expected_images.hpp"
#include "tests/app/gui/window_driver.hpp"
#include "tests/support/process.hpp"

namespace frond {

inline constexpr const char* weed_grammar =
    "# My weed\ngenerations: 3  # so far\nangle: 25\ndefine: k = 1 in 0..2\naxiom: F\nF -> F[+F(k)]F";

// Runs frond-gui on weed.lsys, unless the test passes other arguments.
class WindowTest : public testing::Test {
 public:
  WindowTest() { write_file(grammar_path, weed_grammar); }

  WindowDriver& open_window(const std::string& arguments = "weed.lsys", const std::string& environment = "") {
    if (driver) close_window();
    return driver.emplace(directory.get_path(), arguments, environment);
  }
  // Exits normally: a process killed just after saving can leave an autosave record, which the next process
  // would offer to restore.
  void close_window() {
    (*driver)->request_close();
    EXPECT_EQ(driver->wait_for_exit(), 0);
    driver.reset();
  }
  void kill_window() { driver.reset(); }

  bool wait_for_image(const Image& expected) {
    return driver->wait_for_frame(
        [&](const ReportedFrame&) { return are_images_similar(driver->capture_canvas(), expected); });
  }
  Image render_fitted_to_canvas(const Model& model) {
    return render_fitted_image(model, driver->find_control("canvas").size);
  }
  bool wait_for_fitted_image(const std::string& text) {
    return wait_for_image(render_fitted_to_canvas(parse_test_model(text)));
  }
  bool wait_for_text(const std::string& text) {
    return driver->wait_for_frame([&](const ReportedFrame& frame) { return frame.text == text; });
  }
  bool wait_for_substring(const std::string& substring) {
    return driver->wait_for_frame(
        [&](const ReportedFrame& frame) { return frame.text.find(substring) != std::string::npos; });
  }
  bool wait_for_dialog(const std::string& title_prefix) {
    return driver->wait_for_frame(
        [&](const ReportedFrame& frame) { return frame.dialog_title.starts_with(title_prefix); });
  }
  void append_text(const std::string& text) {
    driver->click("editor");
    (*driver)->press_keys("ctrl+End");
    (*driver)->type_text(text);
  }
  void drag_canvas(PixelPosition offset, int button = 1) {
    const PixelPosition from = driver->find_control("canvas").get_position();
    driver->drag(from, {from.x + offset.x, from.y + offset.y}, button);
  }

  TemporaryDirectory directory;
  const std::filesystem::path grammar_path = directory.get_path() / "weed.lsys";
  std::optional<WindowDriver> driver;
};

}  // namespace frond

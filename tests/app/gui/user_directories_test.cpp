#include "app/gui/document/directories.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <optional>
#include <string>

namespace frond::gui {
namespace {

class XdgDirectoriesTest : public testing::Test {
 protected:
  void set_environment_variable(const char* name, const char* value) {
    const char* original = std::getenv(name);
    original_values_.try_emplace(name,
                                 original != nullptr ? std::optional<std::string>(original) : std::nullopt);
    setenv(name, value, 1);
  }

  void TearDown() override {
    for (const auto& [name, value] : original_values_) {
      unsetenv(name.c_str());
      if (value) setenv(name.c_str(), value->c_str(), 1);
    }
  }

 private:
  std::map<std::string, std::optional<std::string>> original_values_;
};

TEST_F(XdgDirectoriesTest, IgnoreRelativeAndEmptyValues) {
  set_environment_variable("HOME", "/home/user");
  for (const char* value : {"", "relative", "~/relative"}) {
    set_environment_variable("XDG_CONFIG_HOME", value);
    set_environment_variable("XDG_STATE_HOME", value);
    EXPECT_EQ(get_user_directories().settings, "/home/user/.config/frond") << value;
    EXPECT_EQ(get_user_directories().autosave, "/home/user/.local/state/frond/recovery") << value;
  }
}

TEST_F(XdgDirectoriesTest, AreEmptyWithoutAbsoluteBase) {
  set_environment_variable("HOME", "relative");
  set_environment_variable("XDG_CONFIG_HOME", "/config");
  set_environment_variable("XDG_STATE_HOME", "relative");
  EXPECT_EQ(get_user_directories().settings, "/config/frond");
  EXPECT_EQ(get_user_directories().autosave, "");
}

}  // namespace
}  // namespace frond::gui

// Configures the source tree with GUI libraries that are missing or unsupported.

#include <ostream>
#include <string>

#include "tests/support/cli/command_line_fixture.hpp"

namespace frond {
namespace {

struct GuiLibraryFault {
  std::string cmake_option;
  std::string expected_message;
};

void PrintTo(const GuiLibraryFault& fault, std::ostream* stream) { *stream << fault.expected_message; }

class GuiFallback : public CommandLineTest, public testing::WithParamInterface<GuiLibraryFault> {
 protected:
  void SetUp() override {
    expect_success("mkdir sfml3 imgui181");
    write_file(get_path("sfml3/SFMLConfig.cmake"), "message(FATAL_ERROR \"SFML 3 was loaded\")\n");
    write_file(get_path("sfml3/SFMLConfigVersion.cmake"),
               "set(PACKAGE_VERSION 3.0.2)\nset(PACKAGE_VERSION_COMPATIBLE FALSE)\n");
    write_file(get_path("imgui181/imgui.h"), "#define IMGUI_VERSION \"1.81\"\n");
  }

  [[nodiscard]] ProcessResult run_cmake(const std::string& options) const {
    return run_command(fmt::format("cmake -S '{}' -B build -G Ninja -DCMAKE_CXX_COMPILER='{}' {} {}",
                                   FROND_SOURCE_DIR, FROND_COMPILER, GetParam().cmake_option, options));
  }
};

TEST_P(GuiFallback, ConfiguresOnlyTheCliUnlessTheGuiIsRequired) {
  const ProcessResult automatic_result = run_cmake("");
  ASSERT_EQ(automatic_result.status, 0) << automatic_result.err;
  EXPECT_THAT(automatic_result.err, testing::HasSubstr(GetParam().expected_message));
  EXPECT_EQ(get_stdout("ninja -C build -t targets all | grep -oE '^frond(-gui)?:'"), "frond:\n");

  const ProcessResult required_result = run_cmake("-DFROND_GUI=ON");
  EXPECT_EQ(required_result.status, 1);
  EXPECT_THAT(required_result.err, testing::HasSubstr(GetParam().expected_message));
}

INSTANTIATE_TEST_SUITE_P(
    Each, GuiFallback,
    testing::Values(GuiLibraryFault{"-DSFML_DIR=\"$PWD/sfml3\"", "SFML 3.0.2 is unsupported"},
                    GuiLibraryFault{"-DCMAKE_DISABLE_FIND_PACKAGE_SFML=ON", "SFML 2.5 or 2.6 was not found"},
                    GuiLibraryFault{"-DCMAKE_DISABLE_FIND_PACKAGE_X11=ON", "X11 was not found"},
                    GuiLibraryFault{"-DIMGUI_INCLUDE_DIR=\"$PWD/imgui181\"",
                                    "Dear ImGui 1.81 is unsupported"},
                    GuiLibraryFault{"-DIMGUI_INCLUDE_DIR=\"$PWD\"", "Dear ImGui was not found"}));

}  // namespace
}  // namespace frond

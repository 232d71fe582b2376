// Runs .ci/check-includes on a small source tree.

#include <string>

#include "tests/support/cli/command_line_fixture.hpp"

namespace frond {
namespace {

class IncludeCheck : public CommandLineTest {
 protected:
  void SetUp() override {
    if (run_command("command -v git && command -v python3").status != 0)
      GTEST_SKIP() << "git or python3 is not installed";
    add_source("language/grammar/grammar.hpp", "");
    add_source("kernels/runtime/device.hpp", "");
    add_source("kernels/derive/plan.hpp", "#include \"language/grammar/grammar.hpp\"\n");
    add_source("render/raster.cpp", "#include \"kernels/runtime/device.hpp\"\n");
    set_render_dependencies("kernels/runtime");
    expect_success(check_command);
  }

  void add_source(const std::string& name, const std::string& text) const {
    create_directories(get_path(name).parent_path());
    write_file(get_path(name), text);
  }

  void set_render_dependencies(const std::string& uses) const {
    write_file(get_path("modules.txt"),
               "language/grammar\nkernels/runtime\nkernels/derive language/grammar\nrender " + uses + '\n');
  }

  static constexpr const char* check_command =
      "git init --quiet && git add . && '" FROND_SOURCE_DIR "/.ci/check-includes' . .";
};

TEST_F(IncludeCheck, RejectsUndeclaredDependency) {
  set_render_dependencies("");
  expect_failure(check_command, 1, "render/raster.cpp: error: includes kernels/runtime/device.hpp");
}

TEST_F(IncludeCheck, RejectsForbiddenDependencyThroughDirectoryOrHeader) {
  for (const char* uses : {"kernels/runtime kernels/derive", "kernels/runtime kernels/derive/plan.hpp"}) {
    set_render_dependencies(uses);
    expect_failure(check_command, 1, "render: error: must not reach language/grammar/grammar.hpp");
  }
}

TEST_F(IncludeCheck, RejectsCycle) {
  expect_success("sed -i 's|^kernels/runtime$|& render|' modules.txt");
  expect_failure(check_command, 1, "dependency cycle");
}

TEST_F(IncludeCheck, RejectsUnlistedDirectory) {
  add_source("render/mesh/mesh.cpp", "");
  expect_failure(check_command, 1, "render/mesh: error: this source directory is missing");
}

TEST_F(IncludeCheck, RejectsInternalDependencyOfProgram) {
  add_source("app/cli/main.cpp", "#include \"kernels/runtime/device.hpp\"\n");
  expect_success("echo app/cli kernels/runtime >>modules.txt");
  expect_failure(check_command, 1, "app/cli: error: must reach only include/frond");
}

}  // namespace
}  // namespace frond

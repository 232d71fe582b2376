// Runs the commands in README.md and docs/, page by page, in a copy of tests/install/examples. A mock `sudo`
// installs into a local directory or does a dry run. A block after `<!-- not run: REASON -->` is not run;
// only the existence of its programs and options is checked.

#include <filesystem>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "tests/support/cli/command_line_fixture.hpp"
#include "tests/support/markdown.hpp"

namespace frond {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> list_documentation_pages() {
  std::vector<fs::path> page_paths{FROND_SOURCE_DIR "/README.md"};
  for (const auto& entry : fs::directory_iterator(FROND_SOURCE_DIR "/docs")) {
    if (entry.path().extension() == ".md") page_paths.push_back(entry);
  }
  return page_paths;
}

class Documentation : public CommandLineTest {
 protected:
  [[nodiscard]] ProcessResult run_script(const std::string& script) const {
    write_file(get_path("script"), script);
    return run_command(
        "cd page && PATH=$PWD/build:$PATH CMAKE_PREFIX_PATH=$PWD/root/usr/local bash -e -o pipefail "
        "../script 2>&1");
  }

  void set_up_page_directory() const {
    expect_success("rm -rf page && cp -r '" FROND_SOURCE_DIR
                   "/tests/install/examples' page && mkdir page/build");
    expect_success("ln -s '" FROND_SOURCE_DIR "/examples' page && ln -s '" FROND_SOURCE_DIR
                   "/tests/install/sudo' page/build");
    for (const char* name : {"frond", "cmake_install.cmake", "CPackConfig.cmake"})
      fs::create_symlink(fs::path(FROND_PROGRAM_DIRECTORY) / name, get_path("page/build") / name);
    write_file(get_path("page/build/frond-gui"),
               "#!/bin/sh\nexec '" FROND_SOURCE_DIR "/tests/install/open-window' '" FROND_PROGRAM_DIRECTORY
               "/frond-gui' \"$@\"\n");
    fs::permissions(get_path("page/build/frond-gui"), fs::perms::owner_all);
  }

  // `transcript` has `$ command` lines, each followed by expected output lines in order; `...` marks omitted
  // lines.
  void expect_transcript(const std::string& transcript) const {
    std::istringstream lines(transcript);
    std::string remaining_output;
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("$ ")) {
        remaining_output = run_script(line.substr(2)).out;
      } else if (line != "...") {
        ASSERT_THAT(remaining_output, testing::HasSubstr(line + '\n'));
        remaining_output.erase(0, remaining_output.find(line + '\n') + line.size());
      }
    }
  }

  // Returns the programs and long options in `line` that do not exist, each followed by a space.
  [[nodiscard]] std::string find_unknown_tokens(const std::string& line) const {
    std::istringstream stream(line.substr(0, line.find('#')));
    std::string unknown_tokens;
    std::string help_command;  // prints the current program's options
    for (std::string token; stream >> token;) {
      if (token == "&&" || token == "|") {
        help_command.clear();
      } else if (const fs::path executable = find_project_executable(token); !executable.empty()) {
        help_command = fmt::format("cat '{}'", executable.string());
      } else if (help_command.empty() && token != "sudo" && token.find('=') == std::string::npos) {
        if (token != "nvcc" && run_command("command -v " + token).status != 0) unknown_tokens += token + ' ';
        help_command = token + " --help";
      } else if (token.starts_with("--") && !help_command.starts_with("nvcc")) {
        if (run_command(fmt::format("{} | grep -qaF -e '{}'", help_command, token.substr(2))).status != 0)
          unknown_tokens += token + ' ';
      } else if (token.starts_with("-DFROND_")) {
        const std::string name = token.substr(2, token.find('=') - 2);
        if (read_file(FROND_SOURCE_DIR "/CMakeLists.txt").find(name) == std::string::npos)
          unknown_tokens += token + ' ';
      }
    }
    return unknown_tokens;
  }

 private:
  static fs::path find_project_executable(const std::string& token) {
    const fs::path file = token.starts_with("build/") ? fs::path(FROND_PROGRAM_DIRECTORY) / token.substr(6)
                                                      : fs::path(FROND_SOURCE_DIR) / token;
    const bool is_executable = fs::is_regular_file(file) &&
                               (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none;
    return is_executable ? file : "";
  }
};

TEST_F(Documentation, EveryCommandRuns) {
  int script_count = 0;
  for (const fs::path& page : list_documentation_pages()) {
    if (page.filename() == "installing.md" && run_command("dpkg-query --show libc6").status != 0) continue;
    set_up_page_directory();
    for (const auto& [preceding_line, language_tag, text] : read_fenced_blocks(page)) {
      SCOPED_TRACE(page.string() + '\n' + text);
      if (preceding_line.starts_with("<!-- not run: ")) {
        std::istringstream lines(text);
        for (std::string line; std::getline(lines, line);) EXPECT_EQ(find_unknown_tokens(line), "") << line;
      } else if (text.starts_with("$ ")) {
        expect_transcript(text);
      } else if (language_tag == "sh") {
        const ProcessResult result = run_script(text);
        EXPECT_EQ(result.status, 0) << result.out;
        ++script_count;
      }
    }
  }
  EXPECT_GE(script_count, 5);
}

TEST_F(Documentation, DetectsUnknownProgramsAndOptions) {
  EXPECT_EQ(find_unknown_tokens("scripts/missing"), "scripts/missing ");
  EXPECT_EQ(find_unknown_tokens("scripts/test --sanitise address"), "--sanitise ");
  EXPECT_EQ(find_unknown_tokens("sudo cmake --instill build && cmake -DFROND_WINDOW=ON"),
            "--instill -DFROND_WINDOW=ON ");
}

}  // namespace
}  // namespace frond

#include <algorithm>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "tests/support/cli/command_line_fixture.hpp"

namespace frond {
namespace {

using testing::HasSubstr;

std::vector<std::string> split_on_whitespace(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

// Installs under one prefix and moves it to `usr`, so that nothing can depend on a path known at build or
// install time.
class Installation : public CommandLineTest {
 protected:
  void SetUp() override {
    expect_success("cmake --install '" FROND_PROGRAM_DIRECTORY
                   "' --prefix \"$PWD/first\" >log && mv first usr");
  }

  void expect_programs_draw_pythagoras(const std::string& prefix) const {
    EXPECT_EQ(get_stdout(prefix + "/bin/frond export pythagoras -o -"),
              get_stdout("frond export pythagoras -o -"));
    EXPECT_EQ(get_stdout("'" FROND_SOURCE_DIR "/tests/install/open-window' " + prefix + "/bin/frond-gui"),
              "6144\n");
  }

  // Returns "frond-gui" and each subcommand, such as "frond export".
  [[nodiscard]] std::vector<std::string> list_commands() const {
    std::vector<std::string> command_names{"frond-gui"};
    for (const std::string& name :
         split_on_whitespace(get_stdout("frond --help | awk '/^  frond / { print $2 }'")))
      command_names.push_back("frond " + name);
    EXPECT_GE(command_names.size(), 8);
    return command_names;
  }

  [[nodiscard]] std::vector<std::string> list_long_options(const std::string& command) const {
    return split_on_whitespace(get_stdout(command + " --help | cut -c 7- | grep -o '^--[a-z-]*'"));
  }

  // Completes the last word of `line`.
  [[nodiscard]] std::vector<std::string> get_bash_completions(const std::string& line) const {
    write_file(get_path("complete"), R"(source usr/share/bash-completion/completions/frond
      COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
      _frond "$1" "${@: -1}" "${@: -2:1}"
      echo "${COMPREPLY[@]}")");
    return split_on_whitespace(get_stdout("bash complete " + line));
  }

  [[nodiscard]] std::vector<std::string> get_zsh_completions(const std::string& line) const {
    write_file(get_path("complete"), R"(compadd() { shift; print -l -- $@ }; _files() {}
      words=("$@") CURRENT=$# PREFIX=$@[-1] fpath=(usr/share/zsh/site-functions)
      autoload _frond && _frond)");
    return split_on_whitespace(get_stdout("zsh -f complete " + line));
  }
};

TEST_F(Installation, ExportsAndOpensThePythagorasTree) { expect_programs_draw_pythagoras("usr"); }

TEST_F(Installation, VersionMatchesTheChangelog) {
  EXPECT_EQ(get_stdout("usr/bin/frond --version"), "frond " FROND_VERSION "\n");
  EXPECT_EQ(get_stdout("env -u DISPLAY usr/bin/frond-gui --version"), "frond-gui " FROND_VERSION "\n");
  EXPECT_THAT(read_file(get_path("usr/share/doc/frond/CHANGELOG.md")), HasSubstr("## " FROND_VERSION));
}

TEST_F(Installation, ManPagesAndCompletionsListEveryOption) {
  for (const std::string& command : list_commands()) {
    SCOPED_TRACE(command);
    const ProcessResult man_page =
        run_command(fmt::format("zcat usr/share/man/man1/{}.1.gz | groff -ww -man -Tascii -P-cbou",
                                split_on_whitespace(command).front()));
    EXPECT_EQ(man_page.err, "");
    EXPECT_THAT(man_page.out, HasSubstr(command));
    const std::vector<std::string> options = list_long_options(command);
    EXPECT_GE(options.size(), 2);
    for (const std::string& option : options) EXPECT_THAT(man_page.out, HasSubstr(option));
    EXPECT_EQ(get_bash_completions(command + " --"), options);
    EXPECT_EQ(get_zsh_completions(command + " --"), options);
  }
}

TEST_F(Installation, CompletesCommandsGrammarsAndValues) {
  write_file(get_path("fern-of-mine.lsys"), "");
  EXPECT_EQ(get_bash_completions("frond ex"), split_on_whitespace("export explain"));
  EXPECT_THAT(get_bash_completions("frond-gui fern"),
              testing::IsSupersetOf(split_on_whitespace("fern fernery fern-of-mine.lsys")));
  EXPECT_EQ(get_bash_completions("frond export fern --colour ''"), split_on_whitespace("depth position"));
  EXPECT_EQ(get_bash_completions("frond export fern --view ''"), split_on_whitespace("fit"));
  EXPECT_EQ(get_zsh_completions("frond-gui fern --view ''"), split_on_whitespace("fit"));
  EXPECT_EQ(get_bash_completions("frond export fern -n ''"), split_on_whitespace(""));
  EXPECT_THAT(get_zsh_completions("frond ''"), testing::IsSupersetOf(split_on_whitespace("export devices")));
  EXPECT_THAT(get_zsh_completions("frond derive ''"), testing::Contains("fernery"));
}

TEST_F(Installation, ProvidesDesktopEntryMimeTypeAndIcon) {
  expect_success("desktop-file-validate usr/share/applications/frond.desktop");
  expect_success("update-desktop-database usr/share/applications && update-mime-database usr/share/mime");
  EXPECT_THAT(read_file(get_path("usr/share/mime/globs")), HasSubstr("text/x-lsys:*.lsys"));
  EXPECT_THAT(read_file(get_path("usr/share/applications/mimeinfo.cache")),
              HasSubstr("text/x-lsys=frond.desktop"));
  expect_success("rsvg-convert usr/share/icons/hicolor/scalable/apps/frond.svg -o icon.png");
}

TEST_F(Installation, ExampleBuildsAgainstTheInstalledLibrary) {
  expect_success("cp -r '" FROND_SOURCE_DIR
                 "/examples' . && cmake -S examples -B grow -G Ninja "
                 "-DCMAKE_CXX_COMPILER='" FROND_COMPILER "' -DCMAKE_PREFIX_PATH=\"$PWD/usr\" >log");
  EXPECT_THAT(get_stdout("cmake --build grow --verbose"), testing::Not(HasSubstr("-I" FROND_SOURCE_DIR)));
  EXPECT_EQ(get_stdout("grow/grow"), "625 segments\n");
  expect_success("xmllint --noout weed.svg");
}

TEST_F(Installation, InstallsOnlyPublicHeadersThatCompileAlone) {
  const std::string headers = get_stdout("cd usr && find include -type f | sort");
  EXPECT_EQ(headers, get_stdout("cd '" FROND_SOURCE_DIR "' && find include -name '*.hpp' | sort"));
  for (const std::string& header : split_on_whitespace(headers))
    expect_success("'" FROND_COMPILER "' -std=c++20 -fsyntax-only -Iusr/include -x c++ usr/" + header);
  // The compiler would also find the headers of other installed libraries. Standard headers have no
  // extension.
  expect_success(
      R"(! grep -rh '#include' usr/include | grep -vxE '#include (<[a-z_]+>|"frond/[a-z_]+\.hpp")')");
}

TEST_F(Installation, LibrariesDoNotPrintOrChangeProcessState) {
  const std::vector<std::string> undefined_symbols = split_on_whitespace(get_stdout(
      "find usr -name 'libfrond_*.a' | xargs nm --undefined-only --demangle --format=just-symbols"));
  EXPECT_THAT(undefined_symbols, testing::Contains("getenv"));
  for (const char* name : {"setenv", "unsetenv", "putenv", "signal", "puts", "printf", "__printf_chk",
                           "stderr", "std::cout", "std::cerr"})
    EXPECT_EQ(std::ranges::count(undefined_symbols, name), 0) << name;
}

TEST_F(Installation, PackageRequiresNoHeaderOnlyLibrary) {
  expect_success("! grep -rE --include='*.cmake' 'cxxopts|glm|robin|nlohmann' usr");
}

TEST_F(Installation, DebianPackagesMatchTheInstallationAndDeclareDependencies) {
  if (run_command("dpkg-query --show libc6").status != 0) GTEST_SKIP() << "this is not a Debian system";
  expect_success("cpack --config '" FROND_PROGRAM_DIRECTORY "/CPackConfig.cmake' -B . >log");
  const std::string dependencies = get_stdout("dpkg-deb --field frond_*.deb Depends");
  for (const char* name :
       {"opencl-icd", "libopencl1", "libsfml-graphics", "libpng", "libexpat", "fonts-open-sans"})
    EXPECT_THAT(dependencies, HasSubstr(name));
  EXPECT_THAT(get_stdout("dpkg-deb --field libfrond-dev_*.deb Depends"),
              testing::Not(testing::ContainsRegex("cxxopts|glm|robin|nlohmann")));
  for (const char* package : {"frond", "libfrond-dev"}) {
    expect_success(fmt::format("dpkg-deb --extract {}_*.deb root", package));
    expect_success(
        fmt::format("dpkg-deb --field {}_*.deb Depends | sed 's/ *[|(][^,]*//g; s/,//g' | "
                    "xargs dpkg-query --show >log",
                    package));
  }
  EXPECT_EQ(get_stdout("cd root/usr && find . | sort"), get_stdout("cd usr && find . | sort"));
  expect_programs_draw_pythagoras("root/usr");
}

}  // namespace
}  // namespace frond

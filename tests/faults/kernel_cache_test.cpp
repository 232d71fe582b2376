#include <unistd.h>

#include <filesystem>
#include <string>

#include "tests/support/cli/command_line_fixture.hpp"

namespace frond {
namespace {

// Each test sets HOME and TMPDIR for the commands that it runs.
class KernelCacheTest : public CommandLineTest {
 protected:
  void SetUp() override { expect_success("mkdir home tmp"); }

  static std::string make_derive_command(const std::string& home_setting) {
    return fmt::format(
        "env -u POCL_CACHE_DIR -u XDG_CACHE_HOME {} TMPDIR=\"$PWD/tmp\" frond derive pythagoras -n 1 "
        "--device cpu",
        home_setting);
  }

  [[nodiscard]] bool has_compiled_kernels(const std::string& directory) const {
    return !get_stdout("find " + directory + " -name '*.so'").empty();
  }

  const std::string expected_word_ = "B[A]A\n";
  const std::string command_with_home_ = make_derive_command("HOME=\"$PWD/home\"");
  const std::string private_directory_ = fmt::format("tmp/frond-{}", geteuid());
};

TEST_F(KernelCacheTest, UsesPrivateTemporaryDirectoryWithoutWritableHome) {
  // Not even root can write in /proc.
  for (const std::string home_setting :
       {"HOME=/proc", "HOME=\"$PWD/missing\"", "-u HOME", "HOME=", "HOME=home"})
    EXPECT_EQ(get_stdout(make_derive_command(home_setting)), expected_word_) << home_setting;
  EXPECT_TRUE(has_compiled_kernels(private_directory_));
  EXPECT_EQ(std::filesystem::status(get_path(private_directory_)).permissions(),
            std::filesystem::perms::owner_all);
  EXPECT_FALSE(std::filesystem::exists(get_path("missing")));
}

TEST_F(KernelCacheTest, IgnoresRelativeOrEmptyXdgCacheHome) {
  for (const std::string value : {"cache", "./cache", "'~/cache'", ""}) {
    expect_success("rm -rf home/.cache && env -u POCL_CACHE_DIR HOME=\"$PWD/home\" XDG_CACHE_HOME=" + value +
                   " frond devices >/dev/null");
    EXPECT_EQ(get_stdout("ls -A"), "home\ntmp\n") << value;
    EXPECT_TRUE(std::filesystem::is_directory(get_path("home/.cache/frond-kernels"))) << value;
  }
}

TEST_F(KernelCacheTest, UsesAbsoluteXdgCacheHome) {
  expect_success(R"(env -u POCL_CACHE_DIR HOME="$PWD/home" XDG_CACHE_HOME="$PWD/cache" frond devices >list)");
  EXPECT_TRUE(std::filesystem::is_directory(get_path("cache/frond-kernels")));
  EXPECT_EQ(get_stdout("ls -A home"), "");
}

TEST_F(KernelCacheTest, HidesRelativeXdgCacheHomeFromDriver) {
  // With no writable directory frond leaves POCL_CACHE_DIR unset, and PoCL reads the XDG variable itself.
  const ProcessResult result = run_command(
      "env -u POCL_CACHE_DIR HOME=/proc TMPDIR=/proc XDG_CACHE_HOME=cache frond devices --device cpu");
  EXPECT_EQ(get_stdout("ls -A"), "home\ntmp\n") << result.err;
}

TEST_F(KernelCacheTest, RejectsWorldWritableOrSymlinkedDirectory) {
  for (const std::string create_command : {"mkdir -m 777 ", "ln -s ../home "}) {
    expect_success(fmt::format("rm -rf tmp/* && {}{}", create_command, private_directory_));
    expect_success("env -u XDG_CACHE_HOME POCL_CACHE_DIR=/proc TMPDIR=tmp frond devices >list");
    EXPECT_EQ(get_stdout("ls -A " + private_directory_ + "/"), "") << create_command;
    EXPECT_EQ(get_stdout("stat -c %a " + private_directory_ + "-*"), "700\n") << create_command;
  }
}

TEST_F(KernelCacheTest, SupportsConcurrentRunsAndRepairsCorruptFiles) {
  EXPECT_EQ(get_stdout(fmt::format("{{ {0} >first & {0} && wait $! && cat first; }}", command_with_home_)),
            expected_word_ + expected_word_);
  ASSERT_TRUE(has_compiled_kernels("home/.cache/frond-kernels"));

  const std::string find_command = "find home '(' -name program.bc -o -name '*.program' -o -name '*.so' ')' ";
  const std::string intact_listing = get_stdout(find_command + "-printf '%p %T@\\n'");
  expect_success("touch -d yesterday home/.cache/frond-kernels/tempfile_old");
  EXPECT_EQ(get_stdout(command_with_home_), expected_word_);
  EXPECT_EQ(get_stdout(find_command + "-printf '%p %T@\\n'"), intact_listing);
  EXPECT_FALSE(std::filesystem::exists(get_path("home/.cache/frond-kernels/tempfile_old")));

  for (const std::string corrupt_command : {"truncate -s 0 $0", "truncate -s -40 $0", "shred -x -n 1 $0",
                                            "truncate -s -4096 $0 && truncate -s +4096 $0"}) {
    expect_success(fmt::format("{} -exec sh -c '{}' {{}} ';'", find_command, corrupt_command));
    EXPECT_EQ(get_stdout(command_with_home_), expected_word_) << corrupt_command;
  }

  const std::string program_glob = "home/.cache/frond-kernels/*.program";
  expect_success("printf damage | dd of=$(echo " + program_glob +
                 ") bs=1 seek=9000 conv=notrunc status=none");
  EXPECT_EQ(get_stdout(command_with_home_), expected_word_);
  EXPECT_EQ(run_command("grep -q damage " + program_glob).status, 1);
}

}  // namespace
}  // namespace frond

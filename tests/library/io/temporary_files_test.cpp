#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iterator>
#include <map>
#include <set>

#include "frond/export.hpp"
#include "tests/support/cli/command_line_fixture.hpp"

namespace frond {
namespace {

constexpr const char* slow_frames_command =
    "frond export slow.lsys -n 9999 --view 0,0,9 --size 99x99 --frames -o f.png";
constexpr const char* spooled_frames_condition =
    "[ -n \"$(find -L /proc/$p/fd -type f -links 0 -size +8k)\" ]";

class TemporaryFileTest : public CommandLineTest {
 protected:
  // Starts `command`, runs `action` once `condition` is true, and returns the exit status of `command`. In
  // `condition` and `action`, $p is its process ID.
  [[nodiscard]] int run_until(const std::string& command, const std::string& condition,
                              const std::string& action) const {
    write_file(get_path(".run"),
               fmt::format("ulimit -c 0; set -m; {} & p=$!; until {} || ! kill -0 $p; do sleep 0.01; done\n"
                           "set +m; {}; wait $p",
                           command, condition, action));
    const int status = run_command("bash .run").status;
    std::filesystem::remove(get_path(".run"));
    return status;
  }

  // Frame 0 is extracted last, and a FIFO with no reader blocks the export there. Frames 1 and 2 then exist
  // as named temporary files.
  [[nodiscard]] int run_until_frames_are_named(const std::string& action) const {
    return run_until("mkfifo f-0000.png; frond export plant -n 2 --size 9x9 --frames -o f.png",
                     "[ -e .frond-*-1.tmp ]", action);
  }
};

TEST_F(TemporaryFileTest, KillDuringWritePreservesExistingFileAndLeavesNoTemporaryFile) {
  write_file(get_path("a.obj"), "old");
  for (const int signal_number : {SIGINT, SIGKILL}) {
    EXPECT_EQ(run_until("frond export dragon -n 21 -o a.obj", "[ -n \"$(find -L /proc/$p/fd -size +1M)\" ]",
                        fmt::format("kill -{} $p", signal_number)),
              128 + signal_number);
    EXPECT_EQ(get_stdout("ls -A && cat a.obj"), "a.obj\nold");
  }
}

TEST_F(TemporaryFileTest, KillDuringFrameRenderingLeavesNoFiles) {
  write_file(get_path("slow.lsys"), "axiom: A\nA -> FA\n");
  for (const int signal_number : {SIGINT, SIGKILL}) {
    EXPECT_EQ(
        run_until(slow_frames_command, spooled_frames_condition, fmt::format("kill -{} $p", signal_number)),
        128 + signal_number);
    EXPECT_EQ(get_stdout("ls -A"), "slow.lsys\n");
  }
}

TEST_F(TemporaryFileTest, TerminatingSignalRemovesNamedTemporaryFiles) {
  for (const int signal_number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    EXPECT_EQ(run_until_frames_are_named(fmt::format("kill -{} $p", signal_number)), 128 + signal_number);
    EXPECT_EQ(get_stdout("ls -A"), "f-0000.png\n");
  }
}

TEST_F(TemporaryFileTest, IgnoredSignalStaysIgnored) {
  EXPECT_EQ(run_until("trap '' HUP INT; frond export dragon -n 16 -o a.obj",
                      "[ -n \"$(find -L /proc/$p/fd -size +1M)\" ]", "kill -HUP $p; kill -INT $p"),
            0);
  EXPECT_EQ(get_stdout("ls -A"), "a.mtl\na.obj\n");
}

TEST_F(TemporaryFileTest, FileSizeLimitIsReportedAsWriteError) {
  expect_success("frond export dragon -n 14 -o a.obj && rm a.*");  // compiles the kernels
  expect_failure("ulimit -f 4000; frond export dragon -n 14 -o a.obj", 1, "'a.obj': File too large");
  EXPECT_EQ(get_stdout("ls -A"), "");
}

TEST_F(TemporaryFileTest, NextExportRemovesStaleTemporaryFiles) {
  EXPECT_EQ(run_until_frames_are_named("kill -KILL $p"), 128 + SIGKILL);
  EXPECT_EQ(get_stdout("ls -A | grep -c '^.frond-'"), "3\n");
  write_file(get_path(".frond-notes-of-my-own1-1.tmp"), "");
  EXPECT_EQ(get_stdout("frond export plant -n 1 -o a.svg && LC_ALL=C ls -A"),
            ".frond-notes-of-my-own1-1.tmp\na.svg\nf-0000.png\n");
}

TEST_F(TemporaryFileTest, KeepsTemporaryFilesOfRunningProcess) {
  EXPECT_EQ(run_until_frames_are_named("frond export plant -n 1 -o a.svg; cat f-0000.png >/dev/null"), 0);
  EXPECT_EQ(get_stdout("ls -A"), "a.svg\nf-0000.png\nf-0001.png\nf-0002.png\n");
}

TEST_F(TemporaryFileTest, FrameCountMayExceedFileDescriptorLimit) {
  write_file(get_path("a.lsys"), "axiom: A\nA -> FA\n");
  EXPECT_EQ(
      get_stdout("ulimit -n 64 && frond export a.lsys -n 99 --view 0,0,9 --size 9x9 --frames -o f.png && "
                 "ls -A | wc -l"),
      "101\n");
}

std::map<int, void (*)(int)> get_signal_handlers() {
  std::map<int, void (*)(int)> handlers;
  for (int signal_number = 1; signal_number <= SIGSYS; ++signal_number) {
    struct sigaction action {};
    sigaction(signal_number, nullptr, &action);
    handlers[signal_number] = action.sa_handler;
  }
  return handlers;
}

std::set<std::string> get_environment_entries() {
  std::set<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.insert(*entry);
  return entries;
}

// Whether loading the driver, compiling kernels and exporting leave the process's state unchanged.
bool is_process_state_preserved() {
  const TemporaryDirectory directory;
  setenv("POCL_CACHE_DIR", directory.get_path().c_str(), 1);
  // Installs non-default handlers: a library could restore the defaults without having saved them.
  std::signal(SIGTERM, [](int) {});
  std::signal(SIGHUP, SIG_IGN);
  const auto expected_handlers = get_signal_handlers();
  const auto expected_environment = get_environment_entries();
  const auto is_unchanged = [&] {
    std::vector<std::string> changed_entries;
    std::ranges::set_symmetric_difference(get_environment_entries(), expected_environment,
                                          std::back_inserter(changed_entries));
    for (const std::string& entry : changed_entries)
      fmt::print(stderr, "changed: {}\n", entry.substr(0, entry.find('=')));
    return changed_entries.empty() && get_signal_handlers() == expected_handlers;
  };
  const std::vector<DeviceInfo> devices = list_devices();
  if (!is_unchanged()) return false;
  const Device device(choose_device(devices, ""));
  const Model model = read_model({"line", "generations: 2\naxiom: F\nF -> FF\n", std::nullopt}, {});
  for (const char* name : {"a.svg", "a.png", "a.obj"})
    export_model(device, model, {.size = ImageSize{9, 9}, .frames = true}, directory.get_path() / name);
  return is_unchanged();
}

TEST(LibraryApiTest, PreservesEnvironmentAndSignalHandlers) {
  // The "threadsafe" style starts a new process, in which no driver is loaded yet.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::_Exit(is_process_state_preserved() ? 0 : 1), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace frond

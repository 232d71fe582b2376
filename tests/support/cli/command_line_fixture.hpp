#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>

#include "tests/support/process.hpp"

namespace frond {

// Runs shell commands in an empty temporary directory, with the built programs on PATH.
class CommandLineTest : public testing::Test {
 protected:
  [[nodiscard]] ProcessResult run_command(const std::string& command) const {
    return run_shell(fmt::format("cd '{}' && PATH='{}':$PATH && {}", directory_.get_path().string(),
                                 FROND_PROGRAM_DIRECTORY, command));
  }

  // Returns the standard output of `command`, and expects exit status 0.
  [[nodiscard]] std::string get_stdout(const std::string& command) const {
    const ProcessResult result = run_command(command);
    EXPECT_EQ(result.status, 0) << command << '\n' << result.err;
    return result.out;
  }

  void expect_success(const std::string& command) const { EXPECT_EQ(get_stdout(command), "") << command; }

  void expect_failure(const std::string& command, int expected_status,
                      const std::string& expected_message) const {
    const ProcessResult result = run_command(command);
    EXPECT_EQ(result.status, expected_status) << command;
    EXPECT_THAT(result.err, testing::HasSubstr(expected_message)) << command;
    EXPECT_EQ(result.out, "") << command;
  }

  [[nodiscard]] std::filesystem::path get_path(const std::string& name) const {
    return directory_.get_path() / name;
  }

 private:
  TemporaryDirectory directory_;
};

}  // namespace frond

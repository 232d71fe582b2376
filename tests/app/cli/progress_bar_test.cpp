#include "app/cli/progress_bar.hpp"
#include "tests/support/cli/command_line_fixture.hpp"

namespace frond {
namespace {

using Seconds = ProgressFormatter::Seconds;
using testing::HasSubstr;
using testing::Not;

TEST(ProgressFormatterTest, ShowsRemainingTimeAfterHalfSecondDelay) {
  ProgressFormatter line;
  EXPECT_EQ(line.update({"writing", 0}, Seconds(0)), std::nullopt);
  EXPECT_EQ(line.update({"writing", 0.01}, Seconds(0.4)), std::nullopt);
  EXPECT_EQ(line.update({"writing", 0.25}, Seconds(10)), "writing [######                  ] 25%, 30 s left");
  EXPECT_EQ(line.update({"writing", 0.26}, Seconds(10.01)), std::nullopt);
  EXPECT_EQ(line.update({"sorting", std::nullopt}, Seconds(600)), "sorting, 10 min so far");
}

TEST(ProgressFormatterTest, KeepsOneOfTwoInterleavedActivitiesAndResetsTimerPerPass) {
  ProgressFormatter line;
  line.update({"drawing", 0}, Seconds(0));
  line.update({"drawing", 0.5}, Seconds(1));
  EXPECT_THAT(*line.update({"writing", 0.1}, Seconds(1.5)), HasSubstr("drawing"));
  line.update({"drawing", 0}, Seconds(100));
  EXPECT_THAT(*line.update({"drawing", 0.5}, Seconds(103)), HasSubstr("50%, 3 s left"));
}

// A delayed pipe reader blocks the export for long enough to show the progress bar.
TEST_F(CommandLineTest, ProgressAppearsOnlyOnTerminalAndIsClearedOnCompletion) {
  const std::string slow_command = "frond export dragon -n 21 -o - | { head -c 1; sleep 0.7; cat; } >a.svg";
  const std::string terminal_output = get_stdout("TERM=xterm script -qec '" + slow_command + "' /dev/null");
  EXPECT_THAT(terminal_output, testing::AllOf(HasSubstr("%"), testing::EndsWith("\r\033[K")));
  EXPECT_EQ(run_command(slow_command).err, "");
  EXPECT_THAT(get_stdout("TERM=xterm script -qec 'frond export dragon -n 21 -o -' /dev/null"
                         " | { head -c 1; sleep 0.7; cat; } | tr -dc '\\033'"),
              Not(HasSubstr("\033")));
}

}  // namespace
}  // namespace frond

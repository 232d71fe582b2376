#include <csignal>

#include "tests/support/cli/command_line_fixture.hpp"

namespace frond {
namespace {

using testing::HasSubstr;
using testing::Not;

using ExportErrorTest = CommandLineTest;

TEST_F(ExportErrorTest, FullDiskIsReportedAndPreservesExistingFiles) {
  for (const std::string name : {"a.svg", "a.png", "a.obj"}) {
    expect_failure(fmt::format("ln -s /dev/full {0} && frond export plant -o {0}", name), 1,
                   "No space left on device");
    expect_success("rm " + name);
  }
  write_file(get_path("a.obj"), "old");
  expect_failure("ln -s /dev/full a.mtl && frond export plant -n 2 -o a.obj", 1, "cannot write 'a.mtl'");
  EXPECT_EQ(get_stdout("ls -A && cat a.obj"), "a.mtl\na.obj\nold");
}

TEST_F(ExportErrorTest, ClosedPipeTerminatesExport) {
  const std::string command = "{ frond export dragon -n 21 -o -; echo $? >status; } | head -c 5; cat status";
  EXPECT_EQ(get_stdout(command), fmt::format("<?xml{}\n", 128 + SIGPIPE));
  const ProcessResult result = run_command("trap '' PIPE; " + command);
  EXPECT_EQ(result.out, "<?xml1\n");
  EXPECT_THAT(result.err, HasSubstr("Broken pipe"));
}

TEST_F(ExportErrorTest, ConcurrentExportsLeaveOneCompleteFile) {
  expect_success(
      "frond export dragon -n 20 -o one.svg && frond export levy -n 19 -o two.svg && "
      "{ frond export dragon -n 20 -o a.svg & frond export levy -n 19 -o a.svg && wait $!; } && "
      "{ cmp -s a.svg one.svg || cmp a.svg two.svg; }");
  EXPECT_EQ(get_stdout("ls -A"), "a.svg\none.svg\ntwo.svg\n");
}

TEST_F(ExportErrorTest, NeverOverwritesInputUnderAnyPath) {
  write_file(get_path("f-0001.png"), "axiom: F\n");
  expect_failure("frond export f-0001.png -n 2 --frames -o f.png", 1, "'f-0001.png' is the grammar itself");
  expect_failure("frond export - -o f-0001.png <f-0001.png", 1, "is the grammar itself");
  expect_failure("ln f-0001.png twin.svg && frond export f-0001.png -o twin.svg", 1, "is the grammar itself");
  EXPECT_EQ(read_file(get_path("f-0001.png")), "axiom: F\n");

  write_file(get_path("model.l"),
             "#include \"part.mtl\"\nLsystem: 1\nderivation length: N\nAxiom: F\nF --> FF\nendlsystem\n");
  write_file(get_path("part.mtl"), "#define N 2\n");
  expect_failure("frond export model.l -o part.obj", 1, "'part.mtl' is a file that the grammar reads");
  EXPECT_EQ(read_file(get_path("part.mtl")), "#define N 2\n");
}

TEST_F(ExportErrorTest, NamesAndCommentsCannotInjectMarkupOrStatements) {
  write_file(get_path("<script>.l"), "]]><script> { ; --><script>\nAngle 4\nAxiom F\n}\n");
  expect_success(
      "frond export '<script>.l' -n 0 -o a.svg && frond export '<script>.l' -n 0 -o a.obj && xmllint --noout "
      "a.svg");
  EXPECT_THAT(get_stdout("cat a.svg a.obj a.mtl"), Not(HasSubstr("<script")));
  expect_failure("frond export plant -o 'a\ncall b.obj'", 1, "line break");
}

}  // namespace
}  // namespace frond

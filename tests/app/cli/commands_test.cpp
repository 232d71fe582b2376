#include <nlohmann/json.hpp>

#include "tests/support/cli/command_line_fixture.hpp"

namespace frond {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST_F(CommandLineTest, DerivePrintsWordStepsAndInterpretation) {
  EXPECT_EQ(get_stdout("frond derive pythagoras -n 2"), "BB[B[A]A]B[A]A\n");
  EXPECT_EQ(get_stdout("frond derive pythagoras -n1 --steps=false --interpreted=false"), "B[A]A\n");
  EXPECT_EQ(get_stdout("frond derive pythagoras -n2 --steps"), "A\nB[A]A\nBB[B[A]A]B[A]A\n");
  EXPECT_EQ(get_stdout("frond derive --generations=1 --interpreted pythagoras"), "F[+F]-F\n");
  EXPECT_EQ(get_stdout("frond derive pythagoras -n 18 | wc -c"), "3145727\n");
  EXPECT_EQ(get_stdout("frond derive pythagoras -n 18 | cksum"),
            get_stdout("frond derive pythagoras -n 18 --steps | tail -n 1 | cksum"));
  EXPECT_EQ(get_stdout(R"(printf 'axiom: A\nA ->\n' | frond derive - -n 1)"), "\n");
}

TEST_F(CommandLineTest, FourLineGrammarExportsAsPythagorasTree) {
  write_file(get_path("tree.txt"), "var:A,B;\nconst: (,);\naxiom:A;\nrules:(B->BB),(A->B[A]A)\n");
  const ProcessResult result = run_command("frond export tree.txt -o -");
  EXPECT_EQ(result.out, get_stdout("frond export pythagoras -o -"));
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("no generation count is given; using 10"), HasSubstr("using 45 degrees")));
}

TEST_F(CommandLineTest, StatsReportsCountsBoundsAndTimings) {
  const auto stats = nlohmann::json::parse(get_stdout("frond stats pythagoras -n 2 --json --repeat 3"));
  EXPECT_THAT(get_stdout("frond devices"), HasSubstr(stats["device"].get<std::string>()));
  EXPECT_EQ(stats["generations"], 2);
  EXPECT_EQ(stats["symbols"], 14);
  EXPECT_EQ(stats["census"], nlohmann::json::parse(R"({"A": 4, "B": 4, "[": 3, "]": 3})"));
  EXPECT_EQ(stats["segments"], 8);
  EXPECT_EQ(stats["length"], 8.0);
  EXPECT_EQ(stats["bounds"],
            nlohmann::json::parse(R"({"min": [-1.707107, 0, 0], "max": [1.707107, 3.707107, 0]})"));
  for (const char* stage : {"count", "scan", "scatter", "turtle"})
    EXPECT_GT(stats["timings_ms"][stage], 0) << stage;
  for (const char* phase : {"derive", "draw"}) EXPECT_GT(stats["wall_ms"][phase], 0) << phase;
  EXPECT_THAT(get_stdout("frond stats pythagoras -n 1 --angle -90"),
              HasSubstr("min [-1.0,0.0,0.0]   max [1.0,1.0,0.0]"));
}

TEST_F(CommandLineTest, PassesOptionSelectsWhereRulesRun) {
  const auto get_passes = [&](const std::string& options) {
    return nlohmann::json::parse(get_stdout("frond stats hogeweg-b -n 12 --json " + options))["passes"];
  };
  EXPECT_EQ(get_passes(""), nlohmann::json::parse(R"({"host": 12, "device": 0})"));
  EXPECT_EQ(get_passes("--passes device"), nlohmann::json::parse(R"({"host": 0, "device": 12})"));
  EXPECT_EQ(get_stdout("frond derive hogeweg-b --passes auto"),
            get_stdout("frond derive hogeweg-b --passes device"));
  expect_failure("frond derive hogeweg-b --passes gpu", 2, "--passes takes auto or device, not 'gpu'");
}

TEST_F(CommandLineTest, DeriveOpensDeviceOnlyWhenNeeded) {
  const std::string derive = "env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS=. frond derive ";
  EXPECT_EQ(get_stdout(derive + "anabaena"), get_stdout("frond derive anabaena"));
  for (const char* arguments : {"anabaena --passes device", "anabaena --device gpu", "pythagoras"})
    expect_failure(derive + arguments, 1, "OpenCL");
}

TEST_F(CommandLineTest, CheckNeedsNoDeviceAndContinuesAfterInvalidFile) {
  write_file(get_path("bad.lsys"), "axiom: F\nangle: wide\n");
  const ProcessResult result = run_command("OCL_ICD_VENDORS=. frond check bad.lsys pythagoras -n 28");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.out, "pythagoras: generation 28 has 4563402750 symbols and 4026531840 segments\n");
  EXPECT_THAT(result.err, HasSubstr("bad.lsys:2:8: error: "));
}

TEST_F(CommandLineTest, CountOfOneUsesSingularNoun) {
  EXPECT_THAT(get_stdout("frond check pythagoras -n 0"), testing::EndsWith("has 1 symbol and 1 segment\n"));
  EXPECT_THAT(get_stdout("frond explain pythagoras -n 1"), testing::HasSubstr("The word has 1 symbol:"));
}

TEST_F(CommandLineTest, ExplainPrintsEachWorkGroup) {
  EXPECT_THAT(get_stdout("frond explain pythagoras -n 3"), HasSubstr(R"(group  input     count  offset  output
    0  BB[B[A]A     19       0  BBBB[BB[B[A]A]B[A]A
    1  ]B[A]A       15      19  ]BB[B[A]A]B[A]A
)"));
  expect_failure("frond explain pythagoras -n 20", 1, "try a smaller -n");
}

TEST_F(CommandLineTest, DevicesFlagsDefaultAndSuggestsDriverOnlyWithoutGpu) {
  const std::string listing = get_stdout("frond devices");
  EXPECT_EQ(get_stdout("frond devices | grep -c '^[*]'"), "1\n");
  EXPECT_NE(listing.find("(GPU,") == std::string::npos,
            listing.find("nvidia-opencl-icd") == std::string::npos);
}

TEST_F(CommandLineTest, HelpListsCommandsAndOptions) {
  EXPECT_THAT(get_stdout("frond --help"), AllOf(HasSubstr("frond export"), HasSubstr("pythagoras")));
  EXPECT_THAT(get_stdout("frond stats --help"), AllOf(HasSubstr("--repeat"), Not(HasSubstr("--view"))));
}

TEST_F(CommandLineTest, LinksNoGuiLibrary) {
  EXPECT_THAT(get_stdout("ldd \"$(command -v frond)\""),
              AllOf(HasSubstr("libOpenCL"), Not(HasSubstr("sfml")), Not(HasSubstr("libGL")),
                    Not(HasSubstr("libX11"))));
}

TEST_F(CommandLineTest, RuntimeErrorsReportTheirCause) {
  write_file(get_path("typo.lsys"), "axiom: F\nF -> F[+F]]F\n");
  write_file(get_path("split.lsys"), "axiom: P A\nP -> [\nA -> F ] A\n");
  expect_failure("frond stats typo.lsys", 1, "typo.lsys:2:11: error: ");
  expect_failure("frond stats typo.lsys", 1, "F -> F[+F]]F\n          ^\n");
  expect_failure("frond stats split.lsys -n 2", 1, "by generation 2 there is an unmatched ']'");
  expect_failure("frond derive missing.lsys", 1, "cannot read 'missing.lsys': no such file");
  expect_failure("frond derive .", 1, "cannot read '.': Is a directory");
  expect_failure("frond derive /dev/zero", 1, "/dev/zero: error: ");
  expect_failure("OCL_ICD_FILENAMES= OCL_ICD_VENDORS=. frond stats pythagoras", 1,
                 "no OpenCL driver is installed");
  expect_failure("frond stats pythagoras --device abacus", 1, "no OpenCL device matches 'abacus'");
  expect_failure("frond stats pythagoras -D ratio=2", 1, "unknown constant 'ratio'");
  expect_failure("frond derive pythagoras >/dev/full", 1, "No space left on device");
  for (const std::string command : {"derive", "derive --steps", "stats"}) {
    expect_failure("frond " + command + " pythagoras -n 40", 1, "2.5e13 symbols");
    expect_failure("frond " + command + " pythagoras -n 1000000", 1,
                   "generation 38 is the largest within it");
  }
}

TEST_F(CommandLineTest, UsageErrorsExitWithStatus2) {
  expect_failure("frond", 2, "no command");
  expect_failure("frond grow plant", 2, "no command 'grow'");
  expect_failure("frond derive", 2, "needs a grammar");
  expect_failure("frond derive plant dragon", 2, "does not expect 'dragon'");
  expect_failure("frond derive plant --json", 2, "json");
  expect_failure("frond derive plant --angle=+-5", 2, "--angle takes a number");
  expect_failure("frond export plant -o a.svg --view=+-1,0,5", 2, "X of a view is a number");
  expect_failure("frond derive plant -n -1", 2, "--generations takes an integer");
  expect_failure("frond derive plant -n 2.5", 2, "not '2.5'");
  expect_failure("frond derive plant --angle nan", 2, "--angle takes a number");
  expect_failure("frond stats plant --repeat 0", 2, "--repeat");
  expect_failure("frond export plant", 2, "needs -o");
  expect_failure("frond export plant -o plant.gif", 2, ".svg or .png");
  expect_failure("frond export plant -o p.png --size 100", 2, "WxH");
  expect_failure("frond export plant -o p.png --size 0x10", 2, "from 1 to 32768");
  expect_failure("frond export plant -o p.png --view 0,0,0", 2, "WIDTH");
}

}  // namespace
}  // namespace frond

#include "language/source/number_format.hpp"
#include "tests/support/cli/command_line_fixture.hpp"

namespace frond {
namespace {

using ExportLimitTest = CommandLineTest;

TEST_F(ExportLimitTest, RejectsPredictedSizeWithoutDeviceAndSuggestsOptions) {
  const std::string command = "OCL_ICD_FILENAMES= OCL_ICD_VENDORS=. frond export ";
  for (const char* expected_fragment :
       {"generation 26 has 67,108,864 segments, and the limit for an SVG is 50,000,000", "--detail 1 ",
        "--view X,Y,WIDTH", "-n 25 fits", "--max-segments"}) {
    expect_failure(command + "dragon -n 26 -o a.svg", 1, expected_fragment);
  }
  expect_failure(command + "dragon -n 1000000 -o a.svg", 1, "9.9e301029 segments");
  expect_failure(command + "dragon -n 26 --view 0,0,9 -o a.obj", 1, "the limit for an OBJ");
  expect_failure(command + "hilbert-3d -n 12 --view 0,0,9 -o a.svg", 1, "-n 8 fits");
  EXPECT_EQ(get_stdout("ls -A"), "");
}

TEST_F(ExportLimitTest, MaxSegmentsSetsLimitExceptForPng) {
  expect_success("frond export dragon -n 5 --max-segments 32 -o a.svg");
  expect_failure("frond export dragon -n 5 --max-segments 31 -o a.svg", 1, "-n 4 fits");
  expect_success("frond export dragon -n 5 --max-segments 31 --size 9x9 -o a.png");
  expect_failure("frond export dragon --max-segments many -o a.svg", 2, "--max-segments takes an integer");
}

TEST_F(ExportLimitTest, RejectsUnpredictableSizeAfterCounting) {
  write_file(get_path("chance.lsys"), "axiom: F\nF -> F+F : 1\nF -> F-F : 1\n");
  for (const std::string name : {"a.svg", "a.obj"})
    expect_failure("frond export chance.lsys -n 10 --max-segments 1000 -o " + name, 1, "generation 10 has");
  expect_failure("frond export dragon -n 12 --view 0,0,500 --max-segments 1000 -o a.svg", 1, "in this image");
  EXPECT_EQ(get_stdout("ls -A"), "chance.lsys\n");
}

TEST_F(ExportLimitTest, CountsShapesAndPolygonVertices) {
  write_file(get_path("dots.lsys"), "axiom: A\nA -> AA\ninterpret:\nA -> f@o");
  expect_success("frond export dots.lsys -n 5 --max-segments 32 -o a.svg");
  for (const char* expected_fragment : {"-n 25 fits", "each disc, sphere, polygon and corner"})
    expect_failure("OCL_ICD_FILENAMES= OCL_ICD_VENDORS=. frond export dots.lsys -n 26 -o a.svg", 1,
                   expected_fragment);

  // One polygon with 33 vertices.
  write_file(get_path("ring.lsys"), "angle: 10\naxiom: {A}\nA -> AA\ninterpret:\nA -> f+");
  for (const std::string name : {"a.svg", "a.obj"}) {
    expect_success("frond export ring.lsys -n 5 --max-segments 34 -o " + name);
    expect_failure("frond export ring.lsys -n 5 --max-segments 33 -o " + name, 1, "-n 4 fits");
  }
}

TEST_F(ExportLimitTest, WarnsWhenSvgExceedsLibrsvgLimit) {
  write_file(get_path("motley.lsys"),
             "axiom: A\nA -> AA\ninterpret:\nA -> '(random(0,255),random(0,255),random(0,255))F+(91)");
  const auto get_export_stderr = [&](const std::string& generation) {
    return run_command("frond export motley.lsys -o a.svg -n " + generation).err;
  };
  EXPECT_THAT(get_export_stderr("10"), testing::Not(testing::HasSubstr("librsvg")));
  const std::string stderr_text = get_export_stderr("20");
  const std::string path_count = format_count(std::stoull(get_stdout("grep -c '<path' a.svg")));
  EXPECT_THAT(stderr_text,
              testing::HasSubstr("this SVG has " + path_count + " paths, more than librsvg opens"));
}

TEST_F(ExportLimitTest, RejectsTooNarrowViewAndSuggestsValidWidth) {
  for (const char* grammar : {"leafy-bush -n 3", "plant"}) {
    const std::string command = fmt::format("frond export {} --size 9x9 -o a.png --view 0,0,", grammar);
    const ProcessResult result = run_command(command + "1e-40");
    EXPECT_EQ(result.status, 1);
    ASSERT_THAT(result.err, testing::HasSubstr("the narrowest is"));
    expect_success(command + result.err.substr(result.err.rfind(' ') + 1));
  }
}

}  // namespace
}  // namespace frond

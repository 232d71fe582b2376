#include <nlohmann/json.hpp>
#include <string>

#include "tests/faults/shim.hpp"
#include "tests/support/cli/command_line_fixture.hpp"
#include "tests/support/image_comparison.hpp"

namespace frond {
namespace {

// The test parameter holds the shim's environment variables.
class SmallDeviceTest : public CommandLineTest, public testing::WithParamInterface<const char*> {
 protected:
  static std::string get_shim_prefix() { return make_shim_prefix(GetParam()); }

  void expect_same_output(const std::string& command) const {
    EXPECT_EQ(get_stdout(get_shim_prefix() + command), get_stdout(command)) << command;
  }

  void expect_same_image(const std::string& command) const {
    expect_success(command + " --size 200x200 -o usual.png");
    expect_success(get_shim_prefix() + command + " --size 200x200 -o small.png");
    EXPECT_TRUE(check_images_similar(read_png(get_path("small.png")), read_png(get_path("usual.png"))))
        << command;
  }
};

TEST_P(SmallDeviceTest, IsListedWithShimProperties) {
  const std::string devices = get_stdout(get_shim_prefix() + "frond devices");
  EXPECT_THAT(devices, testing::HasSubstr("(GPU, "));
  EXPECT_THAT(devices, testing::ContainsRegex("at most 256(.0)? MiB in one buffer"));
}

TEST_P(SmallDeviceTest, DerivesSameWords) {
  for (const std::string grammar : {"pythagoras", "stochastic-weeds", "hogeweg-a", "row-of-trees"})
    expect_same_output("frond derive --passes device " + grammar);
}

TEST_P(SmallDeviceTest, RendersSameImages) {
  expect_same_image("frond export plant");
  expect_same_image("frond export leafy-bush -n 5");
}

TEST_P(SmallDeviceTest, StreamsGeometryLargerThanMaxBuffer) {
  // 2^25 segments occupy 512 MiB.
  write_file(get_path("long.lsys"), "generations: 12\nangle: 90\naxiom: F+F\nF -> F+F-F-F\n");
  const auto expected = nlohmann::json::parse(get_stdout("frond stats long.lsys --json"));
  const auto actual = nlohmann::json::parse(get_stdout(get_shim_prefix() + "frond stats long.lsys --json"));
  EXPECT_EQ(actual.at("segments"), 2 << 24);
  for (const char* field : {"symbols", "census", "length", "bounds"})
    EXPECT_EQ(actual.at(field), expected.at(field)) << field;
}

using ApproximateDivisionTest = CommandLineTest;

TEST_F(ApproximateDivisionTest, DoesNotChangeDerivedWord) {
  write_file(get_path("a.lsys"),
             "generations: 1\naxiom: A(41)A(47)\nA(x) -> F(floor(x/x), floor(sqrt(x*x)))\n");
  // Uses a separate cache, because the cache key is computed before the shim modifies the source.
  const std::string command = "POCL_CACHE_DIR=$PWD frond derive a.lsys --device cpu --passes device";
  EXPECT_EQ(get_stdout(make_shim_prefix("SHIM_DIVISION=approximate") + command), "F(1,41)F(1,47)\n");
  EXPECT_EQ(get_stdout(make_shim_prefix("SHIM_DIVISION=undeclared") + command), "F(0,40)F(0,46)\n")
      << "the shim has no effect";
}

INSTANTIATE_TEST_SUITE_P(Each, SmallDeviceTest,
                         testing::Values("SHIM_GROUP=32 SHIM_LOCAL=32", "SHIM_GROUP=64 SHIM_LOCAL=16",
                                         "SHIM_GROUP=64 SHIM_LOCAL=32"));

}  // namespace
}  // namespace frond

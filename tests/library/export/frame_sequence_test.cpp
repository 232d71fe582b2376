#include <algorithm>

#include "tests/support/cli/command_line_fixture.hpp"
#include "tests/support/image_comparison.hpp"

namespace frond {
namespace {

struct ForegroundStats {
  std::size_t top_row = SIZE_MAX;
  std::size_t last_pixel_index = 0;  // last foreground pixel, in row-major order
  std::size_t pixel_count = 0;
};

class FrameSequenceTest : public CommandLineTest {
 protected:
  [[nodiscard]] ForegroundStats measure_foreground(int frame_index) const {
    const Image image = read_png(get_path(fmt::format("f-{:04}.png", frame_index)));
    ForegroundStats stats;
    for (std::size_t index = 0; index < image.pixels.size(); ++index) {
      if (image.pixels[index].blue < 150)
        stats = {std::min(stats.top_row, index / image.size.width), index, stats.pixel_count + 1};
    }
    return stats;
  }
};

TEST_F(FrameSequenceTest, RootStaysFixedAndLastFrameMatchesSingleExport) {
  expect_success(
      "frond export plant -n 4 --size 200x200 --frames -o f.png && frond export plant -n 4 --size 200x200 -o "
      "z.png");
  EXPECT_EQ(get_stdout("ls -A"), "f-0000.png\nf-0001.png\nf-0002.png\nf-0003.png\nf-0004.png\nz.png\n");
  EXPECT_EQ(measure_foreground(0).pixel_count, 0U);
  for (int frame_index = 2; frame_index <= 4; ++frame_index) {
    EXPECT_LT(measure_foreground(frame_index).top_row, measure_foreground(frame_index - 1).top_row);
    EXPECT_EQ(measure_foreground(frame_index).last_pixel_index, measure_foreground(1).last_pixel_index);
  }
  expect_success("cmp f-0004.png z.png");
}

TEST_F(FrameSequenceTest, LineWidthAndRootStayFixedIn3d) {
  write_file(get_path("a.lsys"), "angle: 40\norbit: 50 20\naxiom: &FA\nA -> FA\n");
  expect_success("frond export a.lsys -n 3 --size 600x600 --frames -o f.png");
  EXPECT_EQ(measure_foreground(0).last_pixel_index, measure_foreground(3).last_pixel_index);
  EXPECT_NEAR(static_cast<double>(measure_foreground(3).pixel_count) /
                  static_cast<double>(measure_foreground(0).pixel_count),
              4, 0.3);
}

TEST_F(FrameSequenceTest, CameraFitsGenerationLargerThanLast) {
  write_file(get_path("a.lsys"), "axiom: F(8)\nF(x) -> F(x/2)\n");
  expect_success("frond export a.lsys -n 2 --size 100x100 --frames -o f.png");
  EXPECT_NEAR(static_cast<double>(measure_foreground(0).top_row), 4, 1);
  EXPECT_NEAR(static_cast<double>(measure_foreground(2).top_row), 73, 1);
}

TEST_F(FrameSequenceTest, WritesAllFramesOrNone) {
  write_file(get_path("f-0000.png"), "old");
  expect_failure("mkdir f-0002.png && frond export plant -n 3 --frames -o f.png", 1,
                 "cannot write 'f-0002.png'");
  EXPECT_EQ(get_stdout("ls -A && cat f-0000.png"), "f-0000.png\nf-0002.png\nold");
  expect_failure(
      "rmdir f-0002.png && ln -s /dev/full f-0001.png && frond export plant -n 3 --frames --force -o f.png",
      1, "cannot write 'f-0001.png'");
  EXPECT_EQ(get_stdout("ls -A && cat f-0000.png"), "f-0000.png\nf-0001.png\nold");
  expect_failure("frond export plant -n 10000 --frames -o f.png", 1, "frames go up to generation 9999");
}

}  // namespace
}  // namespace frond

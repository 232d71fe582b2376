#include <algorithm>
#include <cmath>
#include <set>

#include "tests/support/cli/command_line_fixture.hpp"
#include "tests/support/cli/svg_stroke_stats.hpp"

namespace frond {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr double tolerance_mm = 0.04;

bool is_point_on_line(const Line& line, const Vector& point) {
  // Early rejection on x: the caller tests all pairs, and most lines are far from `point`.
  const double from_offset_x = line.from.x - point.x;
  const double to_offset_x = line.to.x - point.x;
  if ((from_offset_x > tolerance_mm && to_offset_x > tolerance_mm) ||
      (from_offset_x < -tolerance_mm && to_offset_x < -tolerance_mm))
    return false;
  const Vector direction = line.to - line.from;
  const double fraction =
      std::clamp(glm::dot(point - line.from, direction) / glm::dot(direction, direction), 0.0, 1.0);
  return glm::distance(point, line.from + direction * fraction) < tolerance_mm;
}

// Samples two points on each line of `sampled`. Returns the minimum and maximum number of lines of `covering`
// that pass through a sample.
std::pair<std::ptrdiff_t, std::ptrdiff_t> compute_coverage_range(const StrokeStats& sampled,
                                                                 const StrokeStats& covering) {
  std::set<std::ptrdiff_t> counts;
  for (const Line& line : sampled.lines) {
    for (const double fraction : {0.237, 0.781}) {
      const Vector point = glm::mix(line.from, line.to, fraction);
      counts.insert(std::ranges::count_if(
          covering.lines, [&](const Line& candidate) { return is_point_on_line(candidate, point); }));
    }
  }
  return {*counts.begin(), *counts.rbegin()};
}

class PlotterExportTest : public CommandLineTest {
 protected:
  [[nodiscard]] StrokeStats export_page(const std::string& grammar) const {
    return measure_svg_strokes(get_stdout("frond export " + grammar + " --page A4 -o -"));
  }
  [[nodiscard]] StrokeStats export_plot(const std::string& grammar) const {
    return export_page(grammar + " --plotter");
  }

  // The scale is 10 mm per turtle step.
  [[nodiscard]] StrokeStats export_word_plot(const std::string& word) const {
    write_file(get_path("a.lsys"), "generations: 0\nangle: 90\naxiom: " + word + "\n");
    return export_plot("a.lsys --view 0,0,19");
  }
};

TEST_F(PlotterExportTest, DragonIsOneStrokeInOnePath) {
  const StrokeStats plot = export_plot("dragon -n 14");
  EXPECT_EQ(plot.stroke_count, 1U);
  EXPECT_NEAR(plot.length / export_page("dragon -n 14").length, 1, 1e-4);
  EXPECT_EQ(get_stdout("frond export dragon -n 14 --plotter -o - | grep -c '<path'"), "1\n");
}

TEST_F(PlotterExportTest, PenroseTilingDrawsEveryEdgeExactlyOnce) {
  const StrokeStats page = export_page("penrose");
  const StrokeStats plot = export_plot("penrose");
  EXPECT_GT(compute_coverage_range(page, page).second, 1);
  EXPECT_EQ(compute_coverage_range(page, plot), std::pair(1L, 1L));
  EXPECT_EQ(compute_coverage_range(plot, plot), std::pair(1L, 1L));
  EXPECT_GE(compute_coverage_range(plot, page).first, 1);
}

TEST_F(PlotterExportTest, PlantHalvesPenUpDistanceWithSameGeometry) {
  const StrokeStats page = export_page("plant -n 6");
  const StrokeStats plot = export_plot("plant -n 6");
  EXPECT_LT(plot.pen_up_distance, page.pen_up_distance / 2);
  EXPECT_GE(compute_coverage_range(page, plot).first, 1);
  EXPECT_GE(compute_coverage_range(plot, page).first, 1);
  EXPECT_EQ(plot.first_stroke_width, page.first_stroke_width);
}

TEST_F(PlotterExportTest, DeduplicatesReversedAndPartlyOverlappingStrokes) {
  for (const std::string turn : {"", "+", "+(33)"}) {
    const StrokeStats plot = export_word_plot(turn + "F(3)|F(1.5)|F(4)|f(5)|F(0.25)");
    EXPECT_NEAR(plot.length, 55, 0.1) << turn;
    EXPECT_EQ(plot.stroke_count, 1U) << turn;
  }
}

TEST_F(PlotterExportTest, FillsAndDiscsBecomeOutlinesWithSharedEdges) {
  EXPECT_NEAR(export_word_plot("{f+f+f+f+}-f+{f+f+f+f+}").length, 70, 0.1);
  EXPECT_NEAR(export_word_plot("@o(2)").length, 62.83, 0.1);
  EXPECT_THAT(get_stdout("frond export a.lsys --plotter -o -"), Not(HasSubstr("fill=\"#")));
}

TEST_F(PlotterExportTest, WritesOneLayerPerPenAndMergesSimilarColours) {
  write_file(get_path("a.lsys"),
             "generations: 0\nangle: 90\naxiom: '(200,0,0)F'(0,0,250)F'(220,0,0)F'(0,250,9)[F]F(0)\n");
  const auto get_layer_colours = [&](int pen_count) {
    return get_stdout(fmt::format(
        "frond export a.lsys --plotter --pens {} -o a.svg && xmllint --xpath "
        "'/*/*[@*[name()=\"inkscape:groupmode\"]=\"layer\"]/@stroke' a.svg | tr -dc '#0-9a-f\\n' | cut -c2-",
        pen_count));
  };
  EXPECT_EQ(get_layer_colours(9), "#00fa09\n#0000fa\n#dc0000\n#c80000\n");
  EXPECT_EQ(get_layer_colours(3), "#00fa09\n#0000fa\n#d20000\n");
  EXPECT_EQ(get_layer_colours(1).size(), 8U);
}

}  // namespace
}  // namespace frond

// Numerical precision of geometry that is far from the origin, or has a very small or large scale.

#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/support/cli/command_line_fixture.hpp"
#include "tests/support/image_comparison.hpp"

namespace frond {
namespace {

constexpr std::string_view parametric_snowflake =
    "F(1)--F(1)--F(1)\nF(x) -> F(x/3)+F(x/3)--F(x/3)+F(x/3)\ngenerations: 5\n";

class PrecisionTest : public CommandLineTest {
 protected:
  void write_grammar_file(const std::string& name, std::string_view prefix, std::string_view body) const {
    write_file(get_path(name + ".lsys"), fmt::format("angle: 60\naxiom: {}{}", prefix, body));
  }

  // Expects the PNG and SVG exports of `body` to be the same after `far_prefix` as after `near_prefix`.
  void expect_same_images(std::string_view far_prefix, std::string_view near_prefix,
                          std::string_view body) const {
    SCOPED_TRACE(fmt::format("{}{}", far_prefix, body));
    write_grammar_file("far", far_prefix, body);
    write_grammar_file("near", near_prefix, body);
    expect_success(
        "for name in far near; do frond export $name.lsys --size 400x400 -o $name.png && frond export "
        "$name.lsys --size 400x400 -o - | rsvg-convert -o $name-svg.png || exit; done");
    EXPECT_TRUE(check_images_similar(read_png(get_path("far.png")), read_png(get_path("near.png"))));
    EXPECT_TRUE(check_images_similar(read_png(get_path("far-svg.png")), read_png(get_path("near-svg.png"))));
  }
};

TEST_F(PrecisionTest, ImageIsIndependentOfDistanceFromOrigin) {
  for (const char* distance : {"1e5", "1e7", "1e9"})
    expect_same_images(fmt::format("+(37)f({})", distance), "+(37)f(0)", parametric_snowflake);
  // Covers LOD traversal, polygons and discs, 3D, and tropism.
  for (const char* body :
       {"\"(0.001)F--F--F\nF -> F+F--F+F\ngenerations: 5\n",
        "\"(1e-5)F--F--F\nF -> F+F--F+F\ngenerations: 10\n", "{f(1)+f(1)+f(1)}'@o(0.5)\ngenerations: 0\n",
        "F(1)[&F(1)]/[+F(1)@O(0.3)]{f(1)+f(1)}\ngenerations: 0\n",
        "F(1)[+F(1)F(1)]F(1)\ntropism: 1 0 0 0.3\ngenerations: 0\n"})
    expect_same_images("+(37)f(1e7)", "+(37)f(0)", body);
  expect_same_images("&(20)f(1e7)", "&(20)f(0)", parametric_snowflake);
}

TEST_F(PrecisionTest, ImageIsIndependentOfScale) {
  for (const char* scale : {"1e-8", "1e12"})
    expect_same_images(fmt::format("\"({})", scale), "\"(1)", "F(1)f(1)F(1)+f(1)F(1)+F(2)\ngenerations: 0\n");
}

TEST_F(PrecisionTest, PreservesTurtleCoordinates) {
  write_grammar_file("far", "f(1e7)", "F(0.25)-(90)F(0.5)\ngenerations: 0\n");
  const auto bounds = nlohmann::json::parse(get_stdout("frond stats far.lsys --json")).at("bounds");
  EXPECT_EQ(bounds, nlohmann::json::parse(R"({"min": [0, 1e7, 0], "max": [0.5, 10000000.25, 0]})"));

  write_grammar_file("oblique", "+(37)f(1e7)", "F(1)\ngenerations: 0\n");
  const auto oblique_bounds =
      nlohmann::json::parse(get_stdout("frond stats oblique.lsys --json")).at("bounds");
  EXPECT_NEAR(oblique_bounds.at("max").at(0).get<double>(), -6018150.23152, 1e-4);
  EXPECT_NEAR(oblique_bounds.at("min").at(1).get<double>(), 7986355.10047, 1e-4);

  write_grammar_file("near", "f(0)", "F(0.25)-(90)F(0.5)\ngenerations: 0\n");
  expect_success(
      "frond export far.lsys --view 0.125,10000000.125,0.5 --size 99x99 -o far.png && "
      "frond export near.lsys --view 0.125,0.125,0.5 --size 99x99 -o near.png && frond export far.lsys -o "
      "far.obj");
  EXPECT_TRUE(check_images_similar(read_png(get_path("far.png")), read_png(get_path("near.png"))));

  std::istringstream heights(get_stdout("awk '$1 == \"v\" { print $3 }' far.obj | sort -g | sed -n '1p;$p'"));
  double min_height = 0;
  double max_height = 0;
  heights >> min_height >> max_height;
  EXPECT_NEAR(min_height, 1e7, 0.01);
  EXPECT_NEAR(max_height, 1e7 + 0.25, 0.01);
}

TEST_F(PrecisionTest, ReportsDistanceBeyondPrecisionLimit) {
  write_grammar_file("far", "f(1e15)", parametric_snowflake);
  expect_failure("frond export far.lsys -o far.png", 1, "1e+15 steps from the turtle's start");
  write_grammar_file("dots", "+(37)f(5)", "@o+f(1)|f(1)@o\ngenerations: 0\n");
  expect_success("frond export dots.lsys -o dots.png");
}

}  // namespace
}  // namespace frond

// Tests the turtle commands on short words whose expected primitives are computed by hand.

#include <gmock/gmock.h>

#include <cmath>

#include "kernels/geometry/geometry_stats.hpp"
#include "kernels/primitives/bracket_scan.hpp"
#include "kernels/scene/geometry_stream.hpp"
#include "tests/support/geometry_assertions.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/test_grammars.hpp"

namespace frond {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Field;

// Uses an angle of 90 degrees. Also compares with the reference turtle, so assertions on the result cover
// both.
reference::Geometry compute_checked_geometry(const Grammar& grammar,
                                             Colouring colouring = Colouring::by_turtle) {
  EXPECT_TRUE(check_turtle_output(get_test_device(), grammar, 0, 90, colouring));
  return read_geometry(get_test_device(),
                       generate_geometry(get_test_device(), grammar, {{0}, {90, colouring}}));
}

reference::Geometry compute_checked_geometry(const std::string& word, const std::string& settings = "") {
  SCOPED_TRACE(word);
  return compute_checked_geometry(parse_test_grammar(settings + "axiom: " + word));
}

auto is_near_point(double x, double y, double z = 0) {
  return testing::FieldsAre(DoubleNear(x, 1e-5), DoubleNear(y, 1e-5), DoubleNear(z, 1e-5));
}

auto has_step(double x, double y, double z = 0) {
  return Field(&reference::Primitive::step, is_near_point(x, y, z));
}
auto has_size(double size) { return Field(&reference::Primitive::size, DoubleNear(size, 1e-6)); }
auto has_colour(std::int32_t index) {
  return testing::AllOf(Field(&reference::Primitive::palette_index, index),
                        Field(&reference::Primitive::rgb, std::nullopt));
}
auto has_colour(Colour colour) { return Field(&reference::Primitive::rgb, colour); }

TEST(TurtleCommandTest, AppliesEachRotation) {
  EXPECT_THAT(compute_checked_geometry("F[+F][-F][^F][&F][|F][\\+F][/+F]").primitives,
              ElementsAre(has_step(0, 1), has_step(-1, 0), has_step(1, 0), has_step(0, 0, 1),
                          has_step(0, 0, -1), has_step(0, -1), has_step(0, 0, 1), has_step(0, 0, -1)));
  EXPECT_THAT(compute_checked_geometry("|^F").primitives, ElementsAre(has_step(0, 0, 1)));
  EXPECT_THAT(compute_checked_geometry("+(30)F(2)-(-60)F(-3)").primitives,
              ElementsAre(has_step(-1, std::sqrt(3)), has_step(3, 0)));
}

TEST(TurtleCommandTest, RollsToHorizontalUnlessHeadingIsVertical) {
  EXPECT_THAT(compute_checked_geometry("^/(37)$[+F]^F").primitives,
              ElementsAre(has_step(1, 0), has_step(0, 1)));
  EXPECT_THAT(compute_checked_geometry("/$+F").primitives, ElementsAre(has_step(0, 0, -1)));
}

TEST(TurtleCommandTest, AppliesTropismOnlyAfterDrawnSteps) {
  EXPECT_THAT(compute_checked_geometry("-fFF", "tropism: 0 -2 0 0.25\n").primitives,
              ElementsAre(has_step(1, 0), has_step(std::cos(0.5), -std::sin(0.5))));
}

TEST(TurtleCommandTest, OutputIs3dOnlyWith3dCommandsOrTropism) {
  EXPECT_FALSE(compute_checked_geometry("F(2)+!'{F|F}").is_3d);
  EXPECT_FALSE(compute_checked_geometry("F+F", "tropism: 1 1 0 0.1\n").is_3d);
  EXPECT_TRUE(compute_checked_geometry("F+F", "tropism: 0 0 1 0.1\n").is_3d);
  EXPECT_TRUE(compute_checked_geometry("F+F/").is_3d);
}

TEST(TurtleCommandTest, ScalesStepLength) {
  EXPECT_THAT(compute_checked_geometry("[\"(2)F\"(3)F(0.5)+]\"F").primitives,
              ElementsAre(has_step(0, 2), has_step(0, 3), has_step(0, 0.7)));
  EXPECT_THAT(compute_checked_geometry("F[\"(0)F\"(5)F+]\"(-2)F\"(-1)F").primitives,
              ElementsAre(has_step(0, 1), has_step(0, 0), has_step(0, 0), has_step(0, -2), has_step(0, 2)));
}

TEST(TurtleCommandTest, SetsLineWidth) {
  EXPECT_THAT(compute_checked_geometry("F[!F!(10)F!F]F!(-1)F!(0)!F").primitives,
              ElementsAre(has_size(1), has_size(0.7), has_size(10), has_size(7), has_size(1), has_size(0),
                          has_size(0)));
}

TEST(TurtleCommandTest, SetsPaletteIndexAndRgbColour) {
  const Colour rgb{255, 0, 11};
  EXPECT_THAT(compute_checked_geometry("F['F'(4.9)F'F]F'(300,-4,10.6)F'F'(-0.5)F").primitives,
              ElementsAre(has_colour(0), has_colour(1), has_colour(4), has_colour(5), has_colour(0),
                          has_colour(rgb), has_colour(rgb), has_colour(-1)));
}

TEST(TurtleCommandTest, ColoursByBracketDepth) {
  EXPECT_THAT(
      compute_checked_geometry(parse_test_grammar("axiom: F[+F[F]F]F"), Colouring::by_depth).primitives,
      ElementsAre(has_colour(0), has_colour(1), has_colour(2), has_colour(1), has_colour(0)));
}

TEST(TurtleCommandTest, DiscsAndSpheresUseWidthOrScaledDiameter) {
  const std::string word = "!(3)\"(2)F@o@o(4)@o(-1)";
  const auto has_diameter = [](double size) {
    return testing::AllOf(has_size(size), Field(&reference::Primitive::size_is_absolute, true));
  };
  EXPECT_THAT(compute_checked_geometry(word).primitives,
              ElementsAre(has_size(3), has_size(3), has_diameter(8), has_diameter(0)));
  const GeometryStats stats = compute_geometry_stats(
      get_test_device(),
      generate_geometry(get_test_device(), parse_test_grammar("axiom: " + word), {{0}, {90}}));
  EXPECT_THAT(stats.bounds.min, is_near_point(-4, -2));
  EXPECT_THAT(stats.bounds.max, is_near_point(4, 6));
  EXPECT_THAT(compute_checked_geometry("F^@o(1)@O(1)").primitives,
              ElementsAre(has_step(0, 1), has_step(0, -1), has_step(0, 0)));
}

TEST(TurtleDiscTest, HasTightBoundsAtAnyTilt) {
  for (const double tilt : {0.0, 0.01, 30.0, 89.99, 90.0}) {
    EXPECT_TRUE(check_turtle_output(get_test_device(), parse_test_grammar("axiom: ^@o(100)"), 0, tilt))
        << tilt;
  }
}

TEST(TurtlePolygonTest, StartsAtOriginOfFirstEdge) {
  const reference::Geometry geometry = compute_checked_geometry("f{f-F-f'}");
  EXPECT_THAT(geometry.vertices, ElementsAre(is_near_point(0, 1), is_near_point(0, 2), is_near_point(1, 2),
                                             is_near_point(1, 1)));
  EXPECT_THAT(geometry.primitives,
              ElementsAre(has_step(1, 0), testing::AllOf(has_colour(1), Field(&reference::Primitive::start,
                                                                              is_near_point(1, 1)))));
}

TEST(TurtlePolygonTest, RecordsVerticesAcrossBrackets) {
  EXPECT_THAT(
      compute_checked_geometry(".{[+G.][G.][-G.]}.").vertices,
      ElementsAre(is_near_point(-1, 0), is_near_point(-1, 0), is_near_point(0, 1), is_near_point(1, 0)));
}

TEST(TurtlePolygonTest, SupportsNestedAndEmptyPolygons) {
  EXPECT_THAT(compute_checked_geometry("F{f{-f}-f{}}").vertices,
              ElementsAre(is_near_point(0, 2), is_near_point(1, 2), is_near_point(1, 1), is_near_point(0, 1),
                          is_near_point(0, 2), is_near_point(1, 1)));
}

TEST(TurtlePolygonTest, RejectsUnmatchedBraces) {
  const std::string polygons = repeat_string("{F+f}", 5000);
  const std::vector<std::string> words{"PF", "FQ", "QFP", polygons + "P" + polygons,
                                       polygons + "QP" + polygons};
  for (const std::string& word : words) {
    const Grammar grammar = parse_test_grammar("P -> {\nQ -> }\naxiom: " + word);
    EXPECT_THROW(generate_geometry(get_test_device(), grammar, {{1}, {90}}), GrammarError) << word.size();
  }
}

TEST(TurtlePolygonTest, ReportsProductionOfUnclosedPolygon) {
  const auto get_error_line = [](const GrammarError& error) { return error.get_diagnostic().position.line; };
  EXPECT_THAT(
      [] {
        generate_geometry(get_test_device(), parse_test_grammar("axiom: A\nA -> {F+FB\nB -> F}\n"),
                          {{1}, {90}});
      },
      testing::Throws<GrammarError>(testing::ResultOf(get_error_line, 2U)));
}

TEST(TurtleVariantTest, AllVariantsRejectUnmatchedBracket) {
  for (const char* grammar_prefix :
       {"axiom: F(1)!", "axiom: F&", "axiom: {F}", "axiom: F$", "tropism: 1 0 0 0.1\naxiom: F"}) {
    const Grammar grammar =
        parse_test_grammar(grammar_prefix + repeat_string("[+F]", 1000) + "QFP\nP -> [\nQ -> ]\n");
    EXPECT_THROW(generate_geometry(get_test_device(), grammar, {{1}, {90}}), UnmatchedBracketError)
        << grammar_prefix;
  }
}

}  // namespace
}  // namespace frond

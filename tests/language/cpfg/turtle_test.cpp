#include <gmock/gmock.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>
#include <vector>

#include "kernels/scene/geometry_stream.hpp"
#include "tests/language/cpfg/support.hpp"
#include "tests/language/support.hpp"
#include "tests/support/geometry_assertions.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/test_grammars.hpp"

namespace frond::cpfg_test {
namespace {

using glm::dvec3;
using reference::Primitive;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Primitive> draw_model_primitives(std::string_view body, const std::string& view_file_text = "",
                                             Generation generation = 0) {
  const Grammar grammar = parse_test_model(body, view_file_text).grammar;
  EXPECT_FALSE(grammar.undrawable_reason);
  const PrimitiveBuffers buffers =
      generate_geometry(get_test_device(), grammar, {{generation}, {grammar.angle_degrees.value()}});
  return read_geometry(get_test_device(), buffers).primitives;
}

template <typename Value>
std::vector<Value> collect_member(const std::vector<Primitive>& primitives, Value Primitive::*member) {
  std::vector<Value> values;
  values.reserve(primitives.size());
  for (const Primitive& primitive : primitives) values.push_back(primitive.*member);
  return values;
}

void expect_step_vectors(const std::vector<Primitive>& primitives, const std::vector<dvec3>& expected_steps) {
  ASSERT_EQ(primitives.size(), expected_steps.size());
  for (std::size_t index = 0; index < expected_steps.size(); ++index) {
    const auto [x, y, z] = primitives[index].step;
    EXPECT_LT(glm::distance(dvec3(x, y, z), expected_steps[index]), 1e-4)
        << index << ": " << x << ' ' << y << ' ' << z;
  }
}

struct TurtleFrame {
  dvec3 heading{0, 1, 0};
  dvec3 left{-1, 0, 0};
  dvec3 up{0, 0, 1};

  void rotate(dvec3 axis, double radians) {
    const glm::dquat rotation = glm::angleAxis(radians, glm::normalize(axis));
    for (dvec3* vector : {&heading, &left, &up}) *vector = rotation * *vector;
  }
};

TEST(CpfgTurtle, TurnsByTheViewFileAngle) {
  expect_step_vectors(
      draw_model_primitives("Axiom: F[+F][-G(2)][^F][&F][\\+F][/+F]|F", "angle factor: 4"),
      {{0, 1, 0}, {-1, 0, 0}, {2, 0, 0}, {0, 0, 1}, {0, 0, -1}, {0, 0, 1}, {0, 0, -1}, {0, -1, 0}});
  expect_step_vectors(draw_model_primitives("Axiom: ++F'\"F"), {{-1, 0, 0}, {-1, 0, 0}});
  expect_step_vectors(draw_model_primitives("Axiom: &(90)/(30)[@v+(90)F]v/(-30)+(90)F"),
                      {{-1, 0, 0}, {-1, 0, 0}});
}

TEST(CpfgTurtle, AppliesScaleCommands) {
  expect_step_vectors(draw_model_primitives("Axiom: F[@D(3)F@D(4)F(2)]D(5)F", "initial scale: 0.5"),
                      {{0, 0.5, 0}, {0, 3, 0}, {0, 8, 0}, {0, 0.5, 0}});
}

TEST(CpfgTurtle, AppliesWidthAndColourIncrements) {
  const std::string view_file_text =
      "initial line width: 2\nline width increment: 0.5\ninitial color: 10\ncolor increment: 3";
  const std::vector<Primitive> primitives =
      draw_model_primitives("Axiom: F##;F[!,,F#(7);(4,9)F!;F]F", view_file_text);
  EXPECT_THAT(collect_member(primitives, &Primitive::size), ElementsAre(2, 3, 2.5, 7, 6.5, 3));
  EXPECT_THAT(collect_member(primitives, &Primitive::palette_index), ElementsAre(10, 13, 7, 4, 7, 13));
  EXPECT_THAT(collect_member(draw_model_primitives("Axiom: F#F", "initial line width: 2"), &Primitive::size),
              ElementsAre(2, 2));
}

TEST(CpfgTurtle, ExecutesShapeCommandsOnlyAfterAnAtSign) {
  using enum PrimitiveShape;
  EXPECT_THAT(collect_member(draw_model_primitives("Axiom: O(1)@O(2)c@c o"), &Primitive::shape),
              ElementsAre(sphere, disc));
  EXPECT_THAT(
      collect_member(draw_model_primitives("Axiom: o(1)@o(2)\no(r) --> o(r+1)", "", 2), &Primitive::size),
      ElementsAre(4));
  EXPECT_THAT(
      collect_member(draw_model_primitives("Axiom: o(1)\nhomomorphism\no(r) --> @o(r)"), &Primitive::shape),
      ElementsAre(disc));
  EXPECT_THAT(collect_member(draw_model_primitives("Axiom: &@o(1)"), &Primitive::shape), ElementsAre(sphere));
}

TEST(CpfgTurtle, DrawsPastACutUnlessTheViewFileDisablesIt) {
  EXPECT_EQ(draw_model_primitives("Axiom: F[%FF]F").size(), 4);
  EXPECT_EQ(draw_model_primitives("Axiom: F[%FF]F", "interpretation past %: off").size(), 2);
}

TEST(CpfgTropism, PitchesAndTurnsAfterEachStep) {
  const dvec3 tropism_direction = glm::normalize(dvec3(1, -2, 0.5));
  TurtleFrame frame;
  std::vector<dvec3> expected_steps;
  for (const double elasticity : {0.1, 0.1, 0.3, 0.35, 0.35, -0.2, -0.2}) {
    expected_steps.push_back(frame.heading);
    frame.rotate(glm::cross(frame.heading, frame.up),
                 std::asin(elasticity * glm::dot(tropism_direction, frame.up)));
    frame.rotate(frame.up, std::asin(elasticity * glm::dot(tropism_direction, frame.left)));
  }
  expected_steps.erase(expected_steps.begin() + 1);
  expect_step_vectors(draw_model_primitives(
                          "Axiom: Ff_(0.3)F_FG_(-0.2)FF",
                          "tropism direction: 1,-2,0.5\ninitial elasticity: 0.1\nelasticity increment: 0.05"),
                      expected_steps);
}

TEST(CpfgTropism, SumsVectorsAndAppliesThemBeforeEachStep) {
  const dvec3 tropism_vector = 0.3 * glm::normalize(dvec3(1, -1, 0)) + 1.5 * dvec3(0, 0, 1);
  TurtleFrame frame;
  TurtleFrame drawn_frame;
  std::vector<dvec3> expected_steps;
  for (int step = 0; step < 3; ++step) {
    const dvec3 axis = glm::cross(frame.heading, tropism_vector);
    frame.rotate(axis, std::min(1.0, glm::length(axis)));
    expected_steps.push_back(frame.heading);
    drawn_frame.rotate(glm::cross(drawn_frame.heading, frame.heading),
                       std::acos(glm::dot(drawn_frame.heading, frame.heading)));
    frame = drawn_frame;
    frame.rotate(frame.up, glm::radians(60.0));
  }
  const std::string view_file_text = "tropism: T: 1 -1 0 E: 0.3\ntropism: T: 0 0 2 E: 1.5 S: 0.1";
  expect_step_vectors(draw_model_primitives("Axiom: " + repeat_string("F+(60)", 3), view_file_text),
                      expected_steps);
  expect_step_vectors(draw_model_primitives("Axiom: " + repeat_string("/(70)F+(60)", 3), view_file_text),
                      expected_steps);  // rolls have no effect
}

TEST(CpfgViewFile, SetsWidthUnitAndCameraOrbit) {
  EXPECT_EQ(parse_test_model("Axiom: F", "initial line width: 2 pixels").render_settings.width_unit,
            std::nullopt);
  EXPECT_EQ(parse_test_model("Axiom: F", "initial line width: 2").render_settings.width_unit, 1);
  EXPECT_EQ(parse_test_model("Axiom: F", "line style: cylinder\ninitial scale: 3").render_settings.width_unit,
            3);
  const Orbit orbit =
      parse_test_model("Axiom: F", "  viewpoint: 2, 3, 0\nview reference point: 0,1,0\nfont: x")
          .render_settings.orbit;
  EXPECT_DOUBLE_EQ(orbit.azimuth, 90);
  EXPECT_DOUBLE_EQ(orbit.elevation, 45);
  EXPECT_THAT(read_grammar(make_model_text("Axiom: F"), make_options_with_files({})).notes,
              ElementsAre(HasSubstr("no view file 'plant.v'")));
  test::expect_parse_errors(
      {{make_model_text("Axiom: F"), 0, "line 2 of 'plant.v': expected nothing more, not ',5'"}},
      make_options_with_files({{"plant.v", "\nangle increment: 22,5"}}));
}

TEST(CpfgViewFile, LoadsTheColourMap) {
  std::string colour_map(768, '\xF0');
  colour_map.replace(384, 3, "\1\2\3");
  const auto parse = [&](const char* body) {
    return read_grammar(make_model_text(body), make_options_with_files({{"plant.map", colour_map}}));
  };
  const ParseResult result = parse("Axiom: F;F");
  ASSERT_EQ(result.render_settings.palette.size(), 256);
  EXPECT_EQ(result.render_settings.palette[128], (Colour{1, 2, 3}));
  EXPECT_EQ(result.grammar.initial_state.palette_index, 128);
  EXPECT_EQ(result.render_settings.background, (Colour{240, 240, 240}));
  EXPECT_THAT(parse("Axiom: F").render_settings.palette, ElementsAre(Colour{1, 2, 3}));
  colour_map.pop_back();
  EXPECT_THAT(parse("Axiom: F").notes, Contains(HasSubstr("'plant.map' is not used")));
}

TEST(CpfgTurtle, UnsupportedFeaturesAreUndrawable) {
  const auto get_undrawable_message = [](std::string_view body, const std::string& view_file_text = "") {
    return parse_test_model(body, view_file_text).grammar.undrawable_reason.value_or(Diagnostic{}).message;
  };
  EXPECT_THAT(get_undrawable_message("Axiom: ~l"), HasSubstr("surface"));
  EXPECT_THAT(get_undrawable_message("Axiom: {(4)ff}(4)"), HasSubstr("spline"));
  EXPECT_THAT(get_undrawable_message("Axiom: @Gs"), HasSubstr("'@G'"));
  EXPECT_THAT(get_undrawable_message("Axiom: @Ts(1,0.5)"), HasSubstr("'@Ts'"));
  EXPECT_THAT(get_undrawable_message("Axiom: @S(1)"), HasSubstr("'@S'"));
  EXPECT_THAT(get_undrawable_message("Axiom: @OO\nO --> *"), HasSubstr("separates '@'"));
  EXPECT_THAT(get_undrawable_message("Axiom: F", "torque: T: 0 1 0"), HasSubstr("line 1 of 'plant.v'"));
  EXPECT_THAT(get_undrawable_message("Axiom: F", "tropism: T: 0 1 0 E: 1\ninitial elasticity: 1"),
              HasSubstr("both"));
  EXPECT_EQ(get_undrawable_message("Axiom: {(0)ff}\nUnused --> ~l"), "");
  EXPECT_EQ(parse_test_model("Axiom: A\nA --> ~l").grammar.undrawable_reason.value().position,
            (SourcePosition{3, 7}));
  EXPECT_EQ(derive_word_text("Axiom: A\nA --> ~l@Tx(2)", 1), "~l@Tx(2)");
}

}  // namespace
}  // namespace frond::cpfg_test

#include <gtest/gtest.h>

#include "tests/language/support.hpp"

namespace frond::test {
namespace {

TEST(AngleUnits, ReportsValuesThatLookLikeRadians) {
  expect_notes(
      {{"axiom: F+(pi/4)F", "'pi/4' on line 1 is computed in degrees, but seems written for radians"},
       {"axiom: F(1)\nF(x) -> F(x*sin(pi/4))", "'sin(pi/4)'"},
       {"axiom: F(30)\nF(a) : cos(a*pi/180) > 0 -> F(a+1)", "'cos(a*pi/180)'"},
       {"axiom: F+(atan(2)*180/pi)", "'atan(2)*180/pi'"},
       {"#define PI 3.14159\naxiom: F&(PI/3)", "'PI/3'"},
       {"define: a = π/6\nangle: a\naxiom: F+F", "'a' on line 2"},
       {"axiom: A(pi/4)\nA(a) -> F+(a)A(a)", "'a' on line 2"},
       {"angle: 1.57\naxiom: F+F", "'1.57'"},
       {"axiom: F-(0.7854)F", "'0.7854'"}});
}

TEST(AngleUnits, AcceptsDegrees) {
  expect_no_notes({"angle: 0.5\naxiom: F+(0.35)F", "angle: 1.57°\naxiom: F+F",
                   "angle: 0.4*180/pi\naxiom: F+F",
                   "axiom: F(1)\nF(r) -> F(2*pi*r) +(360/(2*pi*r)) -(pi/4*180/pi) &(30*sin(r))",
                   "define: deg = 180/pi, a = pi/4\naxiom: F+(a*deg)", "axiom: F(1)\nF(pi) -> F(1)+(pi)"});
}

TEST(AngleUnits, ReportsAFractintAngleDivisor) {
  EXPECT_EQ(summarise_grammar("Angle 4\nAxiom F+F\nF=FF"), "angle=4 F+F; F>FF");
  expect_notes({{"Angle 4\nAxiom F+F\nF=FF", "Fractint means 360/4"},
                {"; a bush\nangle 16\naxiom ++++F\nF=FF-[F]", "Fractint means 360/16"},
                {"Order 4\nAngle 8\nAxiom F+F", "Fractint means 360/8"},
                {"Angle: 6\nAxiom: F\nF=F+F", "Fractint means 360/6"}});
  expect_no_notes({"angle 45\naxiom F\nF=F+F", "angle: 6\naxiom: F\nF -> F+F", "angle 20\naxiom F\nF -> F+F",
                   "Angle 60\nAxiom F\nF=F+F"});
}

TEST(AngleUnits, ReportsABranchAngleTooSmallForDegrees) {
  expect_notes({{"axiom: F\nangle: 0.4\nF -> F[+F]F", "'0.4' on line 2 is computed in degrees"}});
  expect_no_notes({"angle: 0.4\naxiom: X\nX -> F+X", "angle: 0.4\naxiom: X\nX -> F[+(40)F]+X",
                   "angle: 0.4°\naxiom: F\nF -> F[+F]F"});
}

}  // namespace
}  // namespace frond::test

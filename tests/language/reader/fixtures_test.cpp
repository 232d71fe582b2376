#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "language/printer/printer.hpp"
#include "tests/language/support.hpp"
#include "tests/reference/rewriter.hpp"
#include "tests/reference/turtle.hpp"
#include "tests/support/process.hpp"

namespace frond::test {
namespace {

using SegmentTexts = std::vector<std::string>;

Grammar read_fixture(const std::string& file_name, const std::optional<std::string>& entry = {}) {
  const auto load_file = [](const std::string& name) {
    const auto path = std::filesystem::path(FROND_SOURCE_DIR) / "tests/language/fixtures" / name;
    return std::filesystem::exists(path) ? std::optional(read_file(path)) : std::nullopt;
  };
  return read_grammar(load_file(file_name).value(),
                      {.entry = entry, .file_name = file_name, .load_auxiliary_file = load_file})
      .grammar;
}

// Formats each segment as "X,Y X,Y", rounded to 6 decimals.
SegmentTexts draw_segment_texts(const Grammar& grammar, Generation generations) {
  const auto format_point = [](Point point) {
    return fmt::format("{},{}", std::round(point.x * 1e6) / 1e6 + 0.0, std::round(point.y * 1e6) / 1e6 + 0.0);
  };
  const reference::Word word =
      reference::apply_interpretation(grammar, reference::derive_word(grammar, generations), generations);
  const reference::Geometry geometry = reference::run_turtle(grammar, word, grammar.angle_degrees.value());
  SegmentTexts segments;
  for (const reference::Primitive& primitive : geometry.primitives)
    segments.push_back(format_point(primitive.start) + ' ' + format_point(primitive.start + primitive.step));
  return segments;
}

// Checks `grammar` and its conversion to `.lsys`.
void expect_word_and_drawing(const Grammar& grammar, std::string_view expected_word,
                             const SegmentTexts& expected_segments) {
  for (const Grammar& candidate : {grammar, read_grammar(print_grammar({grammar})).grammar}) {
    const Generation generations = candidate.generations.value_or(2);
    EXPECT_EQ(derive_reference_text(candidate, generations), expected_word);
    EXPECT_EQ(draw_segment_texts(candidate, generations), expected_segments);
  }
}

TEST(Fixtures, LsysFileHasTheExpectedWordAndDrawing) {
  expect_word_and_drawing(read_fixture("fork.lsys"), "F(4)[+F(2)[+A(1)][-A(1)]][-F(2)[+A(1)][-A(1)]]",
                          {"0,0 0,4", "0,4 -2,4", "0,4 2,4"});
}

TEST(Fixtures, LpyFileHasTheExpectedWordAndDrawing) {
  expect_word_and_drawing(read_fixture("corner.lpy"), "F(1)+F(2)+F(3)+A(4)",
                          {"0,0 0,1", "0,1 -2,1", "-2,1 -2,-2"});
}

TEST(Fixtures, FractintFileHasTheExpectedWordAndDrawing) {
  expect_word_and_drawing(read_fixture("steps.l", "steps"), "F+@2F-F+@2F-X",
                          {"0,0 1,0", "1,0 1,2", "1,2 3,2", "3,2 3,6"});
}

TEST(Fixtures, CpfgFileHasTheExpectedWordAndDrawing) {
  expect_word_and_drawing(read_fixture("signal.l"), "F(3)[+F]F(3)[+F]S",
                          {"0,0 0,3", "0,3 -1,3", "0,3 0,6", "0,6 -1,6"});
}

}  // namespace
}  // namespace frond::test

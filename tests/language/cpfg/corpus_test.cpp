#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <utility>

#include "kernels/scene/geometry_stream.hpp"
#include "tests/language/corpus.hpp"
#include "tests/language/cpfg/support.hpp"
#include "tests/support/geometry_assertions.hpp"
#include "tests/support/process.hpp"
#include "tests/support/test_device.hpp"

namespace frond::cpfg_test {
namespace {

namespace fs = std::filesystem;

struct CorpusRow {
  std::string file_name;
  Generation generations = 0;
  std::string module_count;
  std::string digest;
  std::string segment_count;
  std::string aspect_ratio;
  std::string interpreted_module_count;
  std::string interpreted_digest;
};

std::istream& operator>>(std::istream& stream, CorpusRow& row) {
  return stream >> row.file_name >> row.generations >> row.module_count >> row.digest >> row.segment_count >>
         row.aspect_ratio >> row.interpreted_module_count >> row.interpreted_digest;
}

void expect_word_digest(const std::string& word, const std::string& expected_size,
                        const std::string& expected_digest) {
  std::string names;
  bool is_in_parameters = false;
  for (const char character : word) {
    is_in_parameters |= character == '(';
    if (!is_in_parameters) names += character;
    is_in_parameters &= character != ')';
  }
  EXPECT_EQ(std::to_string(names.size()), expected_size);
  EXPECT_EQ(test::compute_sha256(names), expected_digest);
}

void expect_segments(const PrimitiveBuffers& primitives, const CorpusRow& row) {
  if (row.segment_count == "-") return;
  EXPECT_EQ(std::to_string(primitives.get_line_count()), row.segment_count);
  if (row.aspect_ratio == "-") return;
  std::vector<double> x_values;
  std::vector<double> y_values;
  for (const reference::Primitive& primitive : read_geometry(get_test_device(), primitives).primitives) {
    if (primitive.shape != PrimitiveShape::line) continue;
    x_values.insert(x_values.end(), {primitive.start.x, primitive.start.x + primitive.step.x});
    y_values.insert(y_values.end(), {primitive.start.y, primitive.start.y + primitive.step.y});
  }
  const auto compute_extent = [](const auto& values) {
    return std::ranges::max(values) - std::ranges::min(values);
  };
  EXPECT_NEAR(compute_extent(x_values) / compute_extent(y_values), std::stod(row.aspect_ratio), 0.0002);
}

void expect_corpus_row(const Grammar& grammar, const CorpusRow& row) {
  if (row.module_count != "-") {  // "-" for stochastic models
    expect_word_digest(derive_word_text(grammar, row.generations), row.module_count, row.digest);
    expect_word_digest(derive_word_text(grammar, row.generations, /*is_interpreted=*/true),
                       row.interpreted_module_count, row.interpreted_digest);
  }
  EXPECT_EQ(grammar.undrawable_reason.has_value(), row.file_name == "anklets.l");
  if (grammar.undrawable_reason) return;
  expect_segments(
      generate_geometry(get_test_device(), grammar, {{row.generations}, {grammar.angle_degrees.value()}}),
      row);
}

TEST(Corpus, ModelsDeriveAndDrawAsInCpfg) {
  const fs::path directory = test::get_corpus_directory("cpfg");
  std::ifstream table(directory / "expected.tsv");
  if (!table) GTEST_SKIP() << "FROND_CORPUS_DIRECTORY lacks " << directory;

  ReadOptions options;
  options.load_auxiliary_file = [&](const std::string& name) {
    return fs::exists(directory / name) ? std::optional(read_file(directory / name)) : std::nullopt;
  };
  std::string header;
  std::getline(table, header);
  int row_count = 0;
  for (CorpusRow row; table >> row; ++row_count) {
    SCOPED_TRACE(row.file_name);
    const bool is_first_row = std::exchange(options.file_name, row.file_name) != row.file_name;
    const Grammar grammar = read_grammar(read_file(directory / row.file_name), options).grammar;
    EXPECT_EQ(grammar.generations == row.generations, is_first_row);
    expect_corpus_row(grammar, row);
  }
  EXPECT_GE(row_count, 24);
}

}  // namespace
}  // namespace frond::cpfg_test

#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <ranges>
#include <string>
#include <vector>

#include "kernels/derive/derivation.hpp"
#include "kernels/geometry/geometry_stats.hpp"
#include "kernels/scene/geometry_stream.hpp"
#include "language/grammar/word_format.hpp"
#include "library/scene/scene.hpp"
#include "tests/language/corpus.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/word_assertions.hpp"

namespace frond {
namespace {

using CorpusRow = std::vector<std::string>;

using test::get_corpus_directory;

std::vector<CorpusRow> read_expected_rows(const char* format) {
  std::vector<CorpusRow> rows;
  std::ifstream table(get_corpus_directory(format) / "expected.tsv");
  std::string line;
  for (std::getline(table, line); std::getline(table, line);) {
    CorpusRow& row = rows.emplace_back();
    for (const auto field : std::views::split(line, '\t')) row.emplace_back(field.begin(), field.end());
  }
  return rows;
}

Model load_corpus_model(const std::filesystem::path& path, const std::string& generations,
                        const std::optional<std::string>& entry = {}) {
  Overrides overrides;
  if (generations != "-") overrides.generations = static_cast<Generation>(std::stoul(generations));
  overrides.entry = entry;
  return read_model(load_file(path), overrides);
}

Model convert_corpus_model(const Model& model) {
  Overrides overrides;
  overrides.generations = model.generations;
  return read_model({"converted", convert_source(model.source, model.overrides).text, std::nullopt},
                    overrides);
}

struct ModelResult {
  std::uint64_t symbol_count = 0;
  std::string word;
  std::uint64_t segment_count = 0;
  GeometryStats stats;
};

ModelResult evaluate_model(const Model& model) {
  DeviceContext& device = get_test_device();
  const Word word = Derivation(device, *model.grammar).derive_word({model.generations});
  const reference::Word host_word = read_word(device, *model.grammar, word);
  ModelResult result;
  result.symbol_count = word.size();
  append_word_text(result.word, *model.grammar, host_word.symbols, host_word.parameters, word.stride);
  if (model.grammar->undrawable_reason) return result;
  const PrimitiveBuffers primitives = generate_geometry(device, *model.grammar, get_geometry_options(model));
  result.segment_count = primitives.get_line_count();
  result.stats = compute_geometry_stats(device, primitives);
  return result;
}

// Evaluates `model`, and expects the same word and geometry after conversion to .lsys.
ModelResult evaluate_and_check_conversion(const Model& model) {
  ModelResult result = evaluate_model(model);
  const ModelResult converted_result = evaluate_model(convert_corpus_model(model));
  const auto to_geometry_tuple = [](const ModelResult& model_result) {
    const auto [min_corner, max_corner] = model_result.stats.bounds;
    return std::tuple(model_result.segment_count, model_result.stats.total_length,
                      model_result.stats.max_width, model_result.stats.max_palette_index, min_corner.x,
                      min_corner.y, min_corner.z, max_corner.x, max_corner.y, max_corner.z);
  };
  EXPECT_TRUE(converted_result.word == result.word);
  EXPECT_EQ(to_geometry_tuple(converted_result), to_geometry_tuple(result));
  return result;
}

void expect_aspect_ratio(const Bounds& bounds, const std::string& ratio) {
  const double width = bounds.max.x - bounds.min.x;
  const double height = bounds.max.y - bounds.min.y;
  if (ratio == "-") {
    EXPECT_EQ(width + height, 0);
  } else {
    // Compares side lengths: the aspect ratio of a straight line is dominated by rounding error.
    const double expected_ratio = std::stod(ratio);
    const double long_side = std::max(width, height);
    const double short_side = long_side * std::min(expected_ratio, 1 / expected_ratio);
    EXPECT_NEAR(expected_ratio > 1 ? height : width, short_side, 1e-4 * short_side + 1e-6 * long_side);
  }
}

TEST(CorpusTest, FractintEntriesMatchFractintAndConvertLosslessly) {
  const std::vector<CorpusRow> rows = read_expected_rows("fractint");
  if (rows.empty()) GTEST_SKIP() << "FROND_CORPUS_DIRECTORY lacks " << get_corpus_directory("fractint");
  for (const CorpusRow& row : rows) {
    SCOPED_TRACE(row.at(0) + " " + row.at(1));
    const auto load_entry = [&] {
      return load_corpus_model(get_corpus_directory("fractint") / row[0], row.at(2), row[1]);
    };
    if (row.at(3) == "error") {
      EXPECT_THAT(load_entry, testing::ThrowsMessage<SourceError>(testing::HasSubstr("in entry")));
      continue;
    }
    const ModelResult result = evaluate_and_check_conversion(load_entry());
    EXPECT_EQ(std::to_string(result.segment_count), row[3]);
    expect_aspect_ratio(result.stats.bounds, row.at(4));
  }
}

TEST(CorpusTest, TypedGrammarsMatchExpectedCountsAndConvertLosslessly) {
  const std::vector<CorpusRow> rows = read_expected_rows("typed");
  if (rows.empty()) GTEST_SKIP() << "FROND_CORPUS_DIRECTORY lacks " << get_corpus_directory("typed");
  for (const CorpusRow& row : rows) {
    SCOPED_TRACE(row.at(0));
    const ModelResult result =
        evaluate_and_check_conversion(load_corpus_model(get_corpus_directory("typed") / row[0], row.at(1)));
    EXPECT_THAT(row.at(2), testing::AnyOf("-", std::to_string(result.symbol_count)));
    EXPECT_THAT(row.at(3), testing::AnyOf("-", std::to_string(result.segment_count)));
  }
}

TEST(CorpusTest, CpfgModelsConvertLosslessly) {
  const std::vector<CorpusRow> rows = read_expected_rows("cpfg");
  if (rows.empty()) GTEST_SKIP() << "FROND_CORPUS_DIRECTORY lacks " << get_corpus_directory("cpfg");
  for (const CorpusRow& row : rows) {
    SCOPED_TRACE(row.at(0));
    evaluate_and_check_conversion(load_corpus_model(get_corpus_directory("cpfg") / row[0], row.at(1)));
  }
}

TEST(BundledGrammarsTest, ConvertLosslessly) {
  for (const std::string& name : list_bundled_names()) {
    SCOPED_TRACE(name);
    evaluate_and_check_conversion(read_model(load_bundled_source(name), {}));
  }
}

}  // namespace
}  // namespace frond

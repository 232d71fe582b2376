#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "language/analysis/grammar_traits.hpp"
#include "language/analysis/growth_matrix.hpp"
#include "tests/language/corpus.hpp"
#include "tests/language/support.hpp"
#include "tests/reference/expression_evaluator.hpp"
#include "tests/support/process.hpp"

namespace frond::test {
namespace {

namespace fs = std::filesystem;

struct CorpusExpectation {
  std::string file_name;
  Generation generations = 0;
  std::string symbol_count;
  std::string segment_count;
  std::string digest;
};

void expect_corpus_match(const std::string& text, const CorpusExpectation& expected) {
  const Grammar grammar = read_grammar(text).grammar;
  EXPECT_FALSE(grammar.undrawable_reason);
  if (expected.symbol_count == "-") {  // stochastic
    float total_weight = 0;
    for (const Production& production : grammar.productions)
      total_weight += production.weight.empty()
                          ? 0
                          : reference::evaluate_expression(production.weight, {}, production.position);
    EXPECT_FLOAT_EQ(total_weight, 1);
    return;
  }
  const Symbols word = derive_reference_symbols(grammar, expected.generations);
  EXPECT_EQ(std::to_string(word.size()), expected.symbol_count);
  EXPECT_EQ(compute_sha256(to_test_string(grammar, word)), expected.digest);
  if (expected.segment_count == "-") return;
  const auto is_draw_symbol = [&](Symbol symbol) {
    return grammar.alphabet[symbol].command == Command::draw;
  };
  EXPECT_EQ(std::to_string(std::ranges::count_if(word, is_draw_symbol)), expected.segment_count);
  if (has_growth_matrix(grammar)) {
    EXPECT_EQ(std::to_string(predict_size(grammar, expected.generations).segment_count),
              expected.segment_count);
  }
}

TEST(Corpus, HandwrittenGrammarsMatchExpectedWords) {
  const fs::path directory = get_corpus_directory("typed");
  std::ifstream table(directory / "expected.tsv");
  if (!table) GTEST_SKIP() << "FROND_CORPUS_DIRECTORY lacks " << directory;

  std::string header;
  std::getline(table, header);
  int row_count = 0;
  for (CorpusExpectation row;
       table >> row.file_name >> row.generations >> row.symbol_count >> row.segment_count >> row.digest;
       ++row_count) {
    SCOPED_TRACE(row.file_name);
    expect_corpus_match(read_file(directory / row.file_name), row);
  }
  EXPECT_GE(row_count, 16);
}

TEST(GrammarDocumentation, ExamplesParseWithoutNotes) {
  const std::string markdown = read_file(fs::path(FROND_SOURCE_DIR) / "docs/grammar.md");
  constexpr std::string_view fence = "```lsys\n";
  int example_count = 0;
  for (std::size_t start = markdown.find(fence); start != std::string::npos;
       start = markdown.find(fence, start)) {
    start += fence.size();
    const std::string text = markdown.substr(start, markdown.find("\n```", start) - start);
    SCOPED_TRACE(text);
    const auto [grammar, notes, entry_name, render_settings] = read_grammar(text);
    EXPECT_FALSE(grammar.undrawable_reason);
    EXPECT_EQ(notes, std::vector<std::string>{});
    ++example_count;
  }
  EXPECT_GE(example_count, 10);
}

TEST(BundledGrammars, HaveATitleParseWithoutNotesAndAppearInTheGallery) {
  const fs::path root = FROND_SOURCE_DIR;
  const std::string gallery = read_file(root / "docs/gallery.md");
  int file_count = 0;
  for (const auto& entry : fs::directory_iterator(root / "grammars")) {
    if (entry.path().extension() != ".lsys") continue;
    ++file_count;
    SCOPED_TRACE(entry.path());
    const std::string text = read_file(entry.path());
    const auto [grammar, notes, entry_name, render_settings] = read_grammar(text);
    EXPECT_TRUE(text.starts_with("# "));
    EXPECT_EQ(notes, std::vector<std::string>{});
    EXPECT_FALSE(grammar.undrawable_reason);
    EXPECT_TRUE(grammar.generations);
    if (has_growth_matrix(grammar)) {
      EXPECT_LE(predict_size(grammar, grammar.generations.value_or(0)).segment_count, 60'000);
    }

    const std::string name = entry.path().stem().string();
    const std::string image_path = fmt::format("assets/gallery/{}.png", name);
    EXPECT_NE(gallery.find(fmt::format("(../grammars/{}.lsys)", name)), std::string::npos);
    EXPECT_NE(gallery.find(image_path), std::string::npos);
    EXPECT_TRUE(fs::exists(root / image_path));
  }
  EXPECT_GE(file_count, 40);
}

TEST(BundledGrammars, MatchTheSizesQuotedInBenchmarks) {
  const auto text = [](const char* name) {
    return read_file(fs::path(FROND_SOURCE_DIR) / "grammars" / name);
  };
  EXPECT_EQ(text("pythagoras.lsys"), pythagoras_text);
  const SizePrediction plant_prediction = predict_size(read_grammar(text("plant.lsys")).grammar, 13);
  EXPECT_EQ(plant_prediction.symbol_count, 413'825'703);
  EXPECT_EQ(plant_prediction.segment_count, 100'651'008);
  EXPECT_EQ(predict_size(read_grammar(text("dragon.lsys")).grammar, 28).segment_count,
            std::uint64_t{1} << 28);
}

}  // namespace
}  // namespace frond::test

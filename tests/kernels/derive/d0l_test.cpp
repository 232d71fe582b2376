#include "kernels/derive/derivation.hpp"

#include "kernels/primitives/histogram.hpp"
#include "tests/reference/rewriter.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/test_grammars.hpp"
#include "tests/support/word_assertions.hpp"

namespace frond {
namespace {

TEST(PythagorasTreeTest, MatchesReferenceUpToGeneration22) {
  const Grammar grammar = make_pythagoras_grammar();
  reference::Word expected = reference::derive_word(grammar, 0);
  for (Generation generation = 0; generation <= 22; ++generation) {
    if (generation > 0) expected = reference::derive_next_word(grammar, expected, generation);
    ASSERT_EQ(expected.size(), (std::uint64_t{6 + generation} << generation) / 2 - 2);
    for (const bool fuse_generations : {true, false}) {
      DeviceContext& device = get_test_device({.fuse_generations = fuse_generations});
      ASSERT_TRUE(check_words_equal(
          device.read_all(Derivation(device, grammar).derive_word({generation}).symbols), expected.symbols))
          << generation;
    }
  }
}

TEST(PythagorasTreeTest, MatchesReferenceAtGeneration26OnGpu) {
  DeviceContext& device = get_test_device();
  if (device.get_info().kind != DeviceKind::gpu) GTEST_SKIP() << "no GPU";
  RecordProperty("device", device.get_info().name);
  EXPECT_TRUE(check_words_equal(
      device.read_all(Derivation(device, make_pythagoras_grammar()).derive_word({26}).symbols),
      reference::derive_word(make_pythagoras_grammar(), 26).symbols));
}

TEST(PythagorasTreeTest, DerivesMoreThanFourBillionSymbols) {
  DeviceContext& device = get_test_device();
  const Grammar grammar = make_pythagoras_grammar();
  if (!estimate_word_memory(grammar, {28}, device.get_launch_config()).fits(device.get_info()))
    GTEST_SKIP() << "too little memory";
  const Buffer<Symbol> word = Derivation(device, grammar).derive_word({28}).symbols;
  ASSERT_EQ(word.size(), 4'563'402'750U);
  EXPECT_EQ(compute_histogram(device, word, grammar.alphabet.size()), predict_size(grammar, 28).histogram);

  // Every word of this grammar has the previous generation as a suffix.
  const Symbols expected = reference::derive_word(grammar, 18).symbols;
  Symbols tail(expected.size());
  device.read(word, word.size() - tail.size(), std::span(tail));
  EXPECT_TRUE(check_words_equal(tail, expected));
}

using D0lDerivationTest = LaunchConfigTest;
INSTANTIATE_TEST_SUITE_P(LaunchConfigs, D0lDerivationTest, get_all_launch_variants(),
                         testing::PrintToStringParamName());

TEST_P(D0lDerivationTest, MatchesReferenceOnRandomGrammars) {
  for (std::uint32_t seed = 0; seed < 150; ++seed) {
    std::mt19937 rng(seed);
    const Grammar grammar = generate_d0l_grammar(rng);
    const Generation last_generation = find_last_generation_within(grammar, 100'000);
    for (const Generation generation :
         {last_generation, static_cast<Generation>(rng() % (last_generation + 1))}) {
      ASSERT_TRUE(check_derivation(get_device(), grammar, generation))
          << "seed " << seed << ", generation " << generation;
    }
  }
}

TEST_P(D0lDerivationTest, HandlesLengthsAtTileAndScanLevelBoundaries) {
  const std::uint64_t tile_size = get_device().get_launch_config().get_tile_size();
  std::vector<std::uint64_t> boundaries{16, 2 * tile_size,
                                        std::uint64_t{16} * get_device().get_launch_config().group_size};
  for (std::uint64_t size = tile_size; size <= 1 << 20; size *= tile_size) boundaries.push_back(size);
  std::mt19937 rng(1);
  for (const std::uint64_t boundary : boundaries) {
    for (const std::uint64_t size : {boundary - 1, boundary, boundary + 1}) {
      std::string axiom(size, ' ');
      for (char& character : axiom) character = std::string_view("ABCD").at(rng() % 4);
      ASSERT_TRUE(check_derivation(get_device(), make_grammar(axiom, {{'A', "B"}, {'B', "C"}}), 1)) << size;
      ASSERT_TRUE(check_derivation(get_device(), make_grammar(axiom, {{'A', ""}, {'B', "ACD"}}), 1)) << size;
    }
  }
}

TEST_P(D0lDerivationTest, HandlesEmptyWordsAndErasedTiles) {
  EXPECT_TRUE(check_derivation(get_device(), make_grammar("", {{'A', "AA"}}), 0));
  EXPECT_TRUE(check_derivation(get_device(), make_grammar("", {{'A', "AA"}}), 5));
  const Grammar erasing_grammar = make_grammar("AB", {{'A', "BBB"}, {'B', "CC"}, {'C', ""}});
  for (Generation generation = 0; generation <= 6; ++generation) {
    EXPECT_TRUE(check_derivation(get_device(), erasing_grammar, generation)) << generation;
  }
  const std::string erased_symbols(5000, 'A');
  EXPECT_TRUE(check_derivation(
      get_device(),
      make_grammar(erased_symbols + "B" + erased_symbols + "CD" + erased_symbols, {{'A', ""}, {'B', "XYX"}}),
      1));
}

TEST_P(D0lDerivationTest, HandlesSuccessorsOfTenThousandSymbols) {
  const std::string successor = repeat_string("BCDXYF+", 1428) + "ABAB";
  ASSERT_EQ(successor.size(), 10'000U);
  for (Generation generation = 1; generation <= 5; ++generation) {
    EXPECT_TRUE(
        check_derivation(get_device(), make_grammar("CAA", {{'A', successor}, {'C', ""}}), generation))
        << generation;
  }
}

TEST_P(D0lDerivationTest, OmitsTableEntriesForUnreachableGenerations) {
  const Grammar grammar = make_grammar(
      "A", {{'A', "B"}, {'B', "C"}, {'C', "D"}, {'D', "X"}, {'X', "Y"}, {'Y', std::string(10'000, 'Y')}});
  EXPECT_LT(estimate_word_memory(grammar, {6}, get_device().get_launch_config()).total_bytes, 100'000U);
  EXPECT_TRUE(check_derivation(get_device(), grammar, 6));
}

TEST_P(D0lDerivationTest, HandlesMaxAlphabetSize) {
  Grammar grammar;
  for (std::size_t symbol_index = 0; symbol_index < max_alphabet_size; ++symbol_index) {
    grammar.alphabet.push_back({std::to_string(symbol_index)});
    const auto get_successor_symbol = [&](std::size_t factor) {
      return static_cast<Symbol>((symbol_index * factor + 1) % max_alphabet_size);
    };
    grammar.productions.push_back(
        {static_cast<Symbol>(symbol_index), {get_successor_symbol(1), get_successor_symbol(7)}, {}});
  }
  grammar.axiom = {0};
  EXPECT_TRUE(check_derivation(get_device(), grammar, 15));
}

TEST(LinearGrowthTest, DerivesMaxGenerations) {
  DeviceContext& device = get_test_device();
  const Grammar grammar = make_grammar("A", {{'A', "BA"}});
  EXPECT_TRUE(
      check_words_equal(device.read_all(Derivation(device, grammar).derive_word({max_generations}).symbols),
                        make_grammar(std::string(max_generations, 'B') + "A").axiom));
}

TEST(WordFormattingTest, FormatsMultiByteSymbolNames) {
  Grammar grammar;
  grammar.alphabet = {{"α"}, {"Fl"}, {"+"}};
  grammar.axiom = {0};
  grammar.productions = {{0, {1, 2, 0}, {}}};
  Symbols bytes;
  Derivation(get_test_device(), grammar)
      .stream_word({.generation = 2, .is_text = true},
                   [&](const Word& text, bool) { bytes = get_test_device().read_all(text.symbols); });
  EXPECT_EQ(std::string(bytes.begin(), bytes.end()), "Fl+Fl+α");
}

}  // namespace
}  // namespace frond

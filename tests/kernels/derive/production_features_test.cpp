// Compares random grammars with the reference rewriter, for each production feature and for combinations.

#include <algorithm>
#include <array>
#include <functional>
#include <map>

#include "kernels/derive/derivation.hpp"
#include "tests/reference/rewriter.hpp"
#include "tests/support/random/production_generator.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/word_assertions.hpp"

namespace frond {
namespace {

constexpr std::uint32_t seed_count = 60;
constexpr std::size_t target_word_size = 4000;

constexpr std::array production_feature_sets{
    ProductionFeatureSet{.name = "Weights", .weights = true},
    ProductionFeatureSet{.name = "LeftContexts", .left_contexts = true},
    ProductionFeatureSet{.name = "RightContexts", .right_contexts = true},
    ProductionFeatureSet{.name = "Parameters", .parameters = true},
    ProductionFeatureSet{.name = "MultiSymbolPredecessors", .multi_symbol_predecessors = true},
    ProductionFeatureSet{.name = "Cuts", .cuts = true},
    ProductionFeatureSet{.name = "DecompositionAndInterpretation", .decomposition_and_interpretation = true},
    ProductionFeatureSet{.name = "WeightedContexts",
                         .weights = true,
                         .left_contexts = true,
                         .right_contexts = true,
                         .decomposition_and_interpretation = true},
    ProductionFeatureSet{.name = "WeightedParameters",
                         .weights = true,
                         .parameters = true,
                         .decomposition_and_interpretation = true},
    ProductionFeatureSet{.name = "MultiSymbolPredecessorsAndCuts",
                         .weights = true,
                         .multi_symbol_predecessors = true,
                         .cuts = true,
                         .decomposition_and_interpretation = true},
    ProductionFeatureSet{.name = "UnbranchedContexts",
                         .weights = true,
                         .left_contexts = true,
                         .right_contexts = true,
                         .parameters = true,
                         .multi_symbol_predecessors = true,
                         .decomposition_and_interpretation = true,
                         .is_unbranched = true},
    all_production_features};

using ProductionFeaturesTest = testing::TestWithParam<std::tuple<LaunchConfigVariant, ProductionFeatureSet>>;
INSTANTIATE_TEST_SUITE_P(LaunchConfigs, ProductionFeaturesTest,
                         testing::Combine(get_production_launch_variants(),
                                          testing::ValuesIn(production_feature_sets)),
                         format_combined_test_name);

TEST_P(ProductionFeaturesTest, MatchesReferenceOnRandomGrammars) {
  const auto& [variant, features] = GetParam();
  for (std::uint32_t seed = 0; seed < seed_count; ++seed) {
    const Grammar grammar = generate_random_grammar(features, seed);
    for (const Generation generation : {seed % 2, find_generation_reaching(grammar, target_word_size)}) {
      ASSERT_TRUE(check_derivation(get_test_device(variant), grammar, generation))
          << "seed " << seed << ", generation " << generation;
    }
  }
}

using GrammarMutation = std::function<void(Grammar&)>;

GrammarMutation make_production_remover(const std::function<bool(const Production&)>& is_removed) {
  return [=](Grammar& grammar) { std::erase_if(grammar.productions, is_removed); };
}

// Returns mutations that each remove or alter one of the enabled `features`.
std::map<std::string, GrammarMutation> get_mutations(const ProductionFeatureSet& features) {
  std::map<std::string, GrammarMutation> mutations;
  if (features.weights) mutations["the seed"] = [](Grammar& grammar) { ++grammar.seed; };
  if (features.left_contexts)
    mutations["left contexts"] = make_production_remover(
        [](const Production& production) { return production.left_context.size() > 1; });
  if (features.right_contexts) {
    mutations["right contexts"] = make_production_remover(
        [](const Production& production) { return !production.right_context.empty(); });
  }
  if (features.right_contexts && !features.is_unbranched) {
    mutations["contexts with brackets"] = [](Grammar& grammar) {
      const auto is_open_bracket = [&](Symbol symbol) {
        return grammar.alphabet[symbol].command == Command::push;
      };
      std::erase_if(grammar.productions, [&](const Production& production) {
        return std::ranges::any_of(production.right_context, is_open_bracket);
      });
    };
  }
  if (features.parameters) {
    mutations["conditions"] = [](Grammar& grammar) {
      for (Production& production : grammar.productions) production.condition.clear();
    };
  }
  if (features.multi_symbol_predecessors)
    mutations["multi-symbol predecessors"] = make_production_remover(
        [](const Production& production) { return !production.predecessor_tail.empty(); });
  if (features.cuts)
    mutations["cuts"] = [](Grammar& grammar) { grammar.alphabet.back().command = Command::none; };
  if (features.decomposition_and_interpretation) {
    mutations["decomposition"] = [](Grammar& grammar) { grammar.decomposition.clear(); };
    mutations["interpretation"] = [](Grammar& grammar) { grammar.interpretation.clear(); };
  }
  return mutations;
}

bool changes_any_generation(const Grammar& grammar, const GrammarMutation& mutate) {
  Grammar mutated_grammar = grammar;
  mutate(mutated_grammar);
  const Generation last_generation = find_generation_reaching(grammar, target_word_size);
  reference::Word word = reference::derive_word(grammar, 0);
  for (Generation generation = 1; generation <= last_generation; ++generation) {
    const reference::Word mutated_word = reference::derive_next_word(mutated_grammar, word, generation);
    word = reference::derive_next_word(grammar, word, generation);
    if (word != mutated_word) return true;
  }
  return reference::apply_interpretation(grammar, word, last_generation) !=
         reference::apply_interpretation(mutated_grammar, word, last_generation);
}

TEST(ProductionGeneratorTest, EachEnabledFeatureAffectsDerivedWords) {
  for (const ProductionFeatureSet& features : production_feature_sets) {
    for (const auto& [feature_name, mutate] : get_mutations(features)) {
      std::uint32_t changed_count = 0;
      for (std::uint32_t seed = 0; seed < seed_count; ++seed) {
        changed_count += changes_any_generation(generate_random_grammar(features, seed), mutate) ? 1U : 0U;
      }
      EXPECT_GE(changed_count, seed_count / 10) << features << " rarely depends on " << feature_name;
    }
  }
}

TEST(GenerationSequenceTest, EachGenerationMatchesReference) {
  DeviceContext& device = get_test_device();
  for (std::uint32_t seed = 0; seed < 10; ++seed) {
    const Grammar grammar = generate_random_grammar(all_production_features, seed);
    const Generation last_generation = find_generation_reaching(grammar, target_word_size);
    for (const bool interpreted : {false, true}) {
      Derivation derivation(device, grammar);
      for (Generation generation = 0; generation <= last_generation; ++generation) {
        const StreamedWord actual = read_streamed_word(
            device, grammar, derivation,
            {.generation = generation, .is_interpreted = interpreted, .is_incremental = true});
        reference::Word expected = reference::derive_word(grammar, generation);
        if (interpreted) expected = reference::apply_interpretation(grammar, expected, generation);
        EXPECT_TRUE(check_words_equal(actual.word, expected)) << seed << ", generation " << generation;
      }
    }
  }
}

TEST(ProductionProgramCacheTest, ReusesProgramsForDifferentProductions) {
  DeviceContext& device = get_test_device();
  const auto derive_all = [&](std::uint32_t first_seed) {
    for (std::uint32_t seed = first_seed; seed < first_seed + 20; ++seed) {
      const Grammar grammar = generate_random_grammar(all_production_features, seed);
      Derivation(device, grammar)
          .derive_word(
              {.generation = find_generation_reaching(grammar, target_word_size), .is_interpreted = true});
    }
    return device.get_program_count();
  };
  const auto program_count = derive_all(0);
  EXPECT_GT(program_count, 0U);
  EXPECT_EQ(derive_all(1000), program_count);
}

}  // namespace
}  // namespace frond

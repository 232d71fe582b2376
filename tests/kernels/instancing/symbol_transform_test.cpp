#include <gtest/gtest.h>

#include <complex>
#include <random>

#include "kernels/instancing/hierarchy_builder.hpp"
#include "language/analysis/grammar_traits.hpp"
#include "tests/reference/rewriter.hpp"
#include "tests/reference/turtle.hpp"
#include "tests/support/random/turtle_grammar_generator.hpp"
#include "tests/support/test_grammars.hpp"

namespace frond {
namespace {

// Returns a unit step that the reference turtle draws after the derivation of `symbol`, which shows its pose.
reference::Primitive compute_step_after_symbol(Grammar grammar, Symbol symbol, Generation generation,
                                               double angle) {
  grammar.axiom = {symbol};
  reference::Word word =
      reference::apply_interpretation(grammar, reference::derive_word(grammar, generation), generation);
  // The leading bracket matches a closing one, which then restores the initial pose.
  word.symbols.insert(word.symbols.begin(), make_grammar("[").axiom.front());
  word.symbols.push_back(make_grammar("F").axiom.front());
  return reference::run_turtle(grammar, word, angle).primitives.back();
}

void expect_transforms_match_reference(Grammar grammar, Generation generation, double angle) {
  // Only symbols that are reachable from the axiom have a transform.
  grammar.axiom = make_grammar("FGf+-|[]ABCDXY").axiom;
  const SymbolHistogram histogram(grammar.alphabet.size(), 1);
  const std::vector<RigidTransform2d> transforms =
      compute_symbol_transforms(grammar, histogram, generation, {angle});
  ASSERT_EQ(transforms.size(), grammar.alphabet.size());
  for (std::size_t symbol = 0; symbol < transforms.size(); ++symbol) {
    SCOPED_TRACE(grammar.alphabet[symbol].name);
    const reference::Primitive expected =
        compute_step_after_symbol(grammar, static_cast<Symbol>(symbol), generation, angle);
    const RigidTransform2d& actual = transforms[symbol];
    const std::complex<double> position(expected.start.x, expected.start.y);
    EXPECT_LT(std::abs(actual.translation - position), 1e-8 * (1 + std::abs(position)));
    EXPECT_LT(std::abs(to_rotation(actual.rotation) * std::complex<double>(0, 1) -
                       std::complex(expected.step.x, expected.step.y)),
              1e-9);
    const Command command = grammar.alphabet[symbol].command;
    EXPECT_EQ(actual.bracket, is_bracket(command) ? command : Command::none);
  }
}

TEST(SymbolTransformTest, MatchesReferenceOnStandardGrammars) {
  for (const Generation generation : {0U, 1U, 6U}) {
    SCOPED_TRACE(generation);
    expect_transforms_match_reference(make_plant_grammar(), generation, 25);
    expect_transforms_match_reference(make_pythagoras_grammar(), generation, 45);
    expect_transforms_match_reference(make_grammar("FX", {{'X', "X+YF+"}, {'Y', "-FX-Y"}}), generation, 90);
  }
}

TEST(SymbolTransformTest, MatchesReferenceOnRandomGrammars) {
  std::uint32_t tested_count = 0;
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 rng(seed);
    const Grammar grammar = generate_drawable_d0l_grammar(rng);
    if (!preserves_bracket_balance(grammar)) continue;
    ++tested_count;
    expect_transforms_match_reference(grammar, 1 + seed % 4, test_angles.at(seed % test_angles.size()));
  }
  EXPECT_GT(tested_count, 30U);
}

}  // namespace
}  // namespace frond

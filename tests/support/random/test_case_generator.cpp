#include "tests/support/random/test_case_generator.hpp"

#include <algorithm>
#include <array>

#include "language/analysis/grammar_traits.hpp"
#include "tests/reference/rewriter.hpp"
#include "tests/support/random/production_generator.hpp"
#include "tests/support/random/test_rng.hpp"

namespace frond {
namespace {

Symbol find_symbol_with_command(const Grammar& grammar, Command command) {
  return static_cast<Symbol>(std::ranges::find(grammar.alphabet, command, &SymbolInfo::command) -
                             grammar.alphabet.begin());
}

// Generates random productions, and appends words from a random turtle grammar to their successors.
class TestCaseGenerator {
 public:
  explicit TestCaseGenerator(std::uint32_t seed)
      : rng_(~seed),
        turtle_features_(rng_.pick_element(turtle_feature_sets)),
        turtle_case_(generate_turtle_grammar(turtle_features_, seed)),
        grammar_(generate_random_grammar(generate_production_features(), seed)) {}

  RandomTestCase generate_test_case() {
    merge_turtle_alphabet();
    append_turtle_commands(grammar_.axiom, grammar_.axiom_arguments);
    // Tolerances are relative to the extent. Floats are that precise only if the bounds include the origin.
    grammar_.axiom.insert(grammar_.axiom.begin(),
                          symbol_map_[find_symbol_with_command(turtle_grammar_, Command::draw)]);
    grammar_.dialect_options = {rng_.is_one_in(6), rng_.is_one_in(6), rng_.is_one_in(4)};
    for (std::vector<Production>* productions :
         {&grammar_.productions, &grammar_.decomposition, &grammar_.interpretation}) {
      for (Production& production : *productions) {
        if (rng_.is_one_in(3)) append_turtle_commands(production.successor, production.arguments);
        adapt_to_dialect_options(production);
      }
      if (!grammar_.dialect_options.contexts_follow_ancestors) continue;
      // A bracket's context is undefined in the language, so a bracket must not be another symbol's ancestor.
      std::erase_if(*productions, [&](const Production& production) {
        return is_bracket(grammar_.alphabet[production.predecessor].command) ||
               (productions != &grammar_.productions && !production.predecessor_tail.empty());
      });
    }
    grammar_.angle_degrees = rng_.pick_element(test_angles);
    grammar_.generations = find_last_small_generation();
    return {grammar_, turtle_features_, turtle_case_.colouring};
  }

 private:
  ProductionFeatureSet generate_production_features() {
    // One grammar in five has no features, and so is D0L unless its turtle commands have parameters.
    const bool has_features = !rng_.is_one_in(5);
    const auto choose_feature = [&] { return has_features && rng_.is_one_in(2); };
    return {"",
            choose_feature(),
            choose_feature(),
            choose_feature(),
            choose_feature(),
            choose_feature(),
            choose_feature(),
            choose_feature()};
  }

  void merge_turtle_alphabet() {
    // These commands accept any parameter value that the productions compute.
    constexpr std::array commands{Command::none, Command::draw, Command::move, Command::turn_left};
    for (SymbolInfo& symbol_info : grammar_.alphabet) {
      if (symbol_info.command == Command::none &&
          (symbol_info.parameter_count == 0 || turtle_features_.parameters))
        symbol_info.command = rng_.pick_element(commands);
    }
    for (SymbolInfo symbol_info : turtle_grammar_.alphabet) {
      symbol_map_.push_back(is_bracket(symbol_info.command)
                                ? find_symbol_with_command(grammar_, symbol_info.command)
                                : static_cast<Symbol>(grammar_.alphabet.size()));
      if (is_bracket(symbol_info.command) || symbol_info.command == Command::none) continue;
      symbol_info.is_ignored = !rng_.is_one_in(4);
      grammar_.alphabet.push_back(symbol_info);
    }
    grammar_.step_factor = turtle_grammar_.step_factor;
    grammar_.width_factor = turtle_grammar_.width_factor;
    grammar_.initial_state = turtle_grammar_.initial_state;
    grammar_.tropism = turtle_grammar_.tropism;
    if (grammar_.tropism)
      grammar_.tropism->model = rng_.pick_element(
          std::array{TropismModel::abop, TropismModel::pitch_and_turn, TropismModel::before_step});
  }

  // Appends the axiom or a successor of `turtle_grammar_`, without its nonterminals, which have no
  // parameters.
  void append_turtle_commands(Symbols& symbols, std::vector<Expression>& arguments) {
    const Production source_production =
        rng_.is_one_in(3) ? Production{0, turtle_grammar_.axiom, {}, turtle_grammar_.axiom_arguments}
                          : rng_.pick_element(turtle_grammar_.productions);
    for (const Symbol symbol : source_production.successor) {
      if (turtle_grammar_.alphabet[symbol].command != Command::none) symbols.push_back(symbol_map_[symbol]);
      if (has_command(grammar_, Command::cut) && rng_.is_one_in(300))
        symbols.push_back(find_symbol_with_command(grammar_, Command::cut));
    }
    for (const Expression& argument : source_production.arguments) arguments.push_back(argument);
  }

  void adapt_to_dialect_options(Production& production) {
    const auto is_bracket_symbol = [&](Symbol symbol) {
      return is_bracket(grammar_.alphabet[symbol].command);
    };
    if (grammar_.dialect_options.right_contexts_ignore_brackets)
      std::erase_if(production.right_context, is_bracket_symbol);
    const auto pair_count =
        std::ranges::count(production.right_context, find_symbol_with_command(grammar_, Command::push));
    production.exact_close_mask = static_cast<std::uint32_t>(rng_.next_below(std::size_t{1} << pair_count));
  }

  Generation find_last_small_generation() {
    const std::size_t max_symbols = turtle_features_.uses_single_precision() ? 1000 : 4000;
    constexpr Generation max_test_generations = 5;
    reference::Word word = reference::derive_word(grammar_, 0);
    Generation generation = 0;
    while (generation < max_test_generations && word.size() < max_symbols) {
      word = reference::derive_next_word(grammar_, word, generation + 1);
      if (word.size() < max_symbols || generation == 0) ++generation;
    }
    return generation;
  }

  TestRng rng_;
  TurtleFeatureSet turtle_features_;
  TurtleTestGrammar turtle_case_;
  const Grammar& turtle_grammar_ = turtle_case_.grammar;
  Grammar grammar_;
  Symbols symbol_map_;  // from symbols of turtle_grammar_ to those of grammar_
};

}  // namespace

RandomTestCase generate_random_test_case(std::uint32_t seed) {
  return TestCaseGenerator(seed).generate_test_case();
}

}  // namespace frond

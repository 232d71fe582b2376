#include "tests/support/random/production_generator.hpp"

#include <algorithm>
#include <array>

#include "language/analysis/grammar_traits.hpp"
#include "tests/reference/rewriter.hpp"
#include "tests/support/random/test_rng.hpp"

namespace frond {
namespace {

// Symbols below `ignored_symbol` are ordinary nonterminals.
constexpr Symbol ignored_symbol = 4;
constexpr Symbol push_symbol = 5;
constexpr Symbol pop_symbol = 6;
constexpr Symbol cut_symbol = 7;

template <class T>
void append_values(std::vector<T>& values, const std::vector<T>& extra_values) {
  for (const T& value : extra_values) values.push_back(value);
}

class ProductionGenerator {
 public:
  ProductionGenerator(const ProductionFeatureSet& features, std::uint32_t seed)
      : features_(features), rng_(seed) {}

  Grammar build_grammar() {
    grammar_.alphabet = {{"A"},
                         {"B"},
                         {"C"},
                         {"D"},
                         {.name = "i", .is_ignored = true},
                         {"[", Command::push},
                         {"]", Command::pop}};
    if (features_.is_unbranched) {
      grammar_.alphabet.resize(ignored_symbol);
      grammar_.alphabet.insert(grammar_.alphabet.end(), {{"E"}, {"G"}, {"H"}});
    }
    if (features_.cuts)
      grammar_.alphabet.push_back({.name = "%", .command = Command::cut, .is_ignored = rng_.is_one_in(3)});
    if (features_.parameters) {
      for (Symbol symbol = 0; symbol <= ignored_symbol; ++symbol) {
        grammar_.alphabet[symbol].parameter_count =
            static_cast<std::uint8_t>(rng_.next_below(symbol == 0 ? 3 : 4) + (symbol == 0 ? 1 : 0));
      }
    }
    grammar_.seed = rng_.next_below(1000) * 0x123456789abcdefU;
    grammar_.axiom = generate_word(rng_.is_one_in(5) ? 6 : 600, 0);
    grammar_.axiom_arguments = generate_arguments(grammar_.axiom);
    // Argument evaluation order is unspecified, so no call has two arguments that use `rng_`.
    const std::size_t max_length = rng_.is_one_in(6) ? 40 : 6;
    grammar_.productions = generate_productions(2 + rng_.next_below(14), max_length);
    if (features_.decomposition_and_interpretation) {
      grammar_.decomposition = generate_productions(rng_.next_below(4), 3);
      grammar_.decomposition_depth = static_cast<Generation>(1 + rng_.next_below(3));
      grammar_.interpretation = generate_productions(rng_.next_below(4), 3);
      grammar_.interpretation_depth = static_cast<Generation>(1 + rng_.next_below(3));
    }
    return grammar_;
  }

 private:
  Symbol generate_symbol() { return static_cast<Symbol>(rng_.next_below(ignored_symbol)); }

  // A top-level cut erases the rest of the word, so it is kept only once in `top_level_cut_odds` (0: never).
  Symbols generate_word(std::size_t max_length, std::size_t top_level_cut_odds) {
    Symbols symbols;
    std::size_t depth = 0;
    for (std::size_t remaining = rng_.next_below(max_length + 1); remaining > 0; --remaining) {
      const std::size_t run_length = max_length > 100 && rng_.is_one_in(30) ? 70 : 1;
      const std::size_t choice = features_.is_unbranched ? 11 : rng_.next_below(12);
      if (choice == 0) {
        symbols.insert(symbols.end(), run_length, push_symbol);
        depth += run_length;
      } else if (choice <= 2 && depth >= run_length) {
        symbols.insert(symbols.end(), run_length, pop_symbol);
        depth -= run_length;
      } else if (choice == 3) {
        symbols.insert(symbols.end(), run_length, ignored_symbol);
      } else if (choice == 4 && features_.cuts &&
                 (depth > 0 || (top_level_cut_odds > 0 && rng_.is_one_in(top_level_cut_odds)))) {
        symbols.push_back(cut_symbol);
      } else {
        symbols.push_back(generate_symbol());
      }
    }
    symbols.insert(symbols.end(), depth, pop_symbol);
    return symbols;
  }

  Symbols generate_symbols(std::size_t count) {
    Symbols symbols(count);
    for (Symbol& symbol : symbols)
      symbol = features_.cuts && rng_.is_one_in(8) ? cut_symbol : generate_symbol();
    return symbols;
  }

  Symbols generate_context() {
    Symbols symbols = generate_symbols(rng_.is_one_in(3) ? 2 + rng_.next_below(2) : 1);
    for (Symbol& symbol : symbols) {
      if (grammar_.alphabet[symbol].is_ignored) symbol = generate_symbol();
    }
    return symbols;
  }

  Symbols generate_right_context() {
    switch (rng_.next_below(10)) {
      case 0:
        return {pop_symbol};
      case 1:
        return {generate_symbol(), pop_symbol};
      case 2:
        return {push_symbol, generate_symbol(), pop_symbol};
      case 3:
        return {push_symbol, pop_symbol, generate_symbol()};
      case 4:
        return {generate_symbol(), push_symbol, pop_symbol, generate_symbol()};
      case 5:
        return {push_symbol, push_symbol, pop_symbol, pop_symbol, pop_symbol};
      case 6:
        return {push_symbol, pop_symbol, push_symbol, pop_symbol};
      default:
        return generate_context();
    }
  }

  Expression generate_leaf() {
    const std::size_t choice = rng_.next_below(8);
    if (choice == 0) return {{op_generation}};
    if (choice == 1) return {{op_random, ++random_call_count_}};
    if (choice == 2) return {{op_number, 0, static_cast<float>(rng_.next_below(4))}};
    if (choice == 3 || variable_count_ == 0) return {{op_number, 0, rng_.next_float(-3, 3)}};
    return {{op_variable, static_cast<std::uint32_t>(rng_.next_below(variable_count_))}};
  }

  Expression generate_operation(Operation operation, std::size_t depth) {
    const std::size_t operand_count =
        operation == op_select ? 3 : 1 + static_cast<std::size_t>(operation >= first_binary_op);
    Expression result;
    for (std::size_t operand = 0; operand < operand_count; ++operand)
      append_values(result, generate_expression(depth));
    if (operation == op_sqrt) result.push_back({op_abs});
    if (operation == op_divide || operation == op_remainder)
      append_values(result, {{op_abs}, {op_number, 0, 0.3F}, {op_add}});
    result.push_back({operation});
    return result;
  }

  Expression generate_expression(std::size_t depth) {
    constexpr std::array exact_operations{
        op_negate,    op_not, op_abs,      op_sign,     op_floor,    op_ceil,     op_round,  op_sqrt,
        op_add,       op_add, op_subtract, op_subtract, op_multiply, op_multiply, op_divide, op_divide,
        op_remainder, op_min, op_max,      op_less,     op_equal,    op_and,      op_or,     op_select};
    return depth == 0 || rng_.is_one_in(4)
               ? generate_leaf()
               : generate_operation(rng_.pick_element(exact_operations), depth - 1);
  }

  std::vector<Expression> generate_arguments(const Symbols& symbols) {
    std::vector<Expression> result(count_parameters(symbols));
    for (Expression& argument : result) {
      argument = generate_expression(3);
      // The remainder bounds the value. Adding 1 removes the sign of zero, which min and max leave
      // unspecified.
      if (argument.size() > 1)
        append_values(argument, {{op_number, 0, 7}, {op_remainder}, {op_number, 0, 1}, {op_add}});
    }
    return result;
  }

  [[nodiscard]] std::size_t count_parameters(const Symbols& symbols) const {
    std::size_t count = 0;
    for (const Symbol symbol : symbols) count += grammar_.alphabet[symbol].parameter_count;
    return count;
  }

  Expression generate_weight() {
    if (features_.parameters && rng_.is_one_in(2)) return generate_operation(op_abs, 2);
    return {{op_number, 0, rng_.is_one_in(8) ? 0 : rng_.next_float(0, 3)}};
  }

  // The first production of a set uses every enabled feature, so that all sets need the same programs.
  Production generate_production(std::size_t max_length, bool is_first) {
    // A production that uses many features rarely matches.
    const std::size_t odds = features_.multi_symbol_predecessors && features_.parameters ? 4 : 2;
    const auto should_use = [&](bool is_enabled) { return is_enabled && (is_first || rng_.is_one_in(odds)); };
    Production production;
    production.predecessor = rng_.is_one_in(10) ? ignored_symbol : generate_symbols(1).front();
    production.successor = generate_word(max_length, 10);
    if (should_use(features_.multi_symbol_predecessors))
      production.predecessor_tail = generate_symbols(rng_.is_one_in(3) ? 2 + rng_.next_below(2) : 1);
    if (should_use(features_.left_contexts)) production.left_context = generate_context();
    if (should_use(features_.right_contexts)) production.right_context = generate_right_context();
    if (!is_first && features_.multi_symbol_predecessors && rng_.is_one_in(8)) {
      production = {.predecessor = push_symbol,
                    .successor = production.successor,
                    .position = {},
                    .predecessor_tail = {generate_symbol(), pop_symbol}};
    } else if (!is_first && rng_.is_one_in(12)) {
      const Symbol bracket = rng_.is_one_in(2) ? push_symbol : pop_symbol;
      production = {.predecessor = bracket, .successor = {generate_symbol(), bracket}, .position = {}};
    }

    variable_count_ = count_parameters(production.left_context) + count_parameters({production.predecessor}) +
                      count_parameters(production.predecessor_tail) +
                      count_parameters(production.right_context);
    production.arguments = generate_arguments(production.successor);
    constexpr std::array comparisons{op_less, op_less_equal, op_greater, op_greater_equal, op_not_equal};
    if (should_use(features_.parameters))
      production.condition = generate_operation(rng_.pick_element(comparisons), 1);
    if (features_.weights && (is_first || !rng_.is_one_in(5))) production.weight = generate_weight();
    production.rank = rng_.is_one_in(4) ? 1 : 0;
    return production;
  }

  std::vector<Production> generate_productions(std::size_t count, std::size_t max_length) {
    std::vector<Production> result;
    while (result.size() < count) result.push_back(generate_production(max_length, result.empty()));
    const auto is_unconditional = [](const Production& production) {
      return always_matches(production) && production.weight.empty();
    };
    if (std::ranges::all_of(result, is_unconditional)) {
      // The parser rejects a production that another one always shadows.
      std::ranges::stable_sort(result, {}, &Production::predecessor);
      result.erase(std::ranges::unique(result, {}, &Production::predecessor).begin(), result.end());
    }
    return result;
  }

  ProductionFeatureSet features_;
  TestRng rng_;
  Grammar grammar_;
  std::size_t variable_count_ = 0;  // of the current production
  std::uint32_t random_call_count_ = 0;
};

}  // namespace

Grammar generate_random_grammar(const ProductionFeatureSet& features, std::uint32_t seed) {
  return ProductionGenerator(features, seed).build_grammar();
}

Generation find_generation_reaching(const Grammar& grammar, std::size_t min_symbols) {
  reference::Word word = reference::derive_word(grammar, 0);
  Generation generation = 0;
  do {
    word = reference::derive_next_word(grammar, word, ++generation);
  } while (generation < 12 && word.size() < min_symbols);
  return generation;
}

}  // namespace frond

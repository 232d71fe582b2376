#include "language/printer/canonical_form.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "language/analysis/grammar_traits.hpp"
#include "language/expression/constant_folding.hpp"
#include "language/lsys/parser/turtle_table.hpp"

namespace frond {
namespace {

SymbolInfo clear_unused_fields(SymbolInfo symbol_info) {
  symbol_info.is_edge &= is_step(symbol_info.command);
  symbol_info.uses_second_heading &= lsys::supports_second_heading(symbol_info.command);
  if (symbol_info.parameter_count > 0 || !lsys::accepts_amount(symbol_info.command))
    symbol_info.default_argument.reset();
  return symbol_info;
}

void renumber_symbols(Grammar& grammar) {
  const std::vector<SymbolInfo> old_alphabet = std::exchange(grammar.alphabet, {});
  std::vector<std::optional<Symbol>> new_symbols(old_alphabet.size());
  const auto renumber = [&](Symbol& symbol) {
    if (!new_symbols[symbol]) {
      new_symbols[symbol] = static_cast<Symbol>(grammar.alphabet.size());
      grammar.alphabet.push_back(clear_unused_fields(old_alphabet[symbol]));
    }
    symbol = *new_symbols[symbol];
  };
  std::ranges::for_each(grammar.axiom, renumber);
  for (auto* productions : grammar.get_production_lists()) {
    for (Production& production : *productions) {
      renumber(production.predecessor);
      for (Symbols* word : {&production.predecessor_tail, &production.left_context, &production.right_context,
                            &production.successor})
        std::ranges::for_each(*word, renumber);
    }
  }
}

void simplify_productions(std::vector<Production>& productions, const std::vector<SymbolInfo>& alphabet) {
  std::map<Symbol, std::set<std::uint8_t>> ranks;
  std::map<Symbol, std::size_t> weighted_production_counts;
  for (const Production& production : productions) {
    ranks[production.predecessor].insert(production.rank);
    if (!production.weight.empty() && !production.is_complement)
      ++weighted_production_counts[production.predecessor];
  }
  for (Production& production : productions) {
    // If no other weighted production can match, a complement is an ordinary production.
    // The complement of a uniform stays implicit, so that the reader recomputes it.
    production.is_complement &=
        weighted_production_counts[production.predecessor] > 1 || production.has_uniform_probability;
    const auto& used_ranks = ranks[production.predecessor];
    production.rank =
        static_cast<std::uint8_t>(std::distance(used_ranks.begin(), used_ranks.find(production.rank)));
    const auto close_count = std::ranges::count(production.right_context, Command::pop,
                                                [&](Symbol symbol) { return alphabet[symbol].command; });
    if (close_count < 32) production.exact_close_mask &= (1U << close_count) - 1;
    production.condition = normalise_condition(production.condition);
  }
}

constexpr auto tie_symbol_fields = [](const SymbolInfo& symbol_info) {
  return std::tie(symbol_info.name, symbol_info.command, symbol_info.parameter_count, symbol_info.is_ignored,
                  symbol_info.is_edge, symbol_info.uses_second_heading, symbol_info.default_argument);
};

constexpr auto tie_production_fields = [](const Production& production) {
  return std::tie(production.predecessor, production.successor, production.arguments,
                  production.predecessor_tail, production.left_context, production.right_context,
                  production.condition, production.weight, production.rank, production.exact_close_mask,
                  production.is_complement);
};

auto collect_settings(const Grammar& grammar) {
  const Tropism tropism = grammar.tropism.value_or(Tropism{});
  return std::tuple(
      grammar.decomposition_depth, grammar.interpretation_depth, grammar.seed, grammar.step_factor,
      grammar.width_factor, grammar.tropism.has_value(), tropism.direction, tropism.elasticity, tropism.model,
      grammar.initial_state, grammar.dialect_options, grammar.generations, grammar.angle_degrees,
      grammar.undrawable_reason ? std::optional(grammar.undrawable_reason->message) : std::nullopt);
}

auto collect_settings(const RenderSettings& settings) {
  // Compared as a float: the round trip through a percentage may change a double's last digit.
  const auto max_width_fraction =
      static_cast<float>(settings.width_unit ? -1 : settings.max_width_fraction.value_or(-1));
  return std::tuple(settings.width_unit, max_width_fraction, settings.palette, settings.background,
                    settings.colouring, settings.orbit, settings.line_width,
                    settings.view ? format_view(parse_view(format_view(*settings.view))) : "");
}

}  // namespace

Grammar to_canonical_form(Grammar grammar) {
  renumber_symbols(grammar);
  for (auto* productions : grammar.get_production_lists())
    simplify_productions(*productions, grammar.alphabet);
  grammar.dialect_options.adds_complement_productions = false;
  if (grammar.decomposition.empty()) grammar.decomposition_depth = 1;
  if (grammar.interpretation.empty()) grammar.interpretation_depth = 1;
  const double standard_angle = Grammar{}.default_angle_degrees;
  if (const double angle = std::exchange(grammar.default_angle_degrees, standard_angle);
      angle != standard_angle)
    grammar.angle_degrees = grammar.angle_degrees.value_or(angle);
  return grammar;
}

Grammar inline_constants(Grammar grammar) {
  const auto bind_in_place = [](Expression& expression) {
    expression = bind_uniforms(std::move(expression));
  };
  std::ranges::for_each(grammar.axiom_arguments, bind_in_place);
  for (auto* productions : grammar.get_production_lists()) {
    for (Production& production : *productions) {
      std::ranges::for_each(production.arguments, bind_in_place);
      bind_in_place(production.condition);
      bind_in_place(production.weight);
      production.has_uniform_probability = false;
    }
  }
  for (SymbolInfo& symbol_info : grammar.alphabet) symbol_info.default_argument_tree.clear();
  grammar.constants.clear();
  grammar.uniforms.clear();
  grammar.setting_trees.clear();
  return grammar;
}

bool are_equivalent(const Grammar& first, const Grammar& second) {
  const Grammar left = to_canonical_form(inline_constants(first));
  const Grammar right = to_canonical_form(inline_constants(second));
  const auto are_productions_equal = [&](std::vector<Production> Grammar::*productions) {
    return std::ranges::equal(left.*productions, right.*productions, {}, tie_production_fields,
                              tie_production_fields);
  };
  return std::ranges::equal(left.alphabet, right.alphabet, {}, tie_symbol_fields, tie_symbol_fields) &&
         left.axiom == right.axiom && left.axiom_arguments == right.axiom_arguments &&
         are_productions_equal(&Grammar::productions) && are_productions_equal(&Grammar::decomposition) &&
         are_productions_equal(&Grammar::interpretation) && collect_settings(left) == collect_settings(right);
}

bool are_equivalent(const ParseResult& first, const ParseResult& second) {
  return collect_settings(first.render_settings) == collect_settings(second.render_settings) &&
         are_equivalent(first.grammar, second.grammar);
}

}  // namespace frond

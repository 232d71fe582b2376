#include "language/analysis/grammar_traits.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace frond {

bool is_constant(const Expression& expression) {
  return expression.empty() || get_constant(expression).has_value();
}

double compute_step_factor(float parameter) {
  return std::abs(parameter) < 1 && std::abs(parameter) > 1e-30F ? 1 / double{1 / parameter} : parameter;
}

ProductionTraits compute_production_traits(std::span<const Production> productions) {
  ProductionTraits traits;
  for (const Production& production : productions) {
    traits.has_left_context |= !production.left_context.empty();
    traits.has_right_context |= !production.right_context.empty();
    traits.has_multi_symbol_predecessor |= !production.predecessor_tail.empty();
    traits.has_expressions |=
        !production.arguments.empty() || !production.condition.empty() || !is_constant(production.weight);
    for (const Expression* expression : {&production.condition, &production.weight})
      traits.selection_uses_random |=
          std::ranges::find(*expression, op_random, &Instruction::operation) != expression->end();
  }
  return traits;
}

bool has_context(const Production& production) {
  return !production.left_context.empty() || !production.right_context.empty();
}

bool always_matches(const Production& production) {
  return !has_context(production) && production.predecessor_tail.empty() && production.condition.empty();
}

bool has_command(const Grammar& grammar, Command command) {
  return std::ranges::find(grammar.alphabet, command, &SymbolInfo::command) != grammar.alphabet.end();
}

bool has_any_command(const Grammar& grammar, std::initializer_list<Command> commands) {
  return std::ranges::any_of(commands, [&](Command command) { return has_command(grammar, command); });
}

bool has_3d_command(const Grammar& grammar) {
  using enum Command;
  return has_any_command(grammar, {pitch_up, pitch_down, roll_left, roll_right, roll_to_horizontal, sphere});
}

bool uses_default_angle(const Grammar& grammar) {
  return std::ranges::any_of(grammar.alphabet, is_default_rotation);
}

bool has_contexts(const Grammar& grammar) { return grammar.has_production(has_context); }

bool uses_operation(const Grammar& grammar, Operation operation) {
  const auto expression_uses_operation = [&](const Expression& expression) {
    return std::ranges::find(expression, operation, &Instruction::operation) != expression.end();
  };
  const auto production_uses_operation = [&](const Production& production) {
    return expression_uses_operation(production.condition) || expression_uses_operation(production.weight) ||
           std::ranges::any_of(production.arguments, expression_uses_operation);
  };
  return std::ranges::any_of(grammar.axiom_arguments, expression_uses_operation) ||
         grammar.has_production(production_uses_operation);
}

bool sets_colours(const Grammar& grammar) {
  return std::ranges::any_of(grammar.alphabet, is_colour_command, &SymbolInfo::command);
}

std::uint32_t get_parameter_stride(const Grammar& grammar) {
  std::uint32_t stride = 0;
  for (const SymbolInfo& symbol_info : grammar.alphabet)
    stride = std::max<std::uint32_t>(stride, symbol_info.parameter_count);
  return stride;
}

bool has_growth_matrix(const Grammar& grammar) {
  const auto needs_selection = [](const Production& production) {
    return !always_matches(production) || !production.weight.empty();
  };
  return !grammar.has_production(needs_selection) && !has_command(grammar, Command::cut);
}

bool is_d0l(const Grammar& grammar) {
  return has_growth_matrix(grammar) && get_parameter_stride(grammar) == 0 && grammar.decomposition.empty();
}

BracketBalance compute_bracket_balance(const Grammar& grammar, std::span<const Symbol> word,
                                       Command open_command, Command close_command) {
  BracketBalance balance;
  for (const Symbol symbol : word) {
    const Command command = grammar.alphabet[symbol].command;
    if (command == open_command) ++balance.unmatched_opens;
    if (command != close_command) continue;
    if (balance.unmatched_opens > 0) {
      --balance.unmatched_opens;
    } else {
      ++balance.unmatched_closes;
    }
  }
  return balance;
}

bool preserves_bracket_balance(const Grammar& grammar) {
  const auto get_symbol_command = [&](Symbol symbol) { return grammar.alphabet[symbol].command; };
  const auto is_balanced = [&](std::span<const Symbol> word) {
    return compute_bracket_balance(grammar, word, Command::push, Command::pop) == BracketBalance{};
  };
  const auto preserves_balance = [&](const Production& production) {
    if (std::ranges::any_of(production.predecessor_tail, is_bracket, get_symbol_command)) return false;
    const std::span<const Symbol> successor = production.successor;
    if (!is_bracket(get_symbol_command(production.predecessor))) return is_balanced(successor);
    return !successor.empty() &&
           get_symbol_command(successor.front()) == get_symbol_command(production.predecessor) &&
           is_balanced(successor.subspan(1));
  };
  return !grammar.has_production(std::not_fn(preserves_balance)) && is_balanced(grammar.axiom);
}

}  // namespace frond

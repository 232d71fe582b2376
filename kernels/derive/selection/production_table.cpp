#include "kernels/derive/selection/production_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "kernels/derive/selection/bytecode.hpp"
#include "kernels/derive/selection/random.h"
#include "kernels/roles/symbol_roles.hpp"

namespace frond {
namespace {

template <class T>
std::uint32_t get_size32(const std::vector<T>& values) {
  return static_cast<std::uint32_t>(values.size());
}

void add_successor(PackedProductionTable& table, const Symbols& successor) {
  table.successors.push_back({table.text.size(), successor.size()});
  table.text.insert(table.text.end(), successor.begin(), successor.end());
  table.max_successor_length = std::max<std::uint64_t>(table.max_successor_length, successor.size());
}

layout::PackedProduction pack_pattern(PackedProductionTable& table, const Production& production) {
  const Grammar& grammar = table.grammar;
  layout::PackedProduction packed{};
  packed.pattern = get_size32(table.patterns);
  const std::array<std::span<const Symbol>, 4> parts{production.left_context,
                                                     std::span(&production.predecessor, 1),
                                                     production.predecessor_tail, production.right_context};
  for (const std::span<const Symbol> part : parts)
    table.patterns.insert(table.patterns.end(), part.begin(), part.end());
  packed.left_size = get_size32(production.left_context);
  packed.tail_size = get_size32(production.predecessor_tail);
  packed.right_size = get_size32(production.right_context);
  for (const Symbol symbol : production.left_context)
    packed.predecessor_variable_offset += grammar.alphabet[symbol].parameter_count;
  const bool starts_with_symbol = !production.right_context.empty() && production.predecessor_tail.empty() &&
                                  !is_bracket(grammar.alphabet[production.right_context.front()].command);
  packed.neighbours = (production.left_context.empty() ? 0xffU : production.left_context.back()) |
                      (starts_with_symbol ? production.right_context.front() : 0xffU) << 8;
  packed.needs_only_neighbours = static_cast<std::uint32_t>(
      packed.left_size <= 1 && packed.tail_size == 0 && packed.right_size == (starts_with_symbol ? 1U : 0U) &&
      production.condition.empty() && production.weight.empty());
  packed.exact_closings = production.exact_close_mask;
  packed.rank = production.rank;
  packed.is_complement = production.is_complement ? 1 : 0;
  return packed;
}

void add_production(PackedProductionTable& table, BytecodeWriter& writer, const Production& production) {
  layout::PackedProduction& packed = table.productions.emplace_back(pack_pattern(table, production));
  const std::uint32_t first_instruction = get_size32(table.code);
  if (!production.condition.empty()) {
    packed.condition = first_instruction;
    packed.selection_variables = writer.append_expression(production.condition);
  }
  packed.constant_weight = production.weight.empty() ? -1 : get_constant(production.weight).value_or(0);
  if (!is_constant(production.weight)) {
    packed.weight = get_size32(table.code);
    packed.selection_variables |= writer.append_expression(production.weight);
  }

  packed.arguments = get_size32(table.code);
  ProductionCost& cost = table.costs.emplace_back();
  cost.match_steps = table.patterns.size() - packed.pattern + packed.arguments - first_instruction;
  auto argument = production.arguments.begin();
  table.argument_starts.resize(table.text.size() + production.successor.size());
  const auto argument_starts = std::span(table.argument_starts).subspan(table.text.size());
  for (std::uint32_t index = 0; index < argument_starts.size(); ++index) {
    const std::uint32_t start = argument_starts[index] = get_size32(table.code);
    for (std::uint32_t slot = 0; slot < table.grammar.alphabet[production.successor[index]].parameter_count;
         ++slot)
      packed.argument_variables |= writer.append_expression(*argument++, index * table.stride + slot);
    cost.max_module_steps = std::max<std::uint64_t>(cost.max_module_steps, table.code.size() - start);
  }
  packed.arguments_end = get_size32(table.code);
  cost.successor_steps = production.successor.size() + packed.arguments_end - packed.arguments;
  add_successor(table, production.successor);
  table.max_tail_size = std::max(table.max_tail_size, packed.tail_size);
}

bool always_matches(const layout::PackedProduction& production) {
  return production.left_size + production.tail_size + production.right_size + production.condition == 0;
}

float get_constant_total_weight(std::span<const layout::PackedProduction> productions) {
  float total = 0;
  for (const layout::PackedProduction& production : productions) {
    if (!always_matches(production) || production.weight != 0 || production.constant_weight < 0 ||
        production.rank != productions.front().rank ||
        (production.is_complement != 0 && productions.size() > 2))
      return 0;
    total += production.constant_weight;
  }
  return total;
}

void add_symbol(PackedProductionTable& table, Symbol symbol, std::uint8_t role) {
  const auto [begin, end] = std::ranges::equal_range(table.sources, symbol, {}, &Production::predecessor);
  const auto first = static_cast<std::uint16_t>(begin - table.sources.begin());
  const auto productions = std::span(table.productions).subspan(first, static_cast<std::size_t>(end - begin));
  const auto is_weighted = [](const layout::PackedProduction& production) {
    return production.constant_weight >= 0;
  };
  const std::size_t first_choice = table.grammar.alphabet.size() + 1 + first;
  std::size_t fixed_choice = productions.empty() ? symbol : std::size_t{layout::needs_selection};
  if (!productions.empty() && always_matches(productions.front()) && !is_weighted(productions.front()))
    fixed_choice = first_choice;

  std::uint64_t selection_steps = 0;
  std::uint64_t successor_steps = 0;
  for (const ProductionCost& cost : std::span(table.costs).subspan(first, productions.size())) {
    selection_steps += cost.match_steps;
    successor_steps = std::max(successor_steps, cost.successor_steps);
  }
  table.max_selection_steps = std::max(table.max_selection_steps, selection_steps);
  table.relative_cost =
      std::max(table.relative_cost, to_relative_cost(std::max(selection_steps, successor_steps)));
  table.symbol_infos.push_back(
      {.fixed_choice = static_cast<std::uint16_t>(fixed_choice),
       .first_production = first,
       .end_production = static_cast<std::uint16_t>(first + productions.size()),
       .parameter_count = table.grammar.alphabet[symbol].parameter_count,
       .role = role,
       .total_weight = get_constant_total_weight(productions),
       .has_productions = static_cast<std::uint16_t>(!productions.empty()),
       .has_weights = static_cast<std::uint16_t>(std::ranges::any_of(productions, is_weighted)),
       .step_count = static_cast<std::uint32_t>(1 + selection_steps + successor_steps)});
}

// Where matching depends on neighbours, any change can make an unchanged symbol match.
void flag_recursive_productions(PackedProductionTable& table) {
  const auto has_productions = [&](Symbol symbol) { return table.symbol_infos[symbol].has_productions != 0; };
  for (std::size_t index = 0; index < table.sources.size(); ++index) {
    const bool is_recursive = table.traits.has_contexts() || table.max_tail_size > 0 ||
                              std::ranges::any_of(table.sources[index]->successor, has_productions);
    table.productions[index].change = layout::change_applied | (is_recursive ? layout::change_recursive : 0);
  }
}

void request_links(PackedProductionTable& table, const std::vector<std::uint8_t>& roles) {
  constexpr std::uint8_t bracket_roles = layout::role_opens | layout::role_closes;
  const auto is_skipped = [](std::uint8_t role) {
    return (role & (bracket_roles | layout::role_ignored)) != 0;
  };
  if (!table.traits.has_contexts() || std::ranges::none_of(roles, is_skipped)) return;
  const bool enters_branches = std::ranges::any_of(table.sources, [&](const Production* production) {
    return std::ranges::any_of(production->right_context,
                               [&](Symbol symbol) { return (roles[symbol] & layout::role_opens) != 0; });
  });
  table.link_request = {true, table.traits.has_right_context, enters_branches, enters_branches};
  table.context_roles = roles;
  if (!table.traits.has_right_context || !table.grammar.dialect_options.right_contexts_ignore_brackets)
    return;
  table.bracketless_roles = roles;
  std::ranges::replace_if(
      table.bracketless_roles, [](std::uint8_t role) { return (role & bracket_roles) != 0; },
      layout::role_ignored | layout::role_emits);
}

std::string describe_fault(std::uint32_t kind) {
  if (kind == layout::fault_negative_weight) return "gives a negative weight";
  if (kind == layout::fault_not_finite) return "gives a value that is not finite";
  return "takes a remainder with an operand beyond 2^24 = 16,777,216, where a 32-bit float skips integers; "
         "keep the operands smaller, or use random() for random numbers";
}

}  // namespace

std::uint32_t to_relative_cost(std::uint64_t steps) {
  constexpr std::uint64_t typical_steps = 64;
  return static_cast<std::uint32_t>(steps / typical_steps + 1);
}

PackedProductionTable::PackedProductionTable(const Grammar& source_grammar,
                                             std::span<const Production> source_productions, Cuts cuts)
    : grammar(source_grammar),
      traits(compute_production_traits(source_productions)),
      stride(get_parameter_stride(grammar)),
      code(1) {
  for (const Production& production : source_productions) sources.push_back(&production);
  std::ranges::stable_sort(sources, {}, [](const Production* production) {
    return std::pair(production->predecessor, production->rank);
  });

  const std::vector<std::uint8_t> roles = make_context_roles(grammar);
  for (std::size_t symbol = 0; symbol < roles.size(); ++symbol)
    add_successor(*this, {static_cast<Symbol>(symbol)});
  add_successor(*this, {});
  productions.reserve(sources.size());
  // Most expressions are one instruction.
  std::size_t expression_count = 1;
  for (const Production* production : sources) expression_count += 1 + production->arguments.size();
  code.reserve(expression_count);
  BytecodeWriter writer(code, grammar.dialect_options.allows_inexact_remainders);
  for (const Production* production : sources) add_production(*this, writer, *production);
  text.resize(text.size() + buffer_padding_bytes);
  for (const std::uint8_t role : roles) add_symbol(*this, static_cast<Symbol>(symbol_infos.size()), role);

  flag_recursive_productions(*this);
  request_links(*this, roles);
  if (cuts == Cuts::erased && has_command(grammar, Command::cut))
    cut_roles = make_command_roles(grammar, Command::cut);
}

layout::PassUniforms PackedProductionTable::make_uniforms(PassId pass_id, std::uint64_t word_size,
                                                          std::uint64_t context_size,
                                                          bool has_ancestor_indices) const {
  if (traits.has_contexts()) require_linkable(context_size);
  return {.word_size = word_size,
          .choice_count = word_size,
          .random_key = layout::compute_pass_key(grammar.seed, pass_id.generation, pass_id.pass),
          .generation = pass_id.generation,
          .alphabet_size = get_size32(symbol_infos),
          .stride = stride,
          .has_adjacent_contexts = context_roles.empty() && !has_ancestor_indices ? 1U : 0U,
          .context_size = traits.has_contexts() ? static_cast<std::uint32_t>(context_size) : 0};
}

void PackedProductionTable::check_fault(std::uint32_t fault, Generation generation) const {
  if (fault == no_fault) return;
  const Production& production = *sources.at(fault / layout::fault_kinds);
  const std::string subject =
      generation == 0 && production.position == grammar.axiom_position
          ? "the axiom"
          : fmt::format("the rule for '{}'", grammar.alphabet[production.predecessor].name);
  throw GrammarError({production.position, fmt::format("in generation {}, {} {}", generation, subject,
                                                       describe_fault(fault % layout::fault_kinds))});
}

}  // namespace frond

// The part of ProductionSet that launches expensive_productions.cl.

#include <fmt/format.h>

#include <algorithm>

#include "kernels/derive/selection/production_set.hpp"
#include "kernels/derive/selection/selection.h"

namespace frond {
namespace {

// A work-item of select.cl runs two selection loops for each of four symbols, or writes this many successors.
constexpr std::uint64_t selection_loops_per_item = 8;
constexpr std::uint64_t successors_per_item = 32;
constexpr std::uint64_t min_successors_per_window = 4;
// The limit for indivisible work: matching one production, or evaluating one module's arguments. Only a
// context or a cpfg expression can be this long.
constexpr std::uint64_t max_indivisible_steps = 1 << 18;
constexpr std::uint64_t max_selection_window = 1 << 20;

}  // namespace

void ProductionSet::plan_expensive_productions() {
  const std::optional<std::uint64_t> max_steps = device_.get_launch_config().max_serial_steps;
  if (!max_steps) return;
  std::uint64_t range_steps = 0;
  std::uint64_t max_successor_steps = 0;
  std::vector<std::uint32_t> range_ends;
  for (std::uint32_t production_index = 0; production_index < table_.costs.size(); ++production_index) {
    const ProductionCost& cost = table_.costs[production_index];
    const std::uint64_t indivisible_steps = std::max(cost.match_steps, cost.max_module_steps);
    if (indivisible_steps > max_indivisible_steps) {
      throw GrammarError(
          {table_.sources[production_index]->position,
           fmt::format("this rule has a context or an expression of {} symbols and operations; the "
                       "limit on a GPU is {}, and '--device cpu' has none",
                       indivisible_steps, max_indivisible_steps)});
    }
    if (range_steps > 0 && range_steps + cost.match_steps > *max_steps) {
      range_ends.push_back(production_index);
      range_steps = 0;
    }
    range_steps += cost.match_steps;
    max_successor_steps = std::max(max_successor_steps, cost.successor_steps);
    module_relative_cost_ =
        std::max(module_relative_cost_, to_relative_cost(cost.match_steps + cost.max_module_steps));
  }
  if (table_.max_selection_steps * selection_loops_per_item > *max_steps) {
    range_ends.push_back(static_cast<std::uint32_t>(table_.costs.size()));
    production_range_ends_ = std::move(range_ends);
  }
  // scatter_modules has one work-item for each successor in its window.
  const std::uint64_t window_modules = std::uint64_t{layout::module_window_bytes} *
                                       device_.get_launch_config().group_size /
                                       (1 + sizeof(float) * table_.stride);
  if (max_successor_steps * successors_per_item > *max_steps ||
      (table_.stride > 0 && table_.max_successor_length * min_successors_per_window > window_modules))
    argument_starts_ = device_.upload(table_.argument_starts);
}

void ProductionSet::select_in_ranges(const PassBindings& bindings, const Buffer<std::uint16_t>& choices) {
  const std::uint64_t window_size = std::min(choices.size(), max_selection_window);
  // This program has one lane per batch.
  const auto selections =
      device_.allocate<std::byte>(window_size * sizeof(layout::Selection) / layout::max_lanes);
  for (std::uint64_t first_position = 0; first_position < choices.size(); first_position += window_size) {
    const auto count = static_cast<std::uint32_t>(std::min(window_size, choices.size() - first_position));
    for (const std::uint32_t is_weighted_draw : {0U, 1U}) {
      std::array<std::uint32_t, 2> range{};
      for (const std::uint32_t end : production_range_ends_) {
        range = {range[1], end};
        device_.launch_items(
            {expensive_program_, "select_in_range", Stage::count, table_.relative_cost}, count,
            concatenate(get_kernel_arguments(bindings),
                        {selections, choices, first_position, count, range, is_weighted_draw}));
      }
    }
  }
}

void ProductionSet::scatter_by_output(const PassBindings& bindings, const Buffer<std::uint16_t>& choices,
                                      const Rewrite& rewrite, const Word& output) {
  const auto offsets = device_.allocate<std::uint64_t>(choices.size());
  rewrite.launch_by_tile({expensive_program_, "write_offsets", Stage::scatter}, {offsets});
  device_.launch_items({expensive_program_, "scatter_by_output", Stage::scatter, module_relative_cost_},
                       output.size(),
                       concatenate(get_kernel_arguments(bindings),
                                   {choices, offsets, choices.size(), argument_starts_, output.size(),
                                    output.parameters, output.ancestor_indices}));
}

}  // namespace frond

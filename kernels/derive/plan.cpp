#include "kernels/derive/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "kernels/derive/selection/random.h"
#include "language/analysis/exact_size.hpp"
#include "language/analysis/size_lower_bound.hpp"
#include "language/source/number_format.hpp"

namespace frond {
namespace {

// The rewrites that follow the last generation of a D0L grammar.
std::vector<SuccessorsBySymbol> collect_final_rewrites(const Grammar& grammar,
                                                       const DerivationOptions& options) {
  std::vector<SuccessorsBySymbol> rewrites;
  if (options.is_interpreted) rewrites = collect_interpretation_steps(grammar);
  if (!options.is_text) return rewrites;
  SuccessorsBySymbol& names = rewrites.emplace_back();
  for (const SymbolInfo& symbol : grammar.alphabet)
    names.emplace_back(symbol.name.begin(), symbol.name.end());
  return rewrites;
}

FusedRewritePlan plan_whole_d0l_word(const Grammar& grammar, const DerivationOptions& options, bool fuse) {
  FusedRewritePlan fused(grammar, options.generation, fuse);
  fused.add_word(grammar.axiom, options.generation, collect_final_rewrites(grammar, options));
  return fused;
}

// Each symbol's final length, if it is rewritten by `rewrite` and its successors then grow to `lengths`.
SymbolHistogram prepend_rewrite(const SuccessorsBySymbol& rewrite, const SymbolHistogram& lengths) {
  SymbolHistogram result;
  for (const Symbols& successor : rewrite) result.push_back(sum_symbol_lengths(successor, lengths));
  return result;
}

// Replaces `plan.fused` by tables that each fuse as many generations as keep the table within one slice.
void add_table_steps(DerivationPlan& plan, const Grammar& grammar, const DerivationOptions& options,
                     bool fuse) {
  const std::size_t alphabet_size = grammar.alphabet.size();
  const SuccessorsBySymbol successors = collect_successors(grammar.productions, alphabet_size);
  const auto count_fusable_generations = [&](SymbolHistogram lengths, Generation limit) {
    constexpr Generation max_fused_generations = 4096;  // each costs the host a pass over the productions
    Generation count = 0;
    for (; count < std::min(limit, fuse ? max_fused_generations : 1); ++count) {
      lengths = prepend_rewrite(successors, lengths);
      if (count_symbols(lengths) > plan.slice_symbols) break;
    }
    return count;
  };
  const auto add_steps = [&](std::size_t table_index, std::size_t count) {
    plan.final_steps.insert(plan.final_steps.end(), count,
                            {.kind = StepKind::fused_table, .table_index = table_index});
  };

  const std::vector<SuccessorsBySymbol> final_rewrites = collect_final_rewrites(grammar, options);
  SymbolHistogram final_lengths(byte_value_count, 1);
  for (const SuccessorsBySymbol& rewrite : final_rewrites | std::views::reverse)
    final_lengths = prepend_rewrite(rewrite, final_lengths);
  final_lengths.resize(alphabet_size);
  const bool fuses_final_rewrites = count_symbols(final_lengths) <= plan.slice_symbols;
  const Generation last_stride =
      fuses_final_rewrites ? count_fusable_generations(final_lengths, options.generation) : 0;
  const Generation remaining = options.generation - last_stride;
  const Generation stride =
      std::max(count_fusable_generations(SymbolHistogram(alphabet_size, 1), remaining), 1U);

  FusedRewritePlan& fused = plan.fused.emplace(grammar, options.generation, fuse);
  if (remaining % stride > 0) add_steps(fused.add_table(remaining % stride, {}), 1);
  if (remaining >= stride) add_steps(fused.add_table(stride, {}), remaining / stride);
  if (fuses_final_rewrites) return add_steps(fused.add_table(last_stride, final_rewrites), 1);
  for (const SuccessorsBySymbol& rewrite : final_rewrites) add_steps(fused.add_step(rewrite), 1);
}

}  // namespace

DerivationStep DerivationPlan::get_step(std::size_t index) const {
  if (index >= count_generation_steps()) return final_steps[index - count_generation_steps()];
  DerivationStep step = generation_steps[index % generation_steps.size()];
  step.first_pass.generation =
      first_generation + static_cast<Generation>(index / generation_steps.size()) + 1;
  return step;
}

PassIndex DerivationPlan::get_next_pass(PassIndex pass, bool is_fixed_point) const {
  ++pass.level;
  return is_fixed_point || pass.level == get_step(pass.step).depth ? PassIndex{pass.step + 1, 0} : pass;
}

DerivationPlan plan_production_steps(const Grammar& grammar, const DerivationOptions& options,
                                     Generation available_generation) {
  DerivationPlan plan{available_generation, options.generation};
  const auto make_step = [&](StepKind kind, std::span<const Production> productions, std::uint32_t first_pass,
                             Generation depth) {
    const bool has_contexts = std::ranges::any_of(productions, has_context);
    const bool follows_ancestors =
        has_contexts && kind != StepKind::productions && grammar.dialect_options.contexts_follow_ancestors;
    return DerivationStep{kind,
                          {plan.last_generation, first_pass},
                          depth,
                          has_contexts,
                          follows_ancestors,
                          follows_ancestors && kind == StepKind::interpretation};
  };
  plan.generation_steps.push_back(make_step(StepKind::productions, grammar.productions, 0, 1));
  if (!grammar.decomposition.empty()) {
    plan.generation_steps.push_back(make_step(StepKind::decomposition, grammar.decomposition,
                                              layout::first_decomposition_pass, grammar.decomposition_depth));
    plan.generation_steps.front().starts_ancestry = plan.generation_steps.back().follows_ancestors;
  }
  if (!options.is_interpreted) return plan;

  const bool erases_cuts = has_command(grammar, Command::cut) && !grammar.dialect_options.draws_past_cut;
  if (erases_cuts) plan.final_steps.push_back(make_step(StepKind::cut, {}, 0, 1));
  if (grammar.interpretation.empty()) return plan;
  plan.final_steps.push_back(make_step(StepKind::interpretation, grammar.interpretation,
                                       layout::first_interpretation_pass, grammar.interpretation_depth));
  if (erases_cuts) plan.final_steps.push_back(make_step(StepKind::cut, {}, 0, 1));
  return plan;
}

DerivationPlan plan_derivation(const Grammar& grammar, const DerivationOptions& options,
                               const DeviceInfo& device, const LaunchConfig& launch_config,
                               Generation available_generation) {
  // One pass over the previous word is less work than a D0L grammar's tables.
  const bool uses_tables = is_d0l(grammar) && (options.is_text || !options.is_incremental ||
                                               options.generation > available_generation + 1);
  std::uint64_t slice_symbols = options.slice_symbols.value_or(launch_config.slice_symbols);
  // Predicting each of many successive generations would cost more than deriving them.
  if (uses_tables || !options.is_incremental) {
    // For one slice, the device's memory is a tighter bound than the default limit.
    if (slice_symbols != no_limit || options.max_symbols < max_streamed_symbols)
      require_symbol_limit(grammar, options);
    if (slice_symbols == no_limit && !uses_tables && has_growth_matrix(grammar)) {
      require_memory(device, grammar, options.generation, [&](Generation generation) {
        return estimate_word_memory(grammar, {generation, options.is_interpreted}, launch_config);
      });
    }
  }

  if (uses_tables) {
    DerivationPlan plan{.last_generation = options.generation, .slice_symbols = slice_symbols};
    plan.fused = plan_whole_d0l_word(grammar, options, launch_config.fuse_generations);
    const MemoryEstimate estimate = plan.fused->estimate_memory();
    if (estimate.largest_buffer_bytes > slice_symbols) {
      add_table_steps(plan, grammar, options, launch_config.fuse_generations);
    } else if (!estimate.fits(device)) {
      require_memory(device, grammar, options.generation, [&](Generation generation) {
        return estimate_word_memory(grammar, {generation, options.is_interpreted, options.is_text},
                                    launch_config);
      });
    }
    return plan;
  }

  DerivationPlan plan = plan_production_steps(grammar, options, available_generation);
  if (slice_symbols == no_limit) return plan;
  slice_symbols = get_slice_size(slice_symbols, get_parameter_stride(grammar));
  const bool needs_whole_word =
      std::ranges::any_of(plan.generation_steps, &DerivationStep::needs_whole_word) ||
      std::ranges::any_of(plan.final_steps, &DerivationStep::needs_whole_word);
  plan.slice_symbols = needs_whole_word ? no_limit : slice_symbols;
  // A streamed pass may overshoot its target, and its output need not be split again.
  plan.max_output_symbols = needs_whole_word ? slice_symbols : 2 * slice_symbols;
  return plan;
}

void require_symbol_limit(const Grammar& grammar, const DerivationOptions& options) {
  if (!has_growth_matrix(grammar)) {
    if (compute_size_lower_bound(grammar, options.generation).symbol_count > options.max_symbols)
      throw_symbol_limit_error(options.generation, options.max_symbols);
    return;
  }
  const auto is_within_limit = [&](Generation generation) {
    const SizePrediction size = predict_size(grammar, generation);
    return count_symbols(options.is_interpreted ? size.interpreted_histogram : size.histogram) <=
           options.max_symbols;
  };
  if (is_within_limit(options.generation)) return;
  const FormattedSize size = format_short_size(grammar, options.generation);
  std::string message = fmt::format(
      "generation {} is too large: it has {} symbols and {} segments, and the limit is {} symbols",
      options.generation, size.symbols, size.segments, format_count(options.max_symbols));
  if (is_within_limit(0))
    message += fmt::format("\nnote: generation {} is the largest within it",
                           find_max_generation(options.generation, is_within_limit));
  throw TooLargeError(message);
}

MemoryEstimate estimate_word_memory(const Grammar& grammar, const DerivationOptions& options,
                                    const LaunchConfig& launch_config) {
  if (is_d0l(grammar))
    return plan_whole_d0l_word(grammar, options, launch_config.fuse_generations).estimate_memory();
  const SizePrediction size = predict_size(grammar, options.generation);
  const std::uint32_t stride = get_parameter_stride(grammar);
  if (options.is_interpreted && !grammar.interpretation.empty())
    return estimate_pass_memory(size.symbol_count, count_symbols(size.interpreted_histogram), stride);
  return estimate_pass_memory(
      options.generation == 0 ? 0 : predict_size(grammar, options.generation - 1).symbol_count,
      size.symbol_count, stride);
}

void require_memory(const DeviceInfo& device, const Grammar& grammar, Generation generation,
                    const std::function<MemoryEstimate(Generation)>& estimate_memory) {
  const auto fits = [&](Generation other) { return estimate_memory(other).fits(device); };
  if (fits(generation)) return;
  const SizePrediction size = predict_size(grammar, generation);
  std::string message =
      fmt::format("generation {} is too large: it has {} symbols and {} segments, and {}", generation,
                  format_count(size.symbol_count), format_count(size.segment_count),
                  describe_memory_shortage(estimate_memory(generation), device));
  if (fits(0))
    message +=
        fmt::format("\nnote: generation {} is the largest that fits", find_max_generation(generation, fits));
  throw TooLargeError(message);
}

Generation find_max_generation(Generation limit, const std::function<bool(Generation)>& is_acceptable) {
  const auto accepts = [&](Generation generation) {
    return generation <= limit && is_acceptable(generation);
  };
  // Searches upwards from 0, since the result is usually small and late generations take longer to evaluate.
  Generation stride = 1;
  while (accepts(2 * stride - 1)) stride *= 2;
  Generation largest = stride - 1;
  for (stride /= 2; stride > 0; stride /= 2) {
    if (accepts(largest + stride)) largest += stride;
  }
  return largest;
}

void throw_symbol_limit_error(Generation generation, std::uint64_t max_symbols) {
  throw TooLargeError(fmt::format("generation {} is too large: it has more than the limit of {} symbols",
                                  generation, format_count(max_symbols)));
}

}  // namespace frond

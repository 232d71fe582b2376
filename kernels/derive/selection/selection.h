// selection: selects the production for each lane of a batch. One loop sums the weights of the matching
// productions, unless the host precomputed the sum, and a second loop makes the weighted draw. Both can stop
// at any production and resume.
#ifndef FROND_SELECTION_H
#define FROND_SELECTION_H

#ifdef __cplusplus
#include "kernels/derive/selection/expression.h"
#include "kernels/derive/selection/match.h"

namespace frond::layout {
#endif

// NOLINTBEGIN(modernize-*,readability-implicit-bool-conversion): this is also OpenCL C.

// By lane.
typedef struct {
  uint choice[max_lanes];            // the symbol itself, until a production is selected
  uint rank[max_lanes];              // of the first match
  uint production_index[max_lanes];  // the first match, then the cursor of the weighted draw
  uint weighted_match_count[max_lanes];
  float total_weight[max_lanes];  // of the matches, without complement productions
  float complement_weight[max_lanes];
  float weight_sum[max_lanes];  // before the cursor
} Selection;

// Deactivates the lanes where the production does not apply, and returns whether any remains. If it has a
// weight, writes that to `weights`.
SHARED bool evaluate_weights(const Pass* pass, uint production_index, Batch* batch, Register* registers,
                             float* weights) {
  GLOBAL const PackedProduction* production = pass->productions + production_index;
  const Bindings bindings = {registers, production->selection_variables};
  if (!match_production(pass, production, batch, bindings)) return false;
  const float constant_weight = production->constant_weight;
  if (constant_weight >= 0) FOR_EACH_LANE(batch) weights[lane] = constant_weight;
  // The condition, then the weight: a single call site inlines the evaluator only once.
  for (uint part = 0; EXPRESSIONS && part < 2; ++part) {
    uint program_counter = part == 0 ? production->condition : production->weight;
    if (program_counter == 0) continue;
    const float* values =
        registers[evaluate_expression(pass, production_index, batch, &program_counter, registers).result];
    if (part == 0) {
      FOR_EACH_LANE(batch) batch->is_active[lane] &= values[lane] != 0;
      if (!has_active_lane(batch)) return false;
      continue;
    }
    FOR_EACH_LANE(batch) {
      if (batch->is_active[lane] && values[lane] < 0)
        report_fault(pass, production_index, fault_negative_weight);
      weights[lane] = values[lane] > 0 && values[lane] <= FLT_MAX ? values[lane] : 0;
    }
  }
  return true;
}

SHARED void start_selection(const Pass* pass, uint symbol, const Batch* batch, Selection* selection) {
  const PackedSymbolInfo symbol_info = pass->symbol_infos[symbol];
  FOR_EACH_LANE(batch) {
    selection->choice[lane] = symbol;
    selection->rank[lane] = UINT_MAX;
  }
  if (!symbol_info.has_weights) return;
  FOR_EACH_LANE(batch) {
    selection->production_index[lane] = symbol_info.first_production;
    selection->weighted_match_count[lane] = 0;
    selection->total_weight[lane] = symbol_info.total_weight;
    selection->complement_weight[lane] = selection->weight_sum[lane] = 0;
  }
}

SHARED void add_weighted_matches(const Pass* pass, uint production_index, const Batch* batch,
                                 const float* weights, Selection* selection) {
  GLOBAL const PackedProduction* production = pass->productions + production_index;
  FOR_EACH_LANE(batch) {
    if (!batch->is_active[lane]) continue;
    if (selection->rank[lane] == UINT_MAX) selection->production_index[lane] = production_index;
    selection->rank[lane] = production->rank;
    if (production->is_complement) {
      selection->complement_weight[lane] = weights[lane];
    } else {
      selection->total_weight[lane] += weights[lane];
      ++selection->weighted_match_count[lane];
    }
  }
}

// The first loop, over the productions in [production_index, end).
SHARED void match_productions(const Pass* pass, uint symbol, uint production_index, uint end, Batch* batch,
                              Register* registers, Selection* selection) {
  // Following links is slow, so the nearest neighbours are fetched once for all productions.
  const bool prefilters =
      CONTEXTS && pass->uniforms.context_size > 0 && !pass->uniforms.has_adjacent_contexts;
  uint neighbours[max_lanes];
  if (prefilters)
    FOR_EACH_LANE(batch) neighbours[lane] = get_neighbours(pass, batch->first + batch->offsets[lane]);
  for (;; ++production_index) {
    // This short loop lets a GPU's work-items with different productions reconverge before the full match.
    while (prefilters && !BATCHES && production_index < end &&
           !are_neighbours_compatible(pass->productions[production_index].neighbours, neighbours[0]))
      ++production_index;
    if (production_index >= end) return;
    GLOBAL const PackedProduction* production = pass->productions + production_index;
    const uint rank = production->rank;
    FOR_EACH_LANE(batch)
    batch->is_active[lane] = (selection->choice[lane] == symbol) & (rank <= selection->rank[lane]);
    if (!has_active_lane(batch)) return;
    const uint expected = production->neighbours;
    if (prefilters && BATCHES)
      FOR_EACH_LANE(batch) batch->is_active[lane] &= are_neighbours_compatible(expected, neighbours[lane]);
    float weights[max_lanes];
    const bool is_decided = prefilters && production->needs_only_neighbours;
    if (!is_decided &&
        !(has_active_lane(batch) && evaluate_weights(pass, production_index, batch, registers, weights)))
      continue;
    if (production->constant_weight >= 0) {
      add_weighted_matches(pass, production_index, batch, weights, selection);
      continue;
    }
    const uint choice = to_choice(pass, production_index);
    FOR_EACH_LANE(batch) {
      const bool is_first_match = batch->is_active[lane] & (selection->rank[lane] == UINT_MAX);
      selection->choice[lane] = is_first_match ? choice : selection->choice[lane];
    }
  }
}

// The second loop, over the productions in [production_index, end). The choices are final if `end` is the
// symbol's end_production.
SHARED void draw_weighted_productions(const Pass* pass, uint symbol, uint production_index, uint end,
                                      Batch* batch, Register* registers, Selection* selection) {
  const PackedSymbolInfo symbol_info = pass->symbol_infos[symbol];
  float totals[max_lanes];
  float thresholds[max_lanes];
  FOR_EACH_LANE(batch) {
    totals[lane] = selection->total_weight[lane] +
                   (selection->weighted_match_count[lane] > 1 ? 0 : selection->complement_weight[lane]);
    thresholds[lane] =
        compute_random_fraction(pass->uniforms.random_key, batch->first + batch->offsets[lane], 0) *
        totals[lane];
    if (totals[lane] > FLT_MAX) report_fault(pass, selection->production_index[lane], fault_not_finite);
  }
  for (; production_index < end && production_index + 1 < symbol_info.end_production; ++production_index) {
    uint is_any_drawing = 0;
    FOR_EACH_LANE(batch) {
      const uint cursor = totals[lane] != 0 ? selection->production_index[lane] + 1 : 0;
      is_any_drawing |= cursor > production_index;
      batch->is_active[lane] = cursor == production_index + 1;
    }
    if (!is_any_drawing) break;
    GLOBAL const PackedProduction* production = pass->productions + production_index;
    const float constant_weight = production->constant_weight;
    float weights[max_lanes];
    FOR_EACH_LANE(batch) weights[lane] = constant_weight;
    if (symbol_info.total_weight == 0) {
      FOR_EACH_LANE(batch) {
        batch->is_active[lane] &= constant_weight >= 0 &&
                                  (!production->is_complement || selection->weighted_match_count[lane] <= 1);
      }
      if (has_active_lane(batch)) evaluate_weights(pass, production_index, batch, registers, weights);
    }
    FOR_EACH_LANE(batch) {
      const float sum = selection->weight_sum[lane] + (batch->is_active[lane] ? weights[lane] : 0);
      const bool advances = (selection->production_index[lane] == production_index) &
                            (sum <= thresholds[lane]) & (sum != totals[lane]);
      selection->weight_sum[lane] = advances ? sum : selection->weight_sum[lane];
      selection->production_index[lane] += advances;
    }
  }
  FOR_EACH_LANE(batch) {
    selection->choice[lane] =
        totals[lane] != 0 ? to_choice(pass, selection->production_index[lane]) : selection->choice[lane];
  }
}

// Writes the choices for a batch of `symbol` to `selection`.
SHARED void select_productions(const Pass* pass, uint symbol, Batch* batch, Register* registers,
                               Selection* selection) {
  const PackedSymbolInfo symbol_info = pass->symbol_infos[symbol];
  if (BATCHES && symbol_info.fixed_choice != needs_selection) {
    FOR_EACH_LANE(batch) selection->choice[lane] = symbol_info.fixed_choice;
    return;
  }
  start_selection(pass, symbol, batch, selection);
  if (symbol_info.total_weight == 0)
    match_productions(pass, symbol, symbol_info.first_production, symbol_info.end_production, batch,
                      registers, selection);
  if (symbol_info.has_weights)
    draw_weighted_productions(pass, symbol, symbol_info.first_production, symbol_info.end_production, batch,
                              registers, selection);
}

// The choice at `position`, or needs_selection.
SHARED uint get_fixed_choice(const Pass* pass, uint symbol, ulong position) {
  return !CONTEXTS || position < pass->uniforms.choice_count ? pass->symbol_infos[symbol].fixed_choice
                                                             : symbol;
}

SHARED uint get_change(const Pass* pass, uint choice) {
  return choice > pass->uniforms.alphabet_size ? pass->productions[to_production_index(pass, choice)].change
                                               : 0;
}

// Loads the variables that the arguments of a selected production read.
SHARED void bind_arguments(const Pass* pass, uint production_index, Batch* batch, Register* registers) {
  const Bindings bindings = {registers, pass->productions[production_index].argument_variables};
  FOR_EACH_LANE(batch) batch->is_active[lane] = 1;
  if (bindings.used != 0) match_production(pass, pass->productions + production_index, batch, bindings);
}

// NOLINTEND(modernize-*,readability-implicit-bool-conversion)

#ifdef __cplusplus
}  // namespace frond::layout
#endif

#endif

// batch: the unit of work of the production logic in expression.h, match.h and selection.h, which is compiled
// as both C++ and OpenCL C. A batch is a set of modules with the same symbol, one per lane. A CPU decodes
// each instruction once for many lanes and vectorises the loop over them; on a GPU, each work-item has one
// lane.
#ifndef FROND_BATCH_H
#define FROND_BATCH_H

#ifdef __cplusplus
#include "kernels/derive/selection/opencl_builtins.hpp"
#include "kernels/derive/selection/selection_layouts.h"

namespace frond::layout {
#endif

// NOLINTBEGIN(modernize-*,readability-implicit-bool-conversion): this is also OpenCL C.

// The launcher defines these three, to leave unused code out of a kernel.
#ifdef __cplusplus
#define CONTEXTS true
#define EXPRESSIONS true
#define BATCHES true
#endif

enum { max_lanes = BATCHES ? 64 : 1 };

// Everything that a pass reads. Contexts are matched in `context_word`, at the position given by
// `ancestor_indices`; if that is null, `context_word` is `word`. The links are those of links.h: `previous`
// serves left contexts, and `axes` goes with `next`. Null links mean that contexts are the adjacent symbols.
typedef struct {
  PassUniforms uniforms;
  GLOBAL const uchar* word;
  GLOBAL const float* parameters;
  GLOBAL const PackedSymbolInfo* symbol_infos;
  GLOBAL const PackedProduction* productions;
  GLOBAL const uchar* patterns;
  GLOBAL const PackedInstruction* code;
  GLOBAL const SuccessorRange* successors;  // by choice, in `text`
  GLOBAL const uchar* text;
  GLOBAL const uchar* context_word;
  GLOBAL const float* context_parameters;
  GLOBAL const uint* ancestor_indices;
  GLOBAL const uint2* previous;
  GLOBAL const uint2* axes;
  GLOBAL const uint* next;
  GLOBAL const uint* adjacent;
  GLOBAL const uint2* ends;
  GLOBAL uint* fault;
} Pass;

typedef struct {
  ulong first;  // a lane's position is this plus its offset
  uint lane_count;
  uint offsets[max_lanes];    // ascending
  uint is_active[max_lanes];  // an inactive lane computes undefined values, and reports no fault
} Batch;

typedef float Register[max_lanes];

#define FOR_EACH_LANE(batch) \
  for (size_t lane = 0, lane_end = BATCHES ? (batch)->lane_count : 1; lane < lane_end; ++lane)

SHARED bool has_active_lane(const Batch* batch) {
  uint is_any_active = 0;
  FOR_EACH_LANE(batch) is_any_active |= batch->is_active[lane];
  return is_any_active != 0;
}

// Whether the lanes are adjacent modules, which vector loads can read.
SHARED bool is_consecutive(const Batch* batch) {
  return BATCHES && batch->offsets[batch->lane_count - 1] - batch->offsets[0] == batch->lane_count - 1;
}

SHARED uint to_choice(const Pass* pass, uint production_index) {
  return pass->uniforms.alphabet_size + 1 + production_index;
}

SHARED uint to_production_index(const Pass* pass, uint choice) { return choice - to_choice(pass, 0); }

SHARED void report_fault(const Pass* pass, uint production_index, uint kind) {
  atomic_min(pass->fault, production_index * fault_kinds + kind);
}

// NOLINTEND(modernize-*,readability-implicit-bool-conversion)

#ifdef __cplusplus
}  // namespace frond::layout
#endif

#endif

// The data that production selection reads and writes. Compiled as both C++ and OpenCL C.
#ifndef FROND_SELECTION_LAYOUTS_H
#define FROND_SELECTION_LAYOUTS_H

#ifdef __cplusplus
#include "kernels/runtime/layouts.h"
#include "language/expression/operations.h"

namespace frond::layout {
#endif

// NOLINTBEGIN(modernize-use-using): OpenCL C has only typedef.

// The per-symbol data that production selection reads.
typedef struct {
  ushort fixed_choice;      // the choice at every position, or needs_selection
  ushort first_production;  // sorted by rank
  ushort end_production;
  uchar parameter_count;
  uchar role;
  float total_weight;  // 0 unless all have constant weights and always match
  ushort has_productions;
  ushort has_weights;
  uint step_count;  // interpreter steps to select a production, and to write the longest successor
} PackedSymbolInfo;

enum { needs_selection = 0xffff };

typedef struct {
  ulong selection_variables;  // bit k is set if the condition or the weight reads variable k
  ulong argument_variables;
  uint pattern;  // offset of the left context, predecessor and right context
  uint left_size;
  uint tail_size;
  uint right_size;
  uint predecessor_variable_offset;  // of the predecessor's first parameter
  uint neighbours;             // nearest left and right context symbols in bytes 0 and 1; 0xff matches any
  uint needs_only_neighbours;  // it has no longer pattern, no condition and no weight
  uint exact_closings;
  uint rank;
  uint condition;  // these four are offsets in the bytecode; 0 for no condition or weight
  uint weight;
  uint arguments;
  uint arguments_end;
  float constant_weight;  // negative if the production has no weight
  uint is_complement;
  uint change;  // the flags that applying it raises
} PackedProduction;

// What a pass did. The second flag means that a further level could apply a production to its output.
enum { change_applied = 1, change_recursive = 2 };

// A production's variables are the first registers. Temporaries follow `immediate_register`: a value and its
// inexactness flag for each stack depth, and the intermediate results of one operation.
enum {
  immediate_register = max_rule_variables,
  register_count = immediate_register + 3 * max_expression_depth
};

// Faults where `left` is not 0. Only the bytecode has this operation.
enum { op_require_exact = op_select + 1 };

// Three-address code. op_variable and op_require_exact only end an expression, whose value is already in
// `result`.
typedef struct __attribute__((aligned(16))) {
  uchar operation;
  uchar result;  // these three are registers; a written result is never an operand
  uchar left;
  uchar right;
  float number;  // the value of `immediate_register`
  uint operand;  // op_random: the draw. op_select: the register of the condition
  uint output;   // 0, unless it ends its expression: then 1 plus its slot in the successor's parameters
} PackedInstruction;

// The uniforms of one pass of a production set. A choice below `alphabet_size` keeps that symbol,
// `alphabet_size` erases it, and `alphabet_size + 1 + i` applies production i.
typedef struct {
  ulong word_size;
  ulong choice_count;  // later symbols are deferred to the next slice
  ulong random_key;
  uint generation;
  uint alphabet_size;
  uint stride;
  uint has_adjacent_contexts;  // contexts skip nothing, and are matched in the word itself
  uint context_size;           // of the word in which contexts are matched
} PassUniforms;

// A fault code is the production's index times `fault_kinds`, plus the kind.
enum { fault_negative_weight, fault_not_finite, fault_inexact_remainder, fault_kinds };

// The status words. The faults are minima, and the rest are sums over all passes, so none needs a reset.
enum {
  status_selection_fault,
  status_argument_fault,
  status_changed_tiles,
  status_recursive_tiles,
  status_output_size_low,
  status_output_size_high,
  status_size
};

// The local memory per work-item in which scatter_modules.cl assembles its output.
enum { module_window_bytes = 160 };

// The progress of resolving a chain of overlapping matches.
typedef struct {
  ulong position;
  ulong consumed_end;  // past the last symbol of the latest accepted match
  ulong end;           // past the last symbol of any match so far
} OverlapChain;

enum { max_chain_steps = 4096 };

// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
}  // namespace frond::layout
#endif

#endif

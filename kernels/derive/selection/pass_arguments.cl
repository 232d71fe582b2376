// pass_arguments: the members of a Pass as kernel parameters, since a kernel's struct cannot hold pointers.

#define PASS_PARAMETERS                                                                                    \
  PassUniforms uniforms, global const uchar *word, global const float *parameters,                         \
      global const PackedSymbolInfo *symbol_infos, global const PackedProduction *productions,             \
      global const uchar *patterns, global const PackedInstruction *code,                                  \
      global const SuccessorRange *successors, global const uchar *text, global const uchar *context_word, \
      global const float *context_parameters, global const uint *ancestor_indices,                         \
      global const uint2 *previous, global const uint2 *axes, global const uint *next,                     \
      global const uint *adjacent, global const uint2 *ends, global uint *status

// An initialiser. Faults go to the status word `fault_index`.
#define MAKE_PASS(fault_index)                                                                             \
  {                                                                                                        \
    uniforms, word, parameters, symbol_infos, productions, patterns, code, successors, text, context_word, \
        context_parameters, ancestor_indices, previous, axes, next, adjacent, ends, status + fault_index   \
  }

// Adds a tile's results to the status words. One work-item of each group calls it.
void add_tile_status(global uint* status, ulong output_size, uint change) {
  const uint low = (uint)output_size;
  const uint high = (uint)(output_size >> 32) + (atomic_add(status + status_output_size_low, low) > ~low);
  if (high != 0) atomic_add(status + status_output_size_high, high);
  if (change & change_applied) atomic_inc(status + status_changed_tiles);
  if (change & change_recursive) atomic_inc(status + status_recursive_tiles);
}

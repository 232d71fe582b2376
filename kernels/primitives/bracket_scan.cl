// bracket_scan: a scan of any associative operator in which a closing bracket restores the state at its
// opening bracket. One work-item processes one chunk of the word.
// A preceding source defines the operator:
// - State, make_identity_state(), and combine_states(state, change), where `change` is relative to `state`
// - apply_symbol(state, element, output), and close_branch(state, element, output), which receives the state
// before it is restored
// - Output, which those two fill for a symbol with role_emits, and store_output(output, index)
// - SCAN_PARAMETERS and SCAN_ARGUMENTS, which all of them take last
//
// `roles` is indexed by symbol. The stages that do not depend on the operator are in chunk_analysis.cl.
// A chunk's `min_depth` is the lowest bracket depth in it, and its `base` is the state at that depth. The
// states that outlive the chunk (at each unclosed bracket, and at its end) are relative to the base. They
// fill the chunk's first slots in order of depth; the remaining slots are its stack.

#define NO_CHUNK UINT_MAX

// The absolute state before the first symbol. An operator may define its own.
#ifndef FIRST_STATE
#define FIRST_STATE make_identity_state()
#endif

// A slice continues from `carried`, the previous slice's stack, whose last entry is the current state.
// `depth` is relative to the slice's start.
State get_carried_state(ChunkLayout chunks, global const State* carried, long depth, SCAN_PARAMETERS) {
  return carried ? carried[chunks.first_depth + depth] : FIRST_STATE;
}

// Applies the survivors to the identity state, and writes the chunk's first slots and its min_depth.
KERNEL summarise_chunks(ChunkLayout chunks, global const uchar* word, global const uchar* restrict roles,
                        global const ulong* summaries, global const uint* unmatched_closes,
                        global const uint* survivors, global long* min_depths, global State* slots,
                        SCAN_PARAMETERS) {
  const uint chunk = get_global_id(0);
  if (chunk >= chunks.count) return;
  min_depths[chunk] = (long)summaries[get_summary_index(chunks, depth_row, chunk)] - unmatched_closes[chunk];

  global State* slot = slots + summaries[get_summary_index(chunks, slot_row, chunk)];
  word += get_chunk_start(chunks, chunk);
  survivors += get_chunk_start(chunks, chunk) / 32;
  const uint last_block = (get_chunk_length(chunks, chunk) - 1) / 32;
  State state = make_identity_state();
  // A single loop, not one per block, so that divergence is bounded by the largest survivor count.
  uint block = 0;
  for (uint mask = survivors[0];;) {
    while (mask == 0 && block < last_block) mask = survivors[++block];
    if (mask == 0) break;
    const uint index = block * 32 + clz(mask);
    mask ^= 0x80000000u >> index % 32;
    ScanElement element = {get_chunk_start(chunks, chunk) + index, 0, word[index], 0, false};
    element.role = roles[element.symbol];
    if (element.role & role_opens) *slot++ = state;
    Output unused;
    state = apply_symbol(state, element, &unused, SCAN_ARGUMENTS);
  }
  *slot = state;
}

uint get_level_size(ChunkLayout chunks, uint level) {
  return ((chunks.count - 1) >> (level * min_tree_fanout_bits)) + 1;
}

// The last chunk before `node` whose min_depth is at most `depth`: the chunk that set the state at `depth`.
uint find_chunk(ChunkLayout chunks, global const long* min_depths, uint node, long depth) {
  const uint last_child = (1 << min_tree_fanout_bits) - 1;
  uint level = 0;
  for (;;) {
    if (node == 0) return NO_CHUNK;
    if ((node & last_child) == 0) {
      min_depths += get_level_size(chunks, level++);
      node >>= min_tree_fanout_bits;
    } else if (min_depths[--node] <= depth) {
      break;
    }
  }
  while (level > 0) {
    min_depths -= get_level_size(chunks, --level);
    node = node << min_tree_fanout_bits | last_child;
    while (min_depths[node] > depth) --node;
  }
  return node;
}

// The state at `depth` after `chunk`, relative to its base.
State get_relative_state(ChunkLayout chunks, global const ulong* summaries, global const long* min_depths,
                         global const State* slots, uint chunk, long depth) {
  return slots[summaries[get_summary_index(chunks, slot_row, chunk)] + (depth - min_depths[chunk])];
}

// Finds each chunk's parent, and its base relative to the parent's base.
KERNEL link_chunks(ChunkLayout chunks, global const ulong* summaries, global const long* min_depths,
                   global const State* slots, global const State* carried, global uint* parents,
                   global State* bases, SCAN_PARAMETERS) {
  const uint chunk = get_global_id(0);
  if (chunk >= chunks.count) return;
  const uint parent = find_chunk(chunks, min_depths, chunk, min_depths[chunk]);
  parents[chunk] = parent;
  bases[chunk] = parent == NO_CHUNK
                     ? get_carried_state(chunks, carried, min_depths[chunk], SCAN_ARGUMENTS)
                     : get_relative_state(chunks, summaries, min_depths, slots, parent, min_depths[chunk]);
}

// One round of pointer jumping over `jump_length` links. A chunk without a parent has an absolute base.
KERNEL jump_links(ChunkLayout chunks, uint jump_length, global const uint* parents, global const State* bases,
                  global uint* next_parents, global State* next_bases, SCAN_PARAMETERS) {
  const uint chunk = get_global_id(0);
  if (chunk >= chunks.count) return;
  uint parent = parents[chunk];
  State base = bases[chunk];
  for (uint joined = 1; joined < jump_length && parent != NO_CHUNK; ++joined) {
    base = combine_states(bases[parent], base, SCAN_ARGUMENTS);
    parent = parents[parent];
  }
  next_parents[chunk] = parent;
  next_bases[chunk] = base;
}

// The absolute state at `depth`, as set by `source_chunk` or, for NO_CHUNK, by an earlier slice.
State compute_absolute_state(ChunkLayout chunks, global const ulong* summaries, global const long* min_depths,
                             global const State* bases, global const State* slots,
                             global const State* carried, uint source_chunk, long depth, SCAN_PARAMETERS) {
  if (source_chunk == NO_CHUNK) return get_carried_state(chunks, carried, depth, SCAN_ARGUMENTS);
  return combine_states(bases[source_chunk],
                        get_relative_state(chunks, summaries, min_depths, slots, source_chunk, depth),
                        SCAN_ARGUMENTS);
}

// Writes the stack for the next slice, one work-item for each of its `size` states.
KERNEL write_carry(ChunkLayout chunks, global const ulong* summaries, global const long* min_depths,
                   global const State* bases, global const State* slots, global const State* carried,
                   global State* stack, ulong size, SCAN_PARAMETERS) {
  if (get_global_id(0) >= size) return;
  const long depth = (long)(get_global_id(0) - chunks.first_depth);
  const uint last = chunks.count - 1;
  const uint source_chunk = min_depths[last] <= depth ? last : find_chunk(chunks, min_depths, last, depth);
  stack[get_global_id(0)] = compute_absolute_state(chunks, summaries, min_depths, bases, slots, carried,
                                                   source_chunk, depth, SCAN_ARGUMENTS);
}

// A chunk's stack. The top entry stays in registers, since most branches close before another opens.
typedef struct {
  global State* end;
  State top;
  bool has_top;
} Stack;

// Returns the chunk's absolute initial state, and fills its stack with the states that it will restore. Doing
// that up front keeps neighbouring work-items converged.
State restore_chunk_state(ChunkLayout chunks, uint chunk, global const ulong* summaries,
                          global const long* min_depths, global const State* bases, global State* slots,
                          global const State* carried, Stack* stack, SCAN_PARAMETERS) {
  const long min_depth = min_depths[chunk];
  const long first_depth = (long)summaries[get_summary_index(chunks, depth_row, chunk)];
  const long last_depth = (long)summaries[get_summary_index(chunks, depth_row, chunk + 1)];
  // One slot per depth from `min_depth` up, after the slots that other chunks read.
  global State* bottom =
      slots + summaries[get_summary_index(chunks, slot_row, chunk)] + (last_depth - min_depth + 1);
  stack->end = bottom + (first_depth - min_depth);

  State state = bases[chunk];
  if (first_depth > min_depth) *bottom = state;
  uint source_chunk = chunk - 1;
  for (long depth = first_depth; depth > min_depth; --depth) {
    source_chunk = find_chunk(chunks, min_depths, source_chunk + 1, depth);
    const State found = compute_absolute_state(chunks, summaries, min_depths, bases, slots, carried,
                                               source_chunk, depth, SCAN_ARGUMENTS);
    if (depth == first_depth) {
      state = found;
    } else {
      bottom[depth - min_depth] = found;
    }
  }
  return state;
}

INLINE State process_element(State state, ScanElement element, Stack* stack, Output* output,
                             SCAN_PARAMETERS) {
  if (element.role & role_opens) {
    if (stack->has_top) *stack->end++ = stack->top;
    stack->top = state;
    stack->has_top = true;
  }
  if (element.role & role_closes) {
    close_branch(state, element, output, SCAN_ARGUMENTS);
    if (!stack->has_top) stack->top = *--stack->end;
    state = stack->top;
    stack->has_top = false;
  }
  return apply_symbol(state, element, output, SCAN_ARGUMENTS);
}

// Processes each chunk from its absolute state, and stores the outputs. Requires matching brackets.
KERNEL walk_chunks(ChunkLayout chunks, global const uchar* word, global const uchar* restrict roles,
                   global const ulong* summaries, global const long* min_depths, global const State* bases,
                   global State* slots, global const State* carried, SCAN_PARAMETERS) {
  local StagedOutputs staged;
  // Work-items beyond the last chunk have no symbols, but take part in the group's stores.
  const bool has_chunk = get_global_id(0) < chunks.count;
  const uint chunk = has_chunk ? get_global_id(0) : 0;
  const uint length = has_chunk ? get_chunk_length(chunks, chunk) : 0;
  Stack stack = {slots, make_identity_state(), false};
  State state = make_identity_state();
  if (has_chunk)
    state = restore_chunk_state(chunks, chunk, summaries, min_depths, bases, slots, carried, &stack,
                                SCAN_ARGUMENTS);

  ScanElement element = {get_chunk_start(chunks, chunk),
                         summaries[get_summary_index(chunks, output_row, chunk)], 0, 0, true};
  ulong stored = element.output_index;
  global const uint4* vectors = (global const uint4*)(word + element.position);
  uint4 packed_symbols = 0;
  for (uint offset = 0; offset < chunks.size; offset += 4) {
    packed_symbols = offset % 16 == 0 && offset < length ? vectors[offset / 16] : packed_symbols.yzww;
    // Unrolling only increases register use.
#pragma unroll 1
    for (uint index = 0; index < 4; ++index, ++element.position) {
      if (offset + index >= length) break;
      element.symbol = (uchar)(packed_symbols.x >> 8 * index);
      element.role = roles[element.symbol];
      Output output;
      state = process_element(state, element, &stack, &output, SCAN_ARGUMENTS);
      if (element.role & role_emits) stage_output(output, element.output_index++, &staged, SCAN_ARGUMENTS);
    }
    if ((offset + 4) % STAGED_RUN == 0) {
      stored = store_staged(stored, element.output_index / STAGED_RUN * STAGED_RUN, &staged, SCAN_ARGUMENTS);
    }
  }
  store_staged(stored, element.output_index, &staged, SCAN_ARGUMENTS);
}

// links: the bracket scan operator that computes the links of links.h.

typedef LinkState State;

typedef uint2 Output;

#define SCAN_PARAMETERS \
  global uint2 *restrict previous, global uint *restrict adjacent, global uint2 *restrict ends
#define SCAN_ARGUMENTS previous, adjacent, ends

void store_output(Output output, ulong index, SCAN_PARAMETERS) {
  if (previous) previous[index] = output;
}

State make_identity_state() { return (State){0, 0, 0, 0}; }

// Later symbols have greater positions.
State combine_states(State state, State change, SCAN_PARAMETERS) {
  return (State){max(state.on_path, change.on_path), max(state.on_axis, change.on_axis),
                 max(state.last, change.last), max(state.opening, change.opening)};
}

void close_branch(State state, ScanElement element, Output* output, SCAN_PARAMETERS) {
  *output = (uint2)(state.on_path, state.on_axis);
  link_branch_end(state, element, adjacent, ends);
}

State apply_symbol(State state, ScanElement element, Output* output, SCAN_PARAMETERS) {
  if (!(element.role & role_closes)) *output = (uint2)(state.on_path, state.on_axis);
  return link_symbol(state, element, adjacent);
}

// Inverts `previous`. A separate kernel, because its stores are coalesced and those of the scan are not.
KERNEL link_forwards(global const uchar* restrict word, ulong word_size, global const uchar* restrict roles,
                     global const uint2* restrict previous, global uint* restrict next) {
  FOR_EACH_IN_TILE(position, word_size) {
    const uint last_on_axis = previous[position].y;
    if (continues_axis(roles[word[position]])) next[last_on_axis] = position + 1;
  }
}

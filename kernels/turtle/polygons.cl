// polygons: the bracket scan operator, with braces as brackets, that gives each vertex its index in its
// polygon. Polygons are numbered in closing order. It writes `vertex_slots`, by position:
//   a symbol that records a vertex   its opening brace's position plus one, or 0; and its index, from 1
//   a closing brace                  the polygon's index and vertex count
//   an opening brace                 the polygon's index

// The opening brace's position plus one, and the number of vertices since.
typedef uint2 State;

#define SCAN_PARAMETERS global uint2 *vertex_slots, global ulong *sizes, global uint *max_vertex_count
#define SCAN_ARGUMENTS vertex_slots, sizes, max_vertex_count

// A polygon's vertex count.
typedef uint Output;

void store_output(Output output, ulong index, SCAN_PARAMETERS) {
  sizes[index] = output;
  if (output > 2 * edge_bvh_fanout) atomic_max(max_vertex_count, output);
}

State make_identity_state() { return 0; }

State combine_states(State state, State change, SCAN_PARAMETERS) {
  return change.x != 0 ? change : (State)(state.x, state.y + change.y);
}

void close_branch(State state, ScanElement element, Output* output, SCAN_PARAMETERS) {
  const uint2 polygon = (uint2)(element.output_index, state.y + 1);
  vertex_slots[element.position] = polygon;
  vertex_slots[state.x - 1] = polygon;
  *output = polygon.y;
}

State apply_symbol(State state, ScanElement element, Output* output, SCAN_PARAMETERS) {
  if (element.role & role_opens) return (State)(element.position + 1, 0);
  if (element.role & role_acts) {
    ++state.y;
    if (element.is_absolute) vertex_slots[element.position] = state;
  }
  return state;
}

// cut: the bracket scan operator that erases each cut symbol that no production rewrites, and the rest of its
// branch. The closing bracket restores the state from before the cut, and so is kept.

// Nonzero after a cut.
typedef uint State;

#define SCAN_PARAMETERS global ushort *choices, uint erase_key
#define SCAN_ARGUMENTS choices, erase_key

typedef uchar Output;  // unused

void store_output(Output output, ulong index, SCAN_PARAMETERS) {}

State make_identity_state() { return 0; }

State combine_states(State state, State change, SCAN_PARAMETERS) { return state | change; }

void close_branch(State state, ScanElement element, Output* output, SCAN_PARAMETERS) {}

State apply_symbol(State state, ScanElement element, Output* output, SCAN_PARAMETERS) {
  if ((element.role & role_acts) && choices[element.position] == element.symbol) state = 1;
  if (element.is_absolute && state) choices[element.position] = erase_key;
  return state;
}

// mirror: the bracket scan operator that computes, for each symbol, whether left and right turns are swapped.

typedef uint State;
typedef uchar Output;

#define SCAN_PARAMETERS global uchar* restrict mirrored
#define SCAN_ARGUMENTS mirrored

void store_output(Output output, ulong index, SCAN_PARAMETERS) { mirrored[index] = output; }

State make_identity_state() { return 0; }

State combine_states(State state, State change, SCAN_PARAMETERS) { return state ^ change; }

void close_branch(State state, ScanElement element, Output* output, SCAN_PARAMETERS) {}

State apply_symbol(State state, ScanElement element, Output* output, SCAN_PARAMETERS) {
  *output = state;
  return state ^ ((element.role & role_acts) != 0);
}

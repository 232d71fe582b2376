// overlaps: the scan operator, without brackets, that resolves overlapping multi-symbol predecessors. The
// leftmost match wins, and the symbols of its tail are erased.

// A transition function as sixteen 4-bit counts: count k is the number of symbols still to be consumed here,
// if k were pending at the start. In an absolute state, count 0 applies.
typedef ulong State;

#define SCAN_PARAMETERS global const PackedProduction *productions, global ushort *choices, uint erase_key
#define SCAN_ARGUMENTS productions, choices, erase_key

typedef uchar Output;  // unused

void store_output(Output output, ulong index, SCAN_PARAMETERS) {}

State make_identity_state() { return 0xfedcba9876543210ul; }

State combine_states(State state, State change, SCAN_PARAMETERS) {
  State combined = 0;
  for (uint shift = 0; shift < 64; shift += 4)
    combined |= (change >> 4 * (state >> shift & 15) & 15) << shift;
  return combined;
}

void close_branch(State state, ScanElement element, Output* output, SCAN_PARAMETERS) {}

State apply_symbol(State state, ScanElement element, Output* output, SCAN_PARAMETERS) {
  const uint choice = choices[element.position];
  if (element.is_absolute && (state & 15) != 0) choices[element.position] = erase_key;
  const uint tail_size = choice > erase_key ? productions[choice - erase_key - 1].tail_size : 0;
  // Nonzero counts are decremented; zero counts take the tail size of this symbol's production.
  const ulong ones = 0x1111111111111111ul;
  const ulong nonzero = (state | state >> 1 | state >> 2 | state >> 3) & ones;
  return state - nonzero + (ones - nonzero) * tail_size;
}

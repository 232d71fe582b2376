// output_staging: coalesces the stores of the bracket scan through local memory. The outputs of neighbouring
// work-items are far apart, and a GPU is several times slower at scattered stores. So each work-item buffers
// its outputs in a ring, and the group stores each complete run cooperatively.
// A preceding source defines Output and store_output.

#define STAGED_RUN (sizeof(Output) <= 8 ? 16u : 4u)
#define IS_STAGED (GROUP_SIZE >= STAGED_RUN)
#define RING_SIZE (2 * STAGED_RUN)

typedef struct {
  Output rings[IS_STAGED ? GROUP_SIZE * RING_SIZE : 1];
  ulong runs[GROUP_SIZE];  // first output index * RING_SIZE + output count
} StagedOutputs;

// Each ring is rotated by its owner's index, which avoids bank conflicts.
uint get_ring_index(uint owner, ulong index) { return owner * RING_SIZE + ((uint)index + owner) % RING_SIZE; }

void stage_output(Output output, ulong index, local StagedOutputs* staged, SCAN_PARAMETERS) {
  if (IS_STAGED) {
    staged->rings[get_ring_index(get_item_id(), index)] = output;
  } else {
    store_output(output, index, SCAN_ARGUMENTS);
  }
}

// Stores this work-item's outputs [first, end), at most one run, and returns the end of the stored range.
// Every work-item of the group must call it.
ulong store_staged(ulong first, ulong end, local StagedOutputs* staged, SCAN_PARAMETERS) {
  if (!IS_STAGED) return end;
  end = max(first, end);
  staged->runs[get_item_id()] = first * RING_SIZE + (end - first);
  local_barrier();

  const uint lane = get_item_id() % STAGED_RUN;
#pragma unroll
  for (uint iteration = 0; iteration < STAGED_RUN; ++iteration) {
    const uint owner = (iteration * GROUP_SIZE + get_item_id()) / STAGED_RUN;
    const ulong run = staged->runs[owner];
    const ulong index = run / RING_SIZE + lane;
    if (lane < (uint)run % RING_SIZE)
      store_output(staged->rings[get_ring_index(owner, index)], index, SCAN_ARGUMENTS);
  }
  local_barrier();
  return end;
}

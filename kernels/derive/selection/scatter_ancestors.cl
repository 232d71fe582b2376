// scatter_ancestor_indices: copies each symbol's ancestor index or, if `ancestor_indices` is null, its
// position to its successors.

KERNEL scatter_ancestor_indices(RewritePass pass, global const uchar* choices,
                                global const SuccessorRange* table, global const ulong* tile_offsets,
                                global const uint* ancestor_indices, global uint* restrict output) {
  local ScanScratch scratch;
  output += compute_run_offset(pass, choices, table, tile_offsets, get_absolute_group_id(), &scratch);
  const ulong2 run = get_run_in_pass(pass, get_absolute_group_id());
  KeyReader reader = make_key_reader(pass, choices, run.x);
  for (ulong position = run.x; position < run.y; ++position) {
    const uint ancestor_index = ancestor_indices ? ancestor_indices[position] : position;
    for (ulong remaining = table[read_key(pass, &reader)].length; remaining > 0; --remaining)
      *output++ = ancestor_index;
  }
}

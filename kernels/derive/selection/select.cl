// select_and_count: writes each symbol's choice, which scatter then uses as its key, and each tile's total
// successor length. Symbols that need selection are listed first, so that neighbouring work-items all have
// one. Requires that a tile has a multiple of 4 symbols.

#define BLOCK_SIZE (4 * TILE_SIZE)

KERNEL select_and_count(RewritePass rewrite, global ushort* choices, global const SuccessorRange* table,
                        global ulong* tile_counts, PASS_PARAMETERS) {
  local ScanScratch scratch;
  local ushort listed[BLOCK_SIZE];
  local uint listed_count;
  const Pass pass = MAKE_PASS(status_selection_fault);
  const ulong tile_start = get_absolute_group_id() * rewrite.run_length * GROUP_SIZE;
  const ulong tile_end = min(tile_start + rewrite.run_length * GROUP_SIZE, uniforms.word_size);
  ulong count = 0;
  uint change = 0;
  for (ulong first = tile_start; first < tile_end; first += BLOCK_SIZE) {
    const uint size = min(tile_end - first, (ulong)BLOCK_SIZE);
    if (get_item_id() == 0) listed_count = 0;
    // One load reads four symbols, and one store writes their choices. All loads are issued before any is
    // used.
    uint quads[RUN_LENGTH];
#pragma unroll
    for (uint row = 0; row < RUN_LENGTH; ++row) {
      const uint quad = row * GROUP_SIZE + get_item_id();
      quads[row] = 4 * quad < size ? ((global const uint*)(word + first))[quad] : 0;
    }
    local_barrier();

#pragma unroll
    for (uint row = 0; row < RUN_LENGTH; ++row) {
      const uint quad = row * GROUP_SIZE + get_item_id();
      ulong chosen = 0;
#pragma unroll
      for (uint index = 0; index < 4; ++index) {
        const uint offset = 4 * quad + index;
        if (offset >= size) break;
        const uint choice = get_fixed_choice(&pass, quads[row] >> 8 * index & 0xff, first + offset);
        chosen |= (ulong)choice << 16 * index;
        if (choice == needs_selection) {
          listed[atomic_inc(&listed_count)] = offset;
        } else {
          count += choice < uniforms.alphabet_size ? 1 : table[choice].length;
          change |= get_change(&pass, choice);
        }
      }
      if (4 * quad < size) ((global ulong*)(choices + first))[quad] = chosen;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    for (uint index = get_item_id(); index < listed_count; index += GROUP_SIZE) {
      Batch batch = {first, 1, {listed[index]}, {1}};
      Register registers[EXPRESSIONS ? register_count : 1];
      Selection selection;
      select_productions(&pass, word[first + batch.offsets[0]], &batch, registers, &selection);
      choices[first + batch.offsets[0]] = selection.choice[0];
      count += table[selection.choice[0]].length;
      change |= get_change(&pass, selection.choice[0]);
    }
    local_barrier();
  }

  // The sum's high bits count the work-items that raise each flag.
  count += (ulong)(change & change_applied) << 44 | (ulong)(change / change_recursive) << 54;
  count += scan_group_exclusive(count, &scratch);
  if (get_item_id() < GROUP_SIZE - 1) return;
  const ulong output_size = count % (1ul << 44);
  tile_counts[get_absolute_group_id()] = output_size;
  add_tile_status(status, output_size,
                  (count >> 44 ? change_applied : 0) | (count >> 54 ? change_recursive : 0));
}

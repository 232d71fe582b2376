// chunk_analysis: the stages of the bracket scan that depend only on the symbols' roles. They are compiled
// once for all operators.

// Iterates backwards, where one counter identifies the symbols that a later bracket undoes, without a stack.
// Sets a bit of `survivors`, highest first, for every other symbol that affects the state.
KERNEL analyse_chunks(ChunkLayout chunks, global const uchar* word, global const uchar* restrict roles,
                      global ulong* summaries, global uint* unmatched_closes, global uint* survivors) {
  const uint chunk = get_global_id(0);
  if (chunk >= chunks.count) return;
  const ulong start = get_chunk_start(chunks, chunk);

  int unopened = 0;
  int unclosed = 0;
  int max_depth = 0;  // relative to the depth at the chunk's end
  uint outputs = 0;
  const int length = get_chunk_length(chunks, chunk);
  for (int first = (length - 1) & ~31; first >= 0; first -= 32) {
    // A GPU fetches 32 bytes for any load.
    const ulong4 packed_bytes = *(global const ulong4*)(word + start + first);
    const ulong octets[4] = {packed_bytes.x, packed_bytes.y, packed_bytes.z, packed_bytes.w};
    uint mask = 0;
    UNROLL_ON_GPU
    for (int part = 3; part >= 0; --part) {
#pragma unroll
      for (int byte = 7; byte >= 0; --byte) {
        const int index = 8 * part + byte;
        const uint role = first + index < length ? roles[(uchar)(octets[part] >> 8 * byte)] : 0;
        if (unopened == 0 && (role & (role_opens | role_acts))) mask |= 0x80000000u >> index;
        outputs += role / role_emits & 1;
        unopened += (role / role_closes & 1) - (role & role_opens);
        unclosed -= min(unopened, 0);
        unopened = max(unopened, 0);
        max_depth = max(max_depth, unopened - unclosed);
      }
    }
    survivors[(start + first) / 32] = mask;
  }
  unmatched_closes[chunk] = unopened;
  summaries[get_summary_index(chunks, depth_row, chunk)] = (ulong)(long)(unclosed - unopened);
  summaries[get_summary_index(chunks, slot_row, chunk)] = (unclosed + 1) + (max_depth + unclosed);
  summaries[get_summary_index(chunks, output_row, chunk)] = outputs;
  if (chunk == 0) {
    for (uint row = depth_row; row <= output_row; ++row)
      summaries[get_summary_index(chunks, row, chunks.count)] = 0;
  }
}

void reduce_node(global long* min_depths, ulong start, ulong size, ulong node) {
  const ulong first = node << min_tree_fanout_bits;
  long min_depth = LONG_MAX;
  for (ulong index = first; index < min(first + (1 << min_tree_fanout_bits), size); ++index)
    min_depth = min(min_depth, min_depths[start + index]);
  min_depths[start + size + node] = min_depth;
}

ulong count_parents(ulong size) { return ((size - 1) >> min_tree_fanout_bits) + 1; }

// `min_depths` is followed by the levels of a minimum tree. This builds the level above the one at `start`.
KERNEL reduce_min_depths(global long* min_depths, ulong start, ulong size) {
  FOR_EACH_IN_TILE(node, count_parents(size)) reduce_node(min_depths, start, size, node);
}

// One work-group builds all remaining levels.
KERNEL finish_min_depths(global long* min_depths, ulong start, ulong size) {
  for (; size > 1 << min_tree_fanout_bits; start += size, size = count_parents(size)) {
    for (ulong node = get_item_id(); node < count_parents(size); node += GROUP_SIZE)
      reduce_node(min_depths, start, size, node);
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}

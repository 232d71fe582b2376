// scatter_short: the scatter for tables whose successors are all short, where a parent search per byte would
// cost more than the load imbalance. Each work-item writes the successors of its run of keys to a window in
// local memory, and the group stores the window. Positions are relative to the tile's output offset, rounded
// down to 16.

#define MARGIN 16  // for writes that cross the window's end

#if GROUP_SIZE == 1
// A group of one needs no window. It copies 16 bytes at a time, and the next successor overwrites the excess.
KERNEL scatter_short(RewritePass pass, global const uchar* words, global const SuccessorRange* tables,
                     global const ulong* tile_offsets, global const uchar* restrict text,
                     global uchar* restrict output) {
  global const uchar* const end = output + get_tile_offset(pass, tile_offsets, get_absolute_group_id() + 1);
  output += get_tile_offset(pass, tile_offsets, get_absolute_group_id());
  KeyReader reader = make_key_reader(pass, words, get_run_in_pass(pass, get_absolute_group_id()).x);
  while (output < end) {
    const SuccessorRange successor = tables[pass.table_start + read_key(pass, &reader)];
    global const uchar* const source = text + successor.start;
    if (end - output >= successor.length + 16) {
      UNALIGNED(uint4, output) = UNALIGNED(uint4, source);
      for (uint index = 16; index < successor.length; index += 16)
        UNALIGNED(uint4, output + index) = UNALIGNED(uint4, source + index);
    } else {
      for (uint index = 0; index < successor.length; ++index) output[index] = source[index];
    }
    output += successor.length;
  }
}
#else
ulong load_8_bytes(global const uchar* text, ulong start) {
  global const uint* aligned = (global const uint*)text + start / 4;
  const uint2 packed_bytes = convert_uint2(
      upsample((uint2)(aligned[1], aligned[2]), (uint2)(aligned[0], aligned[1])) >> (start % 4 * 8));
  return as_ulong(packed_bytes);
}

// ORs up to 8 bytes into the zeroed window at `offset`.
void insert_8_bytes(ulong packed_bytes, uint offset, local uint* window) {
  // The first and last word may be shared with a neighbour.
  const ulong high_bits = packed_bytes >> (32 - offset % 4 * 8);
  atomic_or(window + offset / 4, (uint)packed_bytes << offset % 4 * 8);
  if (high_bits != 0) atomic_or(window + offset / 4 + 1, (uint)high_bits);
  if (high_bits >> 32 != 0) atomic_or(window + offset / 4 + 2, (uint)(high_bits >> 32));
}

KERNEL scatter_short(RewritePass pass, global const uchar* words, global const SuccessorRange* tables,
                     global const ulong* tile_offsets, global const uchar* restrict text,
                     global uchar* restrict output) {
  local ScanScratch scratch;
  local uint4 window[(short_window_bytes + MARGIN) / 16];
  global const SuccessorRange* table = tables + pass.table_start;
  const ulong tile = get_absolute_group_id();
  const ulong origin = get_tile_offset(pass, tile_offsets, tile) / 16 * 16;
  const uint begin = get_tile_offset(pass, tile_offsets, tile) - origin;
  const uint end = get_tile_offset(pass, tile_offsets, tile + 1) - origin;

  uint offset = compute_run_offset(pass, words, tables, tile_offsets, tile, &scratch) - origin;
  const ulong2 run = get_run_in_pass(pass, tile);
  KeyReader reader = make_key_reader(pass, words, run.x);
  uint keys_left = run.y - run.x;
  ulong source = 0;
  uint bytes_left = 0;
  for (uint start = 0; start < end; start += short_window_bytes) {
    const uint limit = min(start + short_window_bytes, end);
    for (uint index = get_item_id(); index * 16 < limit - start + MARGIN; index += GROUP_SIZE)
      window[index] = 0;
    local_barrier();

    // One loop over both keys and bytes, so that a long successor does not stall the neighbouring work-items.
    while (offset < limit && (bytes_left | keys_left) != 0) {
      if (bytes_left == 0) {
        const SuccessorRange successor = table[read_key(pass, &reader)];
        source = successor.start;
        bytes_left = successor.length;
        --keys_left;
      }
      const uint byte_count = min(min(bytes_left, 8u), limit - offset);
      if (byte_count > 0)
        insert_8_bytes(load_8_bytes(text, source) & (ULONG_MAX >> (64 - 8 * byte_count)), offset - start,
                       (local uint*)window);
      source += byte_count;
      offset += byte_count;
      bytes_left -= byte_count;
    }
    local_barrier();

    store_window(window, start == 0 ? begin : 0, limit - start, output + origin + start);
    local_barrier();
  }
}
#endif

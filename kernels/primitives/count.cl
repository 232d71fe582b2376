// count: each work-group sums the successor lengths of one tile of the word, and writes one total.

// Reads a run of keys with 16-byte loads, since the loads of neighbouring work-items are not coalesced.
typedef struct {
  global const ulong2* next;
  ulong low_bytes;
  ulong high_bytes;
  uint buffered_byte_count;
  global const uchar* byte;  // the only field used with UNALIGNED_LOADS
} KeyReader;

KeyReader make_key_reader(RewritePass pass, global const uchar* words, ulong position) {
  const ulong byte = (pass.word_start + position) * pass.key_bytes;
  global const ulong2* first = (global const ulong2*)words + byte / 16;
  const ulong2 packed_bytes = *first;
  const KeyReader reader = {first + 1, (byte % 16 < 8 ? packed_bytes.x : packed_bytes.y) >> (byte % 8 * 8),
                            packed_bytes.y, 16 - byte % 16, words + byte};
  return reader;
}

uint read_key(RewritePass pass, KeyReader* reader) {
#if UNALIGNED_LOADS
  const uint key = (reader->byte[0] | reader->byte[1] << 8) & ((1u << 8 * pass.key_bytes) - 1);
  reader->byte += pass.key_bytes;
#else
  if (reader->buffered_byte_count == 0) {
    const ulong2 packed_bytes = *reader->next++;
    reader->low_bytes = packed_bytes.x;
    reader->high_bytes = packed_bytes.y;
    reader->buffered_byte_count = 16;
  }
  if (reader->buffered_byte_count == 8) reader->low_bytes = reader->high_bytes;
  const uint key = (uint)reader->low_bytes & ((1u << 8 * pass.key_bytes) - 1);
  reader->low_bytes >>= 8 * pass.key_bytes;
  reader->buffered_byte_count -= pass.key_bytes;
#endif
  return key;
}

ulong2 get_run_in_pass(RewritePass pass, ulong tile) {
  return get_run_in_tile(tile, pass.run_length, pass.word_size);
}

ulong count_run(RewritePass pass, global const uchar* words, global const SuccessorRange* tables,
                ulong tile) {
  const ulong2 run = get_run_in_pass(pass, tile);
  KeyReader reader = make_key_reader(pass, words, run.x);
  global const SuccessorRange* table = tables + pass.table_start;
  ulong count = 0;
  for (uint remaining = run.y - run.x; remaining > 0; --remaining)
    count += table[read_key(pass, &reader)].length;
  return count;
}

KERNEL count(RewritePass pass, global const uchar* words, global const SuccessorRange* tables,
             global ulong* tile_counts) {
  local ScanScratch scratch;
  write_group_sum(count_run(pass, words, tables, get_absolute_group_id()), &scratch,
                  tile_counts + get_absolute_group_id());
}

// Count and scan in one launch: one work-group counts the few tiles of a short word sequentially.
KERNEL count_and_scan_serial(RewritePass pass, global const uchar* words, global const SuccessorRange* tables,
                             global ulong* tile_offsets) {
  local ScanScratch scratch;
  ulong offset = 0;
  for (ulong tile = 0; tile <= pass.tile_count; ++tile) {
    const ulong count = count_run(pass, words, tables, tile);
    const ulong before = scan_group_exclusive(count, &scratch);
    if (get_item_id() == GROUP_SIZE - 1) tile_offsets[tile] = offset;
    offset += before + count;
    local_barrier();
  }
}

// `tile_offsets` is the scan of the counts. It is not read for the first tile, so one tile needs no scan.
ulong get_tile_offset(RewritePass pass, global const ulong* tile_offsets, ulong tile) {
  if (tile == 0) return 0;
  return tile < pass.tile_count ? tile_offsets[tile] : pass.output_size;
}

// The output offset of this work-item's run. Every work-item of the group must call it.
ulong compute_run_offset(RewritePass pass, global const uchar* words, global const SuccessorRange* tables,
                         global const ulong* tile_offsets, ulong tile, local ScanScratch* scratch) {
  return get_tile_offset(pass, tile_offsets, tile) +
         scan_group_exclusive(count_run(pass, words, tables, tile), scratch);
}

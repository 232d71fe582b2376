// histogram: counts each symbol of a word with 32-bit atomics in local memory, one histogram per work-group,
// and then sums those in 64 bits. No counter is shared between groups.

void increment_bin(local uint* bin) {
#if GROUP_SIZE == 1
  ++*bin;
#else
  atomic_inc(bin);
#endif
}

// Alphabets are small, so each bin has `replica_count` copies (a power of two) to reduce contention.
// `span_size` is a multiple of 16 and below 2^32.
KERNEL histogram_groups(global const uchar* word, ulong word_size, ulong span_size, uint alphabet_size,
                        uint replica_count, global uint* group_counts) {
  local uint bins[histogram_bin_count];
  for (uint bin = get_item_id(); bin < alphabet_size * replica_count; bin += GROUP_SIZE) bins[bin] = 0;
  local_barrier();

  const ulong first = get_absolute_group_id() * span_size;
  const ulong end = min(first + span_size, word_size);
  ulong position = first + get_item_id() * 16;
  for (; position + 16 <= end; position += GROUP_SIZE * 16) {
    const ulong2 packed_bytes = *(global const ulong2*)(word + position);
#pragma unroll
    for (uint byte = 0; byte < 16; ++byte) {
      const uchar symbol = (uchar)((byte < 8 ? packed_bytes.x : packed_bytes.y) >> (byte % 8 * 8));
      increment_bin(bins + symbol * replica_count + ((get_item_id() + byte) & (replica_count - 1)));
    }
  }
  for (; position < end; ++position) increment_bin(bins + word[position] * replica_count);
  local_barrier();

  for (uint symbol = get_item_id(); symbol < alphabet_size; symbol += GROUP_SIZE) {
    uint sum = 0;
    for (uint replica = 0; replica < replica_count; ++replica) sum += bins[symbol * replica_count + replica];
    group_counts[symbol * ((word_size + span_size - 1) / span_size) + get_absolute_group_id()] = sum;
  }
}

// One work-group for each symbol.
KERNEL histogram_totals(global const uint* group_counts, ulong group_count, global ulong* totals) {
  local ScanScratch scratch;
  const ulong symbol = get_absolute_group_id();
  ulong sum = 0;
  for (ulong group = get_item_id(); group < group_count; group += GROUP_SIZE) {
    sum += group_counts[symbol * group_count + group];
  }
  write_group_sum(sum, &scratch, totals + symbol);
}

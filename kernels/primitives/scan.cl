// scan: an in-place exclusive prefix sum of each row of an array, one work-group per tile. Longer rows use
// reduce-then-scan in separate launches, so no group waits for another.

ulong sum_run(global const ulong* row, ulong2 run) {
  ulong sum = 0;
  for (ulong index = run.x; index < run.y; ++index) sum += row[index];
  return sum;
}

KERNEL sum_tiles(global const ulong* values, ulong row_size, ulong tiles_per_row, uint run_length,
                 global ulong* tile_sums) {
  local ScanScratch scratch;
  const ulong group = get_absolute_group_id();
  const ulong sum = sum_run(values + group / tiles_per_row * row_size,
                            get_run_in_tile(group % tiles_per_row, run_length, row_size));
  write_group_sum(sum, &scratch, tile_sums + group);
}

// `tile_offsets` is the scan of the tile sums; it is unused for rows of one tile.
KERNEL scan_tiles(global ulong* values, ulong row_size, ulong tiles_per_row, uint run_length,
                  global const ulong* tile_offsets) {
  local ScanScratch scratch;
  const ulong group = get_absolute_group_id();
  global ulong* row = values + group / tiles_per_row * row_size;
  const ulong2 run = get_run_in_tile(group % tiles_per_row, run_length, row_size);

  ulong offset = scan_group_exclusive(sum_run(row, run), &scratch);
  if (tiles_per_row > 1) offset += tile_offsets[group];
  for (ulong index = run.x; index < run.y; ++index) {
    const ulong value = row[index];
    row[index] = offset;
    offset += value;
  }
}

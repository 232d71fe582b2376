// serial_pass: the kernels of a pass for a CPU, where a work-group is one work-item. They have the contracts
// of select.cl and scatter_modules.cl.

KERNEL select_and_count(RewritePass rewrite, global ushort* choices, global const SuccessorRange* table,
                        global ulong* tile_counts, PASS_PARAMETERS) {
  const Pass pass = MAKE_PASS(status_selection_fault);
  const ulong2 run = get_run_in_tile(get_absolute_group_id(), rewrite.run_length, rewrite.word_size);
  SelectionTotals totals = {0, 0, 0};
  for (ulong first = run.x; first < run.y; first += max_block_size)
    select_in_block(&pass, first, min(run.y - first, (ulong)max_block_size), choices + first, &totals);
  tile_counts[get_absolute_group_id()] = totals.output_size;
  add_tile_status(status, totals.output_size, totals.change);
}

#if EXPRESSIONS
KERNEL scatter_modules(RewritePass rewrite, global const ushort* choices, global const SuccessorRange* table,
                       global const ulong* tile_offsets, global uchar* output_symbols,
                       global float* output_parameters, PASS_PARAMETERS) {
  const Pass pass = MAKE_PASS(status_argument_fault);
  const ulong tile = get_absolute_group_id();
  const ulong2 run = get_run_in_tile(tile, rewrite.run_length, rewrite.word_size);
  OutputRange output = {output_symbols, output_parameters, tile_offsets[tile], tile_offsets[tile + 1]};
  for (ulong first = run.x; first < run.y; first += max_block_size)
    scatter_block(&pass, first, min(run.y - first, (ulong)max_block_size), choices + first, &output);
}
#endif

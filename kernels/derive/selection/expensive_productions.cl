// expensive_productions: the equivalent of select.cl for productions that would keep one work-item busy past
// a GPU driver's timeout. Selection resumes over several launches, and each module of a successor has its own
// work-item.

// One work-item for each of `count` symbols from `first_position` on. Runs the first loop of selection.h, or
// with `is_weighted_draw` the second, over the productions [range.x, range.y). Each launch
// writes the choice so far.
KERNEL select_in_range(PASS_PARAMETERS, global Selection* restrict selections,
                       global ushort* restrict choices, ulong first_position, uint count, uint2 range,
                       uint is_weighted_draw) {
  if (get_global_id(0) >= count) return;
  const Pass pass = MAKE_PASS(status_selection_fault);
  Batch batch = {first_position + get_global_id(0), 1, {0}, {1}};
  const uint symbol = word[batch.first];
  uint choice = get_fixed_choice(&pass, symbol, batch.first);
  if (choice == needs_selection) {
    const PackedSymbolInfo symbol_info = symbol_infos[symbol];
    const uint first = max(range.x, (uint)symbol_info.first_production);
    const uint end = min(range.y, (uint)symbol_info.end_production);
    Register registers[register_count];
    Selection selection;
    if (range.x == 0 && !is_weighted_draw) {
      start_selection(&pass, symbol, &batch, &selection);
    } else {
      selection = selections[get_global_id(0)];
    }
    if (!is_weighted_draw && symbol_info.total_weight == 0)
      match_productions(&pass, symbol, first, end, &batch, registers, &selection);
    if (is_weighted_draw && symbol_info.has_weights)
      draw_weighted_productions(&pass, symbol, first, end, &batch, registers, &selection);
    selections[get_global_id(0)] = selection;
    choice = selection.choice[0];
  }
  choices[batch.first] = choice;
  if (is_weighted_draw && choice != symbol && range.x == 0)
    add_tile_status(status, 0, change_applied | change_recursive);
}

// Writes the output offset of each key's successor.
KERNEL write_offsets(RewritePass pass, global const uchar* choices, global const SuccessorRange* table,
                     global const ulong* tile_offsets, global ulong* restrict offsets) {
  local ScanScratch scratch;
  ulong offset = compute_run_offset(pass, choices, table, tile_offsets, get_absolute_group_id(), &scratch);
  const ulong2 run = get_run_in_pass(pass, get_absolute_group_id());
  KeyReader reader = make_key_reader(pass, choices, run.x);
  for (ulong position = run.x; position < run.y; ++position) {
    offsets[position] = offset;
    offset += table[read_key(pass, &reader)].length;
  }
}

// One work-item per output module writes its parameters and ancestor index; either output may be null.
// `argument_starts` holds the bytecode offset of the arguments of each symbol of `text`.
KERNEL scatter_by_output(PASS_PARAMETERS, global const ushort* choices, global const ulong* offsets,
                         ulong choice_count, global const uint* argument_starts, ulong output_size,
                         global float* restrict output_parameters,
                         global uint* restrict output_ancestor_indices) {
  const ulong index = get_global_id(0);
  if (index >= output_size) return;
  const ulong position = find_last_offset_at_most(offsets, 0, choice_count, index);
  if (output_ancestor_indices)
    output_ancestor_indices[index] = ancestor_indices ? ancestor_indices[position] : position;
#if EXPRESSIONS
  if (!output_parameters) return;
  global float* const output = output_parameters + index * uniforms.stride;
  const uint choice = choices[position];
  const ulong text_index = successors[choice].start + (index - offsets[position]);
  const uint count = symbol_infos[text[text_index]].parameter_count;
  if (choice < uniforms.alphabet_size) {
    for (uint slot = 0; slot < count; ++slot) output[slot] = parameters[position * uniforms.stride + slot];
  } else if (count > 0) {
    const Pass pass = MAKE_PASS(status_argument_fault);
    const uint production_index = to_production_index(&pass, choice);
    Batch batch = {position, 1, {0}, {1}};
    Register registers[register_count];
    bind_arguments(&pass, production_index, &batch, registers);
    uint program_counter = argument_starts[text_index];
    for (uint slot = 0; slot < count; ++slot)
      output[slot] =
          registers[evaluate_expression(&pass, production_index, &batch, &program_counter, registers).result]
                   [0];
  }
#endif
}

// scatter_modules: writes the symbols and parameters of the next word, one work-group per tile of choices. A
// GPU is slow at scattered stores, so the group assembles its output in a window of local memory and stores
// that in whole vectors. Window positions are relative to the block's output offset, rounded down to 16.

#if EXPRESSIONS
// At least 16 modules of any size.
#define WINDOW_BYTES (module_window_bytes * (GROUP_SIZE < 16 ? 16 : GROUP_SIZE))

typedef struct {
  local uchar* symbols;
  local float* parameters;
  uint start;  // position
  uint size;   // in modules
} ModuleWindow;

// Writes the part of a production's successor that lies in `window`. `target` is its position relative to the
// window's start, and wraps around if it is before that.
void write_successor(const Pass* pass, uint choice, Batch* batch, ModuleWindow window, uint target) {
  const SuccessorRange successor = pass->successors[choice];
  for (uint index = 0; index < (uint)successor.length; ++index) {
    if (target + index < window.size) window.symbols[target + index] = pass->text[successor.start + index];
  }
  const uint production_index = to_production_index(pass, choice);
  const uint end = pass->productions[production_index].arguments_end;
  const uint stride = pass->uniforms.stride;
  Register registers[register_count];
  bind_arguments(pass, production_index, batch, registers);
  for (uint program_counter = pass->productions[production_index].arguments; program_counter < end;) {
    const PackedInstruction last =
        evaluate_expression(pass, production_index, batch, &program_counter, registers);
    const uint slot = target * stride + last.output - 1;
    if (slot < window.size * stride) window.parameters[slot] = registers[last.result][0];
  }
}

KERNEL scatter_modules(RewritePass rewrite, global const ushort* choices, global const SuccessorRange* table,
                       global const ulong* tile_offsets, global uchar* restrict output_symbols,
                       global float* restrict output_parameters, PASS_PARAMETERS) {
  local ScanScratch scratch;
  local uint4 window_vectors[WINDOW_BYTES / 16];
  local uint positions[TILE_SIZE + 1];  // of each symbol's successor
  local ushort listed[TILE_SIZE];
  local uint listed_count;
  const Pass pass = MAKE_PASS(status_argument_fault);
  const uint stride = uniforms.stride;
  const uint module_bytes = stride * sizeof(float);
  const uint capacity = WINDOW_BYTES / (1 + module_bytes) / 16 * 16;
  local uint4* const parameter_vectors = window_vectors + capacity / 16;

  const ulong tile_start = get_absolute_group_id() * rewrite.run_length * GROUP_SIZE;
  const ulong tile_end = min(tile_start + rewrite.run_length * GROUP_SIZE, rewrite.word_size);
  ulong output_offset = tile_offsets[get_absolute_group_id()];
  for (ulong first = tile_start; first < tile_end; first += TILE_SIZE) {
    const uint size = min(tile_end - first, (ulong)TILE_SIZE);
    const ulong origin = output_offset / 16 * 16;
    const uint begin = output_offset - origin;
    // Work-item i copies symbols i, i + GROUP_SIZE and so on, but scans a consecutive run.
    uint keys[RUN_LENGTH];
#pragma unroll
    for (uint row = 0; row < RUN_LENGTH; ++row) {
      const uint offset = row * GROUP_SIZE + get_item_id();
      keys[row] = offset < size ? choices[first + offset] : uniforms.alphabet_size;
    }
#pragma unroll
    for (uint row = 0; row < RUN_LENGTH; ++row)
      positions[row * GROUP_SIZE + get_item_id()] =
          keys[row] < uniforms.alphabet_size ? 1 : table[keys[row]].length;
    if (get_item_id() == 0) listed_count = 0;
    local_barrier();
    local uint* const run = positions + get_item_id() * RUN_LENGTH;
    uint lengths[RUN_LENGTH];
    uint position = 0;
#pragma unroll
    for (uint index = 0; index < RUN_LENGTH; ++index) position += lengths[index] = run[index];
    position = begin + scan_group_exclusive(position, &scratch);
#pragma unroll
    for (uint index = 0; index < RUN_LENGTH; position += lengths[index++]) run[index] = position;
    if (get_item_id() == GROUP_SIZE - 1) positions[TILE_SIZE] = position;
    local_barrier();

    const uint end = positions[TILE_SIZE];
    for (uint start = 0; start < end; start += capacity) {
      const ModuleWindow window = {(local uchar*)window_vectors, (local float*)parameter_vectors, start,
                                   min(capacity, end - start)};
      uint targets[RUN_LENGTH];  // of unchanged modules in the window; otherwise UINT_MAX
#pragma unroll
      for (uint row = 0; row < RUN_LENGTH; ++row) {
        const uint offset = row * GROUP_SIZE + get_item_id();
        const uint target = positions[offset] - start;
        targets[row] = keys[row] < uniforms.alphabet_size && target < window.size ? target : UINT_MAX;
        if (targets[row] != UINT_MAX) window.symbols[target] = keys[row];
        if (keys[row] > uniforms.alphabet_size && positions[offset] < start + window.size &&
            positions[offset + 1] > start)
          listed[atomic_inc(&listed_count)] = offset;
      }
      for (uint slot = 0; slot < stride; ++slot) {
        global const float* const source = parameters + (first + get_item_id()) * stride + slot;
        float values[RUN_LENGTH];
#pragma unroll
        for (uint row = 0; row < RUN_LENGTH; ++row)
          values[row] = targets[row] != UINT_MAX ? source[row * GROUP_SIZE * stride] : 0;
#pragma unroll
        for (uint row = 0; row < RUN_LENGTH; ++row) {
          if (targets[row] != UINT_MAX) window.parameters[targets[row] * stride + slot] = values[row];
        }
      }
      local_barrier();

      for (uint index = get_item_id(); index < listed_count; index += GROUP_SIZE) {
        Batch batch = {first, 1, {listed[index]}, {1}};
        write_successor(&pass, choices[first + batch.offsets[0]], &batch, window,
                        positions[batch.offsets[0]] - start);
      }
      local_barrier();

      const uint skipped = start == 0 ? begin : 0;
      if (get_item_id() == 0) listed_count = 0;
      store_window(window_vectors, skipped, window.size, output_symbols + origin + start);
      store_window(parameter_vectors, skipped * module_bytes, window.size * module_bytes,
                   (global uchar*)(output_parameters + (origin + start) * stride));
      local_barrier();
    }
    output_offset = origin + end;
    local_barrier();
  }
}
#endif

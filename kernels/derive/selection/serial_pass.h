// serial_pass: selection and scatter for one CPU core, which is the host's or a CPU device's. Each lists the
// symbols of a block that need work, and groups them into batches. Requires BATCHES.
#ifndef FROND_SERIAL_PASS_H
#define FROND_SERIAL_PASS_H

#ifdef __cplusplus
#include <cstring>

#include "kernels/derive/selection/selection.h"

namespace frond::layout {
#endif

// NOLINTBEGIN(modernize-*,readability-implicit-bool-conversion): this is also OpenCL C.

enum { max_block_size = 1024, copy_size = 32 };

// An entry is a key in the high 16 bits, and an offset in the block in the low 16.
SHARED uint make_entry(uint key, uint offset) { return key << 16 | offset; }

// The bits in which the keys differ.
SHARED uint find_differences(const uint* entries, uint count) {
  uint differences = 0;
  for (uint index = 0; index < count; ++index) differences |= entries[index] ^ entries[0];
  return differences >> 16;
}

// A stable counting sort by the key's low byte, which makes most equal keys adjacent. Returns `entries` or
// `scratch`.
SHARED const uint* group_entries(const uint* entries, uint count, uint* scratch) {
  // Only as many bits as distinguish the keys, so that a short word clears few counters.
  uint mask = find_differences(entries, count) & 0xff;
  if (mask == 0) return entries;
  mask |= mask >> 1;
  mask |= mask >> 2;
  mask |= mask >> 4;
  ushort starts[256];
  for (uint bucket = 0; bucket <= mask; ++bucket) starts[bucket] = 0;
  for (uint index = 0; index < count; ++index) ++starts[entries[index] >> 16 & mask];
  for (uint bucket = 0, end = 0; bucket <= mask; ++bucket)
    starts[bucket] = (ushort)((end += starts[bucket]) - starts[bucket]);
  for (uint index = 0; index < count; ++index)
    scratch[starts[entries[index] >> 16 & mask]++] = entries[index];
  return scratch;
}

// Fills `batch` with the first of `count` entries, as long as they have the same key. Returns that key.
SHARED uint fill_batch(const uint* __restrict entries, uint count, Batch* batch) {
  const uint key = entries[0] >> 16;
  uint lane_count = 1;
  // Long runs are common, and the vectorised test of a whole batch is faster than this search.
  if (count >= max_lanes && entries[max_lanes - 1] >> 16 == key && find_differences(entries, max_lanes) == 0)
    lane_count = max_lanes;
  while (lane_count < min(count, (uint)max_lanes) && entries[lane_count] >> 16 == key) ++lane_count;
  batch->lane_count = lane_count;
  FOR_EACH_LANE(batch) batch->offsets[lane] = entries[lane] & 0xffff;
  return key;
}

typedef struct {
  ulong output_size;
  ulong step_count;
  uint change;
} SelectionTotals;

// Writes and counts the choices of a batch of `symbol`.
SHARED void select_in_batch(const Pass* pass, uint symbol, Batch* batch, GLOBAL ushort* __restrict choices,
                            SelectionTotals* totals) {
  Register registers[register_count];
  Selection selection;
  select_productions(pass, symbol, batch, registers, &selection);
  uint differences = 0;
  FOR_EACH_LANE(batch) differences |= selection.choice[lane] ^ selection.choice[0];
  // A batch usually has one choice.
  const uint weight = differences == 0 ? batch->lane_count : 1;
  ulong output_size = 0;
  uint change = 0;
  for (uint lane = 0; lane < batch->lane_count; lane += weight) {
    output_size += pass->successors[selection.choice[lane]].length * weight;
    change |= get_change(pass, selection.choice[lane]);
  }
  totals->output_size += output_size;
  totals->step_count += (ulong)batch->lane_count * pass->symbol_infos[symbol].step_count;
  totals->change |= change;
  if (is_consecutive(batch)) {
    GLOBAL ushort* target = choices + batch->offsets[0];
    FOR_EACH_LANE(batch) target[lane] = (ushort)selection.choice[lane];
  } else {
    FOR_EACH_LANE(batch) choices[batch->offsets[lane]] = (ushort)selection.choice[lane];
  }
}

// Writes the choices for the `size` symbols from position `first` on, and adds to `totals`. Requires
// size <= max_block_size.
SHARED void select_in_block(const Pass* pass, ulong first, uint size, GLOBAL ushort* __restrict choices,
                            SelectionTotals* totals) {
  GLOBAL const uchar* __restrict word = pass->word + first;
  GLOBAL const PackedSymbolInfo* __restrict symbol_infos = pass->symbol_infos;
  for (uint offset = 0; offset < size; ++offset) choices[offset] = word[offset];
  const uint choice_count =
      (uint)min((ulong)size, pass->uniforms.choice_count - min(first, pass->uniforms.choice_count));
  uint entries[max_block_size];
  uint count = 0;
  // Which symbols have productions is hard to predict, so this loop has no branch.
  for (uint offset = 0; offset < choice_count; ++offset) {
    entries[count] = make_entry(word[offset], offset);
    count += symbol_infos[word[offset]].has_productions;
  }
  totals->output_size += size - count;
  totals->step_count += size - count;

  uint scratch[max_block_size];
  const uint* grouped = group_entries(entries, count, scratch);
  Batch batch;
  batch.first = first;
  for (uint index = 0; index < count; index += batch.lane_count)
    select_in_batch(pass, fill_batch(grouped + index, count - index, &batch), &batch, choices, totals);
}

// Copies whole vectors if `capacity` allows, and so reads and writes up to `copy_size` bytes too many.
SHARED void copy_bytes(GLOBAL uchar* target, GLOBAL const uchar* source, ulong size, ulong capacity) {
  if (size + copy_size > capacity) {
    for (ulong index = 0; index < size; ++index) target[index] = source[index];
    return;
  }
  ulong index = 0;
  do {
#ifdef __cplusplus
    std::memcpy(target + index, source + index, copy_size);
#else
    UNALIGNED(uint8, target + index) = UNALIGNED(uint8, source + index);
#endif
  } while ((index += copy_size) < size);
}

// The range of the next word that one core writes.
typedef struct {
  GLOBAL uchar* symbols;
  GLOBAL float* parameters;
  ulong offset;  // advances
  ulong end;
} OutputRange;

// `output_offsets` is indexed like the block.
SHARED void write_arguments(const Pass* pass, uint production_index, Batch* batch,
                            const ulong* output_offsets, GLOBAL float* __restrict parameters) {
  Register registers[register_count];
  bind_arguments(pass, production_index, batch, registers);
  ulong starts[max_lanes];
  FOR_EACH_LANE(batch) starts[lane] = output_offsets[batch->offsets[lane]] * pass->uniforms.stride;
  GLOBAL const PackedProduction* production = pass->productions + production_index;
  for (uint program_counter = production->arguments; program_counter < production->arguments_end;) {
    const PackedInstruction last =
        evaluate_expression(pass, production_index, batch, &program_counter, registers);
    FOR_EACH_LANE(batch) parameters[starts[lane] + last.output - 1] = registers[last.result][lane];
  }
}

// Writes an entry for each of the `size` choices that does not keep its symbol. Returns their count.
SHARED uint list_changes(GLOBAL const ushort* choices, uint size, uint erase_choice,
                         uint* __restrict entries) {
  uint count = 0;
  for (uint first = 0; first < size; first += max_lanes) {
    const uint run_size = min(size - first, (uint)max_lanes);
    // Vectorised loops handle the runs in which no symbol changes, or all do.
    uint changed_count = 0;
    for (size_t index = 0; index < run_size; ++index) changed_count += choices[first + index] >= erase_choice;
    if (changed_count == run_size) {
      for (size_t index = 0; index < run_size; ++index)
        entries[count + index] = make_entry(choices[first + index], first + (uint)index);
      count += run_size;
    } else if (changed_count > 0) {
      for (uint offset = first; offset < first + run_size; ++offset) {
        entries[count] = make_entry(choices[offset], offset);
        count += choices[offset] >= erase_choice;
      }
    }
  }
  return count;
}

// For each entry, copies the unchanged modules before it and then its successor's symbols, whose position
// goes to `output_offsets`. Returns the end of the output.
SHARED ulong write_symbols(const Pass* pass, ulong first, const uint* entries, uint count, OutputRange range,
                           ulong* output_offsets) {
  const ulong stride = pass->uniforms.stride;
  const ulong module_bytes = stride * sizeof(float);
  GLOBAL const uchar* word = pass->word + first;
  GLOBAL const float* parameters = pass->parameters + first * stride;
  GLOBAL const SuccessorRange* successors = pass->successors;
  GLOBAL const uchar* text = pass->text;
  ulong end = range.offset;
  for (uint index = 0, copied = 0; index < count; ++index) {
    const uint offset = entries[index] & 0xffff;
    const SuccessorRange successor = successors[entries[index] >> 16];
    // An empty run is copied too: that is faster than a mispredicted branch.
    copy_bytes(range.symbols + end, word + copied, offset - copied, range.end - end);
    if (stride > 0)
      copy_bytes((GLOBAL uchar*)(range.parameters + end * stride),
                 (GLOBAL const uchar*)(parameters + copied * stride), (offset - copied) * module_bytes,
                 (range.end - end) * module_bytes);
    end += offset - copied;
    copy_bytes(range.symbols + end, text + successor.start, successor.length, range.end - end);
    output_offsets[offset] = end;
    end += successor.length;
    copied = offset + 1;
  }
  return end;
}

// Appends the successors of the `size` symbols from position `first` on. Requires size <= max_block_size, and
// `copy_size` bytes of padding after the word, its parameters and the successors' text.
SHARED void scatter_block(const Pass* pass, ulong first, uint size, GLOBAL const ushort* choices,
                          OutputRange* output) {
  const uint erase_choice = pass->uniforms.alphabet_size;
  uint entries[max_block_size + 1];
  const uint changed_count = list_changes(choices, size, erase_choice, entries);
  entries[changed_count] = make_entry(erase_choice, size);

  ulong output_offsets[max_block_size + 1];
  const SuccessorRange successor = pass->successors[choices[0]];
  if (changed_count == size && successor.length == 1 && find_differences(entries, size) == 0) {
    // One production replaces each symbol by one symbol, as in a filament of cells.
    const uchar symbol = pass->text[successor.start];
    const ulong start = output->offset;
    GLOBAL uchar* symbols = output->symbols + start;
    for (size_t offset = 0; offset < size; ++offset) symbols[offset] = symbol;
    for (size_t offset = 0; offset < size; ++offset) output_offsets[offset] = start + offset;
    output->offset += size;
  } else {
    output->offset = write_symbols(pass, first, entries, changed_count + 1, *output, output_offsets);
  }
  if (!EXPRESSIONS || pass->uniforms.stride == 0) return;

  uint scratch[max_block_size];
  const uint* grouped = group_entries(entries, changed_count, scratch);
  Batch batch;
  batch.first = first;
  for (uint index = 0; index < changed_count; index += batch.lane_count) {
    const uint choice = fill_batch(grouped + index, changed_count - index, &batch);
    if (choice != erase_choice)
      write_arguments(pass, to_production_index(pass, choice), &batch, output_offsets, output->parameters);
  }
}

// NOLINTEND(modernize-*,readability-implicit-bool-conversion)

#ifdef __cplusplus
}  // namespace frond::layout
#endif

#endif

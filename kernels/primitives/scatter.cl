// scatter: writes the concatenated successors of a word's keys to another buffer.
// Reads the word, a successor table, and the scan of the tile counts.
// Work is divided by output: each work-group takes an equal span, finds the input tiles that produce it, and
// rebuilds their offsets in local memory. So the cost per symbol does not depend on successor length.
// Positions below are relative to the group's span.

#define STAGED_TILE_SIZE (GROUP_SIZE * STAGED_RUN_LENGTH)

typedef struct {
  uint ends[STAGED_TILE_SIZE];      // end of each successor, clamped to the span
  ulong sources[STAGED_TILE_SIZE];  // plus a position, the offset in the table's text
  ScanScratch scratch;
} StagedTile;

// The part of a span that one input tile produces.
typedef struct {
  ulong tile;
  uint begin;
  uint end;
} SpanPart;

ulong get_span_start(RewritePass pass) {
  return pass.window_start + get_absolute_group_id() * pass.span_size;
}

ulong get_span_buffer_offset(RewritePass pass) { return get_absolute_group_id() * pass.span_size; }

uint get_span_length(RewritePass pass) {
  return (uint)min(pass.span_size, pass.window_end - get_span_start(pass));
}

// Erased tiles share an offset with their right neighbour, so the result is the last match.
ulong find_tile(RewritePass pass, global const ulong* tile_offsets, ulong first, ulong output_index) {
  if (get_tile_offset(pass, tile_offsets, first + 1) > output_index) return first;
  return find_last_offset_at_most(tile_offsets, first, pass.tile_count, output_index);
}

// Stages the tile whose output follows `last`. The first call passes an empty part.
SpanPart stage_next_part(SpanPart last, RewritePass pass, global const uchar* words,
                         global const SuccessorRange* tables, global const ulong* tile_offsets,
                         local StagedTile* staged) {
  global const SuccessorRange* table = tables + pass.table_start;
  const ulong origin = get_span_start(pass);
  const ulong limit = origin + get_span_length(pass);
  const ulong tile = find_tile(pass, tile_offsets, last.end == 0 ? 0 : last.tile + 1, origin + last.end);
  const ulong2 run = get_run_in_pass(pass, tile);

  // The barriers in this scan also order the writes below after all reads of the previous tile.
  ulong offset = compute_run_offset(pass, words, tables, tile_offsets, tile, &staged->scratch);
  KeyReader reader = make_key_reader(pass, words, run.x);
  uint slot = get_item_id() * STAGED_RUN_LENGTH;
  for (ulong cursor = run.x; cursor < run.y; ++cursor, ++slot) {
    const SuccessorRange successor = table[read_key(pass, &reader)];
    staged->sources[slot] = successor.start + origin - offset;
    offset += successor.length;
    staged->ends[slot] = (uint)(clamp(offset, origin, limit) - origin);
  }
  for (; slot < (get_item_id() + 1) * STAGED_RUN_LENGTH; ++slot) staged->ends[slot] = UINT_MAX;
  local_barrier();

  const SpanPart part = {tile, last.end,
                         (uint)(min(get_tile_offset(pass, tile_offsets, tile + 1), limit) - origin)};
  return part;
}

// The first symbol of the tile, from `parent` on, whose successor ends after `position`.
uint find_parent(local const StagedTile* staged, uint parent, uint position) {
  if (staged->ends[parent] > position) return parent;
  if (staged->ends[parent + 1] > position) return parent + 1;
  // Galloping search, whose cost depends on the distance and not on the tile size.
  uint stride = 1;
  while (staged->ends[min(parent + 2 * stride, STAGED_TILE_SIZE - 1)] <= position) stride *= 2;
  for (; stride > 0; stride /= 2) {
    if (staged->ends[min(parent + stride, STAGED_TILE_SIZE - 1)] <= position) parent += stride;
  }
  return parent + 1;
}

uint4 load_16_bytes(global const uchar* text, ulong start) {
#if UNALIGNED_LOADS
  return UNALIGNED(uint4, text + start);
#else
  // A GPU would load byte by byte. Two aligned loads and a shift are much faster.
  global const uint4* aligned = (global const uint4*)text + start / 16;
  uint8 words = (uint8)(aligned[0], aligned[1]);
  if (start & 8) words = words.s23456777;
  if (start & 4) words = words.s12345677;
  return convert_uint4(upsample(words.s1234, words.s0123) >> (start % 4 * 8));
#endif
}

#define BATCH 2

KERNEL scatter(RewritePass pass, global const uchar* words, global const SuccessorRange* tables,
               global const ulong* tile_offsets, global const uchar* restrict text,
               global uchar* restrict output) {
  local StagedTile staged;
  global uchar* span = output + get_span_buffer_offset(pass);

  for (SpanPart part = {0, 0, 0}; part.end < get_span_length(pass);) {
    part = stage_next_part(part, pass, words, tables, tile_offsets, &staged);
    uint parent = 0;
    for (uint cursor = (part.begin / 16 + get_item_id()) * 16; cursor < part.end; cursor += GROUP_SIZE * 16) {
      parent = find_parent(&staged, parent, max(cursor, part.begin));
      if (cursor < part.begin || cursor + 16 > part.end) {
        // Another tile writes the rest of these 16 bytes.
        for (uint position = max(cursor, part.begin); position < min(cursor + 16, part.end); ++position) {
          parent = find_parent(&staged, parent, position);
          span[position] = text[staged.sources[parent] + position];
        }
      } else if (cursor + 16 <= staged.ends[parent]) {
        const ulong source = staged.sources[parent];
        const uint last = min(staged.ends[parent], part.end) - 16;
        // Issues several loads before the first store.
        for (; cursor + (BATCH - 1) * GROUP_SIZE * 16 <= last; cursor += BATCH * GROUP_SIZE * 16) {
          uint4 vectors[BATCH];
#pragma unroll
          for (uint batch_index = 0; batch_index < BATCH; ++batch_index)
            vectors[batch_index] = load_16_bytes(text, source + cursor + batch_index * GROUP_SIZE * 16);
#pragma unroll
          for (uint batch_index = 0; batch_index < BATCH; ++batch_index)
            ((global uint4*)(span + cursor))[batch_index * GROUP_SIZE] = vectors[batch_index];
        }
        for (; cursor <= last; cursor += GROUP_SIZE * 16)
          *(global uint4*)(span + cursor) = load_16_bytes(text, source + cursor);
        cursor -= GROUP_SIZE * 16;
      } else {
        uint gathered[4] = {0, 0, 0, 0};
#pragma unroll
        for (uint byte = 0; byte < 16; ++byte) {
          while (staged.ends[parent] <= cursor + byte) ++parent;
          gathered[byte / 4] |= (uint)text[staged.sources[parent] + cursor + byte] << (byte % 4 * 8);
        }
        *(global uint4*)(span + cursor) = (uint4)(gathered[0], gathered[1], gathered[2], gathered[3]);
      }
    }
  }
}

// line_coverage: rasterises segments of one width and colour as anti-aliased lines with round caps. A pixel's
// coverage is a function of its distance to the nearest centre line, so it is a maximum over the segments, in
// any order.

// Consecutive segments are close together. So each work-group accumulates coverage in a direct-mapped cache
// of pixels in local memory, and issues a global atomic only on eviction. An entry holds the pixel's tag
// above eight bits of coverage.
#define WINDOW_WIDTH 64u
#define WINDOW_HEIGHT 32u
#define WINDOW_SIZE (WINDOW_WIDTH * WINDOW_HEIGHT)

uint swap_entry(local uint* slot, uint entry) {
#if GROUP_SIZE == 1
  const uint old = *slot;
  *slot = entry;
  return old;
#else
  return atomic_xchg(slot, entry);
#endif
}

uint raise_entry(local uint* slot, uint entry) {
#if GROUP_SIZE == 1
  return swap_entry(slot, max(*slot, entry));
#else
  return atomic_max(slot, entry);
#endif
}

void flush_entry(uint entry, uint slot, uint width, global uint* coverage) {
  if (entry == 0) return;
  const uint x = (entry >> 8 & 0xfff) * WINDOW_WIDTH + slot % WINDOW_WIDTH;
  const uint y = (entry >> 20) * WINDOW_HEIGHT + slot / WINDOW_WIDTH;
  atomic_max(coverage + y * width + x, entry & 0xff);
}

void cover_pixel(uint x, uint y, uint amount, uint width, local uint* window, global uint* coverage) {
  const uint slot = y % WINDOW_HEIGHT * WINDOW_WIDTH + x % WINDOW_WIDTH;
  const uint entry = y / WINDOW_HEIGHT << 20 | x / WINDOW_WIDTH << 8 | amount;
  const uint old = raise_entry(window + slot, entry);
  if (old >> 8 == entry >> 8) return;
  flush_entry(old < entry ? old : swap_entry(window + slot, entry), slot, width, coverage);
}

// A line in the pixel coordinates of a band, with x and y optionally swapped.
typedef struct {
  float2 start;
  float2 step;
  float2 along;  // step / |step|^2
  float2 low;    // bounds of the pixels that it may cover
  float2 high;
  float radius;
  float slope;
  float half_height;  // of its cross-section along y
} Line;

// Returns whether the line intersects the band.
INLINE bool prepare_line(float4 segment, bool swaps_axes, RasterUniforms raster, Line* line) {
  float2 start = to_pixel(segment.xy, raster) - (float2)(0, raster.first_row);
  float2 step = (float2)(segment.z, -segment.w) * raster.pixels_per_unit;
  float2 last_pixel = (float2)(raster.width - 1, raster.end_row - raster.first_row - 1);
  if (swaps_axes) {
    start = start.yx;
    step = step.yx;
    last_pixel = last_pixel.yx;
  }
  line->start = start;
  line->step = step;
  line->radius = raster.line_radius + 0.5f;
  line->low = max(min(start, start + step) - line->radius, 0.0f);
  line->high = min(max(start, start + step) + line->radius, last_pixel);
  if (!(line->low.x <= line->high.x && line->low.y <= line->high.y)) return false;

  const float square = step.x * step.x + step.y * step.y;
  const bool is_vertical = fabs(step.x) <= 1e-3f * fabs(step.y) + 1e-6f;
  line->along = square < 1e-12f ? (float2)0 : step / square;
  line->slope = is_vertical ? 0 : step.y / step.x;
  line->half_height = is_vertical ? INFINITY : line->radius * sqrt(1 + line->slope * line->slope);
  return true;
}

// The first and last y that the line may cover at `x`.
INLINE int2 get_column_range(const Line* line, int x) {
  const float middle = line->start.y + (x - line->start.x) * line->slope;
  return (int2)((int)(min(max(middle - line->half_height, line->low.y), line->high.y) + 0.999f),
                (int)max(min(middle + line->half_height, line->high.y), 0.0f));
}

// Coverage up to 255, for LANES pixels from `y` on.
INLINE Ints compute_coverage(const Line* line, int x, int y) {
  const float offset_x = x - line->start.x;
  const Floats offset_y = (y + LANE_INDICES) - line->start.y;
  const Floats fraction = min(max(offset_x * line->along.x + offset_y * line->along.y, 0.0f), 1.0f);
  const Floats distance_x = offset_x - line->step.x * fraction;
  const Floats distance_y = offset_y - line->step.y * fraction;
  return convert_ints(
      min(line->radius - sqrt(distance_x * distance_x + distance_y * distance_y), 1.0f) * 255 + 0.5f);
}

// Steps along the line's major axis, and covers a short column of pixels at each step.
INLINE void draw_line(float4 segment, uint lane, uint lanes, RasterUniforms raster, local uint* window,
                      global uint* coverage) {
  const bool steep = fabs(segment.w) > fabs(segment.z);
  Line line;
  if (!prepare_line(segment, steep, raster, &line)) return;
  for (int x = (int)(line.low.x + 0.999f) + lane; x <= (int)line.high.x; x += lanes) {
    const int2 column = get_column_range(&line, x);
    for (int y = column.x; y <= column.y; ++y) {
      const int amount = FIRST_LANE(compute_coverage(&line, x, y));
      if (amount > 0) cover_pixel(steep ? y : x, steep ? x : y, amount, raster.width, window, coverage);
    }
  }
}

#if GROUP_SIZE == 1
// Each work-group reads all segments and writes only its own rows. Requires a width of at least LANES.
KERNEL draw_segments_by_rows(RasterUniforms raster, global const float4* restrict segments,
                             global uint* restrict coverage) {
  if (is_idle_group()) return;
  const Stripes stripes = get_group_stripes(1, raster);
  for (ulong index = raster.first_primitive; index < raster.end_primitive; ++index) {
    Line line;
    if (!prepare_line(segments[index], true, raster, &line)) continue;
    uint row_index = count_stripe_rows_before((int)(line.low.x + 0.999f), stripes);
    for (int row; (row = get_stripe_row(row_index, stripes)) <= (int)line.high.x; ++row_index) {
      const int2 range = get_column_range(&line, row);
      for (int first = range.x; first <= range.y; first += LANES) {
        const int x = min(first, (int)raster.width - LANES);
        global uint* const pixels = coverage + row * raster.width + x;
        const int8 old = UNALIGNED(int8, pixels);
        UNALIGNED(int8, pixels) = max(old, compute_coverage(&line, row, x));
      }
    }
  }
}
#endif

// Each segment is shared by `lanes` work-items (a power of two), which take `run` consecutive segments.
KERNEL draw_segments(RasterUniforms raster, uint group_count, uint lanes, uint run,
                     global const float4* restrict segments, global uint* restrict coverage,
                     global uint* restrict coverage_masks) {
  local uint window[WINDOW_SIZE];
  if (is_idle_group()) return;
  for (uint slot = get_item_id(); slot < WINDOW_SIZE; slot += GROUP_SIZE) window[slot] = 0;
  local_barrier();

  if (GROUP_SIZE == 1 && coverage_masks)
    coverage_masks += get_active_group_id() * get_mask_pitch(raster) * get_mask_row_count(raster);
  const uint lane = get_item_id() % lanes;
  uint2 pending = 0;
  for (ulong span = get_active_group_id();
       span * raster.span_size < raster.end_primitive - raster.first_primitive; span += group_count) {
    const ulong2 primitives = get_span_primitives(raster, span);
    for (ulong first = primitives.x + get_item_id() / lanes * run; first < primitives.y;
         first += GROUP_SIZE / lanes * run) {
      const ulong end = min(first + run, primitives.y);
      bool has_lines = !coverage_masks;
      for (ulong index = first; coverage_masks && index < end; index += LANES)
        has_lines |= rasterise_subpixel_segments(segments, index, end, raster, &pending, coverage_masks);
      for (ulong index = first; has_lines && index < end; ++index) {
        const float4 segment = segments[index];
        if (coverage_masks && is_subpixel(segment, raster)) continue;
        draw_line(segment, lane, lanes, raster, window, coverage);
      }
    }
  }
  if (pending.y != 0) atomic_or(coverage_masks + pending.x, pending.y);

  local_barrier();
  for (uint slot = get_item_id(); slot < WINDOW_SIZE; slot += GROUP_SIZE) {
    flush_entry(window[slot], slot, raster.width, coverage);
  }
}

// Blends the two channels in the even bytes.
uint blend_pair(uint colour, uint background, uint amount) {
  const uint sum = (colour & 0x00ff00ff) * amount + (background & 0x00ff00ff) * (255 - amount) + 0x00800080;
  return (sum + (sum >> 8 & 0x00ff00ff)) >> 8 & 0x00ff00ff;
}

// Converts coverage to colour, in place.
KERNEL shade_pixels(RasterUniforms raster, global uint* restrict pixels,
                    global const uint* restrict coverage_masks, uint colour, uint background) {
  const uint pixel_count = raster.width * (raster.end_row - raster.first_row);
  FOR_EACH_IN_TILE(index, coverage_masks ? pixel_count : 0) {
    pixels[index] =
        max(pixels[index], compute_subpixel_coverage((uint)index % raster.width, (uint)index / raster.width,
                                                     raster, coverage_masks));
  }
  FOR_EACH_IN_TILE(index, pixel_count) {
    pixels[index] = blend_pair(colour, background, pixels[index]) |
                    blend_pair(colour >> 8, background >> 8, pixels[index]) << 8;
  }
}

// subpixel_coverage: rasterises segments of about a pixel or less into a 5x5 bitmask of cells per pixel.
// Coverage is then computed once per pixel from the nearest set cell, for any number of segments. The masks
// extend `subpixel_border` pixels beyond the band.

#define CELLS 5

uint get_mask_pitch(RasterUniforms raster) { return raster.width + 2 * raster.subpixel_border; }

uint get_mask_row_count(RasterUniforms raster) {
  return raster.end_row - raster.first_row + 2 * raster.subpixel_border;
}

float get_max_length_squared(RasterUniforms raster) {
  return raster.max_subpixel_length * raster.max_subpixel_length * (CELLS * CELLS);
}

// ORs `bit` into the mask of `pixel`. A GPU accumulates the current pixel's mask in `pending`, and issues an
// atomic only when the pixel changes. A CPU's work-group has a private mask buffer.
INLINE uint2 accumulate_mask(uint2 pending, Ints pixel, Ints bit, global uint* coverage_masks) {
#if GROUP_SIZE == 1
#pragma unroll
  for (uint lane = 0; lane < LANES; ++lane)
    coverage_masks[((const int*)&pixel)[lane]] |= ((const int*)&bit)[lane];
  return pending;
#else
  if (pixel == pending.x) return (uint2)(pending.x, pending.y | bit);
  if (pending.y != 0) atomic_or(coverage_masks + pending.x, pending.y);
  return (uint2)(pixel, bit);
#endif
}

// Rasterises the subpixel segments among up to LANES in [index, end). Returns whether any is longer.
INLINE bool rasterise_subpixel_segments(global const float4* segments, ulong index, ulong end,
                                        RasterUniforms raster, uint2* pending, global uint* coverage_masks) {
#if GROUP_SIZE == 1
  const float16 first = (float16)(segments[index], segments[min(index + 1, end - 1)],
                                  segments[min(index + 2, end - 1)], segments[min(index + 3, end - 1)]);
  const float16 second = (float16)(segments[min(index + 4, end - 1)], segments[min(index + 5, end - 1)],
                                   segments[min(index + 6, end - 1)], segments[min(index + 7, end - 1)]);
#define PART(lanes, lane) (float8)(first.lanes, second.lanes)
#else
  const float4 segment = segments[index];
#define PART(lanes, lane) segment.lane
#endif
  // In cells, from the corner of the border.
  const float scale = raster.pixels_per_unit * CELLS;
  const Floats x = (PART(s048c, x) - raster.centre.x - raster.centre.z) * scale +
                   (raster.width * 0.5f + raster.subpixel_border) * CELLS;
  const Floats y = (raster.centre.y - PART(s159d, y) + raster.centre.w) * scale +
                   (raster.height * 0.5f + raster.subpixel_border - raster.first_row) * CELLS;
  const Floats step_x = PART(s26ae, z) * scale;
  const Floats step_y = PART(s37bf, w) * -scale;
  const Floats square = step_x * step_x + step_y * step_y;
  const Ints is_short = square <= get_max_length_squared(raster);

  // Sample points are evenly spaced along a chain of such segments, and less than two cells apart.
  const Floats stride = square < 1 ? (Floats)1 : 1 / max(ceil(sqrt(square) * 0.55f), 2.0f);
  for (Floats along = stride * 0.5f; ANY_LANE(is_short && along < 1); along += stride) {
    const Floats cell_x = x + step_x * along;
    const Floats cell_y = y + step_y * along;
    const Ints is_inside = is_short && along < 1 && cell_x >= 0 && cell_y >= 0 &&
                           cell_x < (float)(get_mask_pitch(raster) * CELLS) &&
                           cell_y < (float)(get_mask_row_count(raster) * CELLS);
    const Ints whole_x = is_inside ? convert_ints(cell_x) : 0;
    const Ints whole_y = is_inside ? convert_ints(cell_y) : 0;
    const Ints column = as_ints(as_uints(whole_x) / CELLS);
    const Ints row = as_ints(as_uints(whole_y) / CELLS);
    const Ints bit = is_inside ? (Ints)1 << (whole_y - row * CELLS) * CELLS + whole_x - column * CELLS : 0;
    if (ANY_LANE(is_inside))
      *pending = accumulate_mask(*pending, row * (int)get_mask_pitch(raster) + column, bit, coverage_masks);
  }
  return ANY_LANE(!is_short);
}

// Whether rasterise_subpixel_segments handles `segment`.
bool is_subpixel(float4 segment, RasterUniforms raster) {
  const float2 step = segment.zw * (raster.pixels_per_unit * CELLS);
  return step.x * step.x + step.y * step.y <= get_max_length_squared(raster);
}

KERNEL merge_masks(global uint* coverage_masks, uint buffer_size, uint buffer_count) {
  for (uint buffer_index = 1; buffer_index < buffer_count; ++buffer_index) {
    FOR_EACH_IN_TILE(index, buffer_size)
    coverage_masks[index] |= coverage_masks[(ulong)buffer_index * buffer_size + index];
  }
}

// Whether all four neighbours have lines, about two per pixel. In simplified geometry such a pixel is opaque.
bool is_surrounded(global const uint* pixel, uint pitch) {
  const uint4 neighbours = popcount((uint4)(pixel[-1], pixel[1], *(pixel - pitch), pixel[pitch]));
  return min(min(neighbours.x, neighbours.y), min(neighbours.z, neighbours.w)) >= 2 &&
         neighbours.x + neighbours.y + neighbours.z + neighbours.w + popcount(*pixel) >= 22;
}

// The squared distance in cells from the centre of `pixel` to the nearest set cell, or `nearest` if less.
int find_nearest_cell(global const uint* pixel, int border, int pitch, int nearest) {
  for (int row = -border; row <= border; ++row) {
    for (int column = -border; column <= border; ++column) {
      const int2 gap = max(convert_int2(abs((int2)(column, row))) * CELLS - CELLS / 2, 0);
      uint bits = pixel[row * pitch + column];
      if (bits == 0 || gap.x * gap.x + gap.y * gap.y >= nearest) continue;
      for (; bits != 0; bits &= bits - 1) {
        const uint cell = 31 - clz(bits & -bits);
        const int x = column * CELLS + (int)(cell % CELLS) - CELLS / 2;
        const int y = row * CELLS + (int)(cell / CELLS) - CELLS / 2;
        nearest = min(nearest, x * x + y * y);
      }
    }
  }
  return nearest;
}

// From 0 to 255, for the pixel at `x` and `y` of the band.
INLINE uint compute_subpixel_coverage(uint x, uint y, RasterUniforms raster,
                                      global const uint* coverage_masks) {
  const uint pitch = get_mask_pitch(raster);
  global const uint* pixel =
      coverage_masks + (y + raster.subpixel_border) * pitch + x + raster.subpixel_border;
  if (*pixel >> (CELLS * CELLS / 2) & 1 ||
      (raster.is_simplified && *pixel != 0 && is_surrounded(pixel, pitch)))
    return 255;
  if (raster.subpixel_border == 1) {
    const uint3 neighbours =
        vload3(0, pixel - pitch - 1) | vload3(0, pixel - 1) | vload3(0, pixel + pitch - 1);
    if ((neighbours.x | neighbours.y | neighbours.z) == 0) return 0;
  }
  const int nearest =
      find_nearest_cell(pixel, raster.subpixel_border, pitch, find_nearest_cell(pixel, 0, pitch, 1 << 16));
  return (uint)(clamp(raster.line_radius + 0.5f - sqrt((float)nearest) / CELLS, 0.0f, 1.0f) * 255 + 0.5f);
}

// raster_uniforms: what both rasterisers share: the viewport transform, work distribution and clearing.

// Pixel centres have integer coordinates, and y points down.
float2 to_pixel(float2 point, RasterUniforms raster) {
  const float2 offset = (point - raster.centre.xy - raster.centre.zw) * raster.pixels_per_unit;
  return (float2)(offset.x + (raster.width - 1) * 0.5f, (raster.height - 1) * 0.5f - offset.y);
}

// On a CPU, only one of each core's groups_per_core work-groups is active.
bool is_idle_group() {
  return GROUP_SIZE == 1 && get_absolute_group_id() % groups_per_core != groups_per_core / 2;
}

ulong get_active_group_id() {
  return GROUP_SIZE == 1 ? get_absolute_group_id() / groups_per_core : get_absolute_group_id();
}

// Interleaved stripes of `height` rows, distributed over `groups_per_span` work-groups.
typedef struct {
  uint height;
  uint period;
  uint start;  // first row of this work-group
} Stripes;

Stripes get_group_stripes(uint height, RasterUniforms raster) {
  const Stripes stripes = {height, raster.groups_per_span * height,
                           (uint)get_active_group_id() % raster.groups_per_span * height};
  return stripes;
}

// The image row of the group's `row_index`-th row.
int get_stripe_row(uint row_index, Stripes stripes) {
  return stripes.start + row_index / stripes.height * stripes.period + row_index % stripes.height;
}

uint count_stripe_rows_before(uint row, Stripes stripes) {
  const int offset_in_stripe = (int)(row % stripes.period - stripes.start);
  return row / stripes.period * stripes.height + min((uint)max(offset_in_stripe, 0), stripes.height);
}

// The range [x, y) of the primitives of `span`.
ulong2 get_span_primitives(RasterUniforms raster, ulong span) {
  const ulong first = raster.first_primitive + span * raster.span_size;
  return (ulong2)(first, min(first + raster.span_size, raster.end_primitive));
}

KERNEL clear_pixels(global uint* pixels, uint pixel_count) {
  FOR_EACH_IN_TILE(index, pixel_count) pixels[index] = 0;
}

// visibility_buffer: rasterises primitives of any shape and colour by storing the visible one at each sample:
// in 2D the last in the word, and in 3D the last of the nearest. Shading then averages each pixel's samples.

// A sample holds 0 for the background, RESOLVED_COLOUR plus a colour from an earlier slice, or
// FIRST_PRIMITIVE_ID plus a primitive's index.
#define RESOLVED_COLOUR (1u << 24)
#define FIRST_PRIMITIVE_ID (2 * RESOLVED_COLOUR)

// `depth_buffer` is null in 2D. `dirty_tiles`, which only a CPU passes, flags tiles that may have been
// written.
#define TARGET_PARAMETERS                                                      \
  global uint *restrict depth_buffer, global uint *restrict visibility_buffer, \
      global uint *restrict dirty_tiles
#define TARGET_ARGUMENTS depth_buffer, visibility_buffer, dirty_tiles

uint get_sample_pitch(RasterUniforms raster) { return raster.width + sample_row_padding; }

// A nonzero integer with the same order as `depth`.
Uints to_depth_key(Floats depth) { return as_uints(depth) ^ (as_uints(as_ints(depth) >> 31) | 0x80000000u); }

// Writes those of the LANES samples from `x` on that are set in `lane_mask` and covered by the shape.
INLINE void write_samples(const Shape* shape, uint primitive, int x, int y, uint lane_mask,
                          RasterUniforms raster, TARGET_PARAMETERS) {
  const uint index = (y - raster.first_row) * get_sample_pitch(raster) + x;
#if GROUP_SIZE == 1
  // Early depth test: in dense scenes most primitives are hidden.
  if (depth_buffer && !ANY_LANE(to_depth_key(shape->upper.z) >= UNALIGNED(uint8, depth_buffer + index) &&
                                (lane_mask & LANE_BITS) != 0))
    return;
#endif
  const Surface surface = find_surface(shape, x + LANE_INDICES, y);
  const Uints key = to_depth_key(surface.depth);
#if GROUP_SIZE == 1
  if (dirty_tiles) dirty_tiles[index / TILE_SIZE] = dirty_tiles[(index + LANES - 1) / TILE_SIZE] = 1;
  // This work-item owns these rows, and primitives arrive in order.
  Ints passes_test = surface.is_covered && (lane_mask & LANE_BITS) != 0;
  if (depth_buffer) {
    const Uints old = UNALIGNED(uint8, depth_buffer + index);
    passes_test &= key >= old;
    UNALIGNED(uint8, depth_buffer + index) = passes_test ? key : old;
  }
  const Uints old_ids = UNALIGNED(uint8, visibility_buffer + index);
  UNALIGNED(uint8, visibility_buffer + index) =
      passes_test ? (Uints)(FIRST_PRIMITIVE_ID + primitive) : old_ids;
#else
  // A first pass without `visibility_buffer` finds the nearest depth. Both are maxima, so order is
  // irrelevant.
  if (!surface.is_covered) return;
  if (!visibility_buffer) {
    atomic_max(depth_buffer + index, key);
  } else if (!depth_buffer || depth_buffer[index] == key) {
    atomic_max(visibility_buffer + index, FIRST_PRIMITIVE_ID + primitive);
  }
#endif
}

// PoCL's ceil is slow.
int round_up(float value) { return (int)value + ((int)value < value); }

// The inclusive box from (x, y) to (z, w) of the samples that the shape may cover; empty if x > z or y > w.
INLINE int4 compute_sample_box(const Shape* shape, RasterUniforms raster) {
  const float2 first = (float2)(0, raster.first_row);
  const float2 end = (float2)(raster.width, raster.end_row);
  const float2 lower = fmin(fmax(shape->lower.xy, first), end);
  const float2 upper = fmin(fmax(shape->upper.xy, first - 1), end - 1);
  return (int4)(round_up(lower.x), round_up(lower.y), -round_up(-upper.x), -round_up(-upper.y));
}

// One bit for each of the first `count` lanes.
uint get_lane_mask(int count) { return (1u << min(count, LANES)) - 1; }

#define ROW_WORDS polygon_row_words
#define ROW_SAMPLES (ROW_WORDS * 32)

// Even-odd fill: each edge that crosses the row flips one bit, and a prefix XOR fills the spans. This
// processes the edges that end at the vertices from `index` to `last`.
INLINE void find_flips(const Shape* shape, ulong index, ulong last, int left, int width, int y, uint* flips,
                       PRIMITIVE_PARAMETERS) {
  flips[0] = 0;
  for (int word = 1; word * 32 < width; ++word) flips[word] = 0;
  const ulong before = index == polygon_starts[shape->polygon] ? polygon_starts[shape->polygon + 1] : index;
  float2 from = to_sample(vertices[before - 1].xyz, raster).xy;
  for (; index <= last; index += count_skippable_edges(left, left + width, y, index, last, edge_bvh)) {
    const float2 to = to_sample(vertices[index].xyz, raster).xy;
    if ((from.y <= y) != (to.y <= y)) {
      // Interpolates from the upper end, so that two polygons agree on a shared edge.
      const float4 edge = from.y < to.y ? (float4)(from, to) : (float4)(to, from);
      const float crossing = edge.x + (y - edge.y) / (edge.w - edge.y) * (edge.z - edge.x);
      // Rounds up in integers, since PoCL's ceil is slow.
      const float clamped = fmin(fmax(crossing, (float)left), (float)(left + width));
      const int x = (int)clamped + ((int)clamped < clamped) - left;
      if (x < width) flips[x / 32] ^= 1u << x % 32;
    }
    from = to;
  }
}

INLINE void fill_spans(const uint* flips, const Shape* shape, uint primitive, int left, int width, int y,
                       RasterUniforms raster, TARGET_PARAMETERS) {
  uint inside = 0;
  for (int x = 0; x < width; x += LANES) {
    if (x % 32 == 0) {
      inside = flips[x / 32] ^ inside >> 31;
      for (uint shift = 1; shift < 32; shift *= 2) inside ^= inside << shift;
    }
    const uint lane_mask = inside >> x % 32 & get_lane_mask(width - x);
    if (lane_mask != 0) write_samples(shape, primitive, left + x, y, lane_mask, raster, TARGET_ARGUMENTS);
  }
}

// Fills up to ROW_SAMPLES samples from `left` on.
INLINE void fill_polygon_row(const Shape* shape, uint primitive, int left, int right, int y,
                             PRIMITIVE_PARAMETERS, TARGET_PARAMETERS) {
  const int width = min(right - left + 1, ROW_SAMPLES);
  uint flips[ROW_WORDS];
  find_flips(shape, polygon_starts[shape->polygon], polygon_starts[shape->polygon + 1] - 1, left, width, y,
             flips, PRIMITIVE_ARGUMENTS);
  fill_spans(flips, shape, primitive, left, width, y, raster, TARGET_ARGUMENTS);
}

// In each row, a slanted line lies within `half_width` of its centre. Other shapes may fill their box.
typedef struct {
  float slope;
  float half_width;
} Slant;

INLINE Slant compute_slant(const Shape* shape, int4 box) {
  Slant slant = {0, INFINITY};
  if (shape->kind == shape_line && fabs(shape->step.y) > 1 && box.z - box.x >= LANES) {
    slant.slope = shape->step.x / shape->step.y;
    slant.half_width = shape->radius * sqrt(1 + slant.slope * slant.slope) + 1;
  }
  return slant;
}

// The work-group's rows are shared by `team_size.x` work-items along a row and `team_size.y` across rows.
INLINE void draw_rows(ulong primitive, const Shape* shape, int4 box, uint2 item, uint2 team_size,
                      PRIMITIVE_PARAMETERS, TARGET_PARAMETERS) {
#if GROUP_SIZE == 1
  // Wide stripes, so that few primitives are shared by two cores.
  const Stripes stripes = get_group_stripes(16, raster);
#else
  const Stripes stripes = {1, 1, 0};
#endif
  uint row_index = count_stripe_rows_before(box.y, stripes) + item.y;
  if (get_stripe_row(row_index, stripes) > box.w) return;
  const Slant slant = compute_slant(shape, box);
  for (int y; (y = get_stripe_row(row_index, stripes)) <= box.w; row_index += team_size.y) {
    if (shape->kind == shape_polygon) {
      for (int x = box.x + item.x * ROW_SAMPLES; x <= box.z; x += team_size.x * ROW_SAMPLES)
        fill_polygon_row(shape, primitive, x, box.z, y, PRIMITIVE_ARGUMENTS, TARGET_ARGUMENTS);
      continue;
    }
    int2 range = box.xz;
    if (slant.half_width < INFINITY) {
      const float middle = shape->start.x + (y - shape->start.y) * slant.slope;
      range = convert_int2(
          clamp((float2)(middle - slant.half_width, middle + slant.half_width), (float)box.x, (float)box.z));
    }
    for (int x = range.x + item.x * LANES; x <= range.y; x += team_size.x * LANES)
      write_samples(shape, primitive, x, y, get_lane_mask(range.y - x + 1), raster, TARGET_ARGUMENTS);
  }
}

// `first_primitive` is that of the slice. A pixel has `side` x `side` samples; `side` is at most 4.
#define SHADING_PARAMETERS                                                        \
  PRIMITIVE_PARAMETERS, ulong first_primitive, uint side, PaletteMapping mapping, \
      global const uint *restrict palette
#define SHADING_ARGUMENTS PRIMITIVE_ARGUMENTS, first_primitive, side, mapping, palette

// Shades a covered sample of the pixel whose first sample is at `corner` of the band. Lighting is evaluated
// at the pixel's centre.
INLINE uint shade_sample(uint visible_id, uint2 corner, SHADING_PARAMETERS) {
  if (visible_id < FIRST_PRIMITIVE_ID) return visible_id;
  const uint primitive = visible_id - FIRST_PRIMITIVE_ID;
  const uint material = styles ? styles[primitive].y : 0;
  const uint colour =
      material & material_is_rgb
          ? get_rgb(material)
          : palette[map_to_palette(mapping, get_palette_index(material), first_primitive + primitive)];
  if (!depths) return colour;
  const Shape shape = load_shape(primitive, PRIMITIVE_ARGUMENTS);
  const float3 normal =
      compute_normal(&shape, corner.x + (side - 1) * 0.5f, corner.y + raster.first_row + (side - 1) * 0.5f);
  return compute_lit_colour(colour, normal.x, -normal.y, normal.z);
}

// Replaces primitive indices by colours, before the next slice replaces the primitives.
KERNEL resolve_colours(SHADING_PARAMETERS, global uint* restrict visibility_buffer,
                       global const uint* restrict dirty_tiles) {
  if (dirty_tiles && !dirty_tiles[get_absolute_group_id()]) return;
  const uint pitch = get_sample_pitch(raster);
  const uint end =
      min(((uint)get_absolute_group_id() + 1) * TILE_SIZE, (raster.end_row - raster.first_row) * pitch);
  for (uint first = get_absolute_group_id() * TILE_SIZE + get_item_id() * LANES; first < end;
       first += GROUP_SIZE * LANES) {
    if (LANES > 1 && !ANY_LANE(UNALIGNED(Uints, visibility_buffer + first) >= FIRST_PRIMITIVE_ID)) continue;
    uint3 latest = 0;  // visible_id, pixel and colour
    for (uint index = first; index < min(first + LANES, end); ++index) {
      if (visibility_buffer[index] < FIRST_PRIMITIVE_ID) continue;
      const uint2 corner = (uint2)(index % pitch, index / pitch) / side * side;
      if (visibility_buffer[index] != latest.x || corner.x != latest.y)
        latest = (uint3)(visibility_buffer[index], corner.x,
                         shade_sample(visibility_buffer[index], corner, SHADING_ARGUMENTS));
      visibility_buffer[index] = RESOLVED_COLOUR | latest.z % RESOLVED_COLOUR;
    }
  }
}

// Caches the colours of a pixel's two most recent primitives.
KERNEL shade_samples(SHADING_PARAMETERS, global const uint* restrict visibility_buffer, uint background,
                     global uint* restrict pixels) {
  const uint width = raster.width / side;
  const uint pitch = get_sample_pitch(raster);
  const uint4 is_own = as_uint4((uint4)(0, 1, 2, 3) < side);
  FOR_EACH_IN_TILE(index, (raster.end_row - raster.first_row) / side * width) {
    const uint2 corner = (uint2)((uint)index % width, (uint)index / width) * side;
    global const uint* samples = visibility_buffer + corner.y * pitch + corner.x;
    uint4 any_ids = 0;
    for (uint y = 0; y < side; ++y) any_ids |= vload4(0, samples + y * pitch);
    if (!any((any_ids & is_own) != 0)) {
      pixels[index] = background;
      continue;
    }

    uint2 latest = (uint2)(0, background);
    uint2 before = latest;
    uint red_and_blue = 0;
    uint green = 0;
    for (uint y = 0; y < side; ++y) {
      for (uint x = 0; x < side; ++x) {
        const uint visible_id = samples[y * pitch + x];
        if (visible_id != latest.x) {
          const uint2 last = latest;
          if (visible_id == before.x) {
            latest = before;
          } else {
            latest =
                (uint2)(visible_id,
                        visible_id == 0 ? background : shade_sample(visible_id, corner, SHADING_ARGUMENTS));
          }
          before = last;
        }
        red_and_blue += latest.y & 0xff00ff;
        green += latest.y >> 8 & 0xff;
      }
    }
    const float3 mean =
        convert_float3((uint3)(red_and_blue & 0xffff, green, red_and_blue >> 16)) * (1.0f / (side * side)) +
        0.5f;
    pixels[index] = get_rgb((uint)mean.x | (uint)mean.y << 8 | (uint)mean.z << 16);
  }
}

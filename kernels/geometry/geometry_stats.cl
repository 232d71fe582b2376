// geometry_stats: reduces primitives to their bounds, total length and range of styles. Each work-group
// reduces one span in local memory, and one group reduces their results. The order is fixed, so results are
// reproducible.

PackedGeometryStats make_empty_stats() {
  const PackedGeometryStats empty = {(float4)INFINITY, (float4)-INFINITY, (float4)0, (float4)0};
  return empty;
}

PackedGeometryStats merge_stats(PackedGeometryStats left, PackedGeometryStats right) {
  const PackedGeometryStats merged = {min(left.lower, right.lower), max(left.upper, right.upper),
                                      df_pack(df_add(df_unpack(left.length), df_unpack(right.length))),
                                      max(left.maxima, right.maxima)};
  return merged;
}

void reduce_group_stats(PackedGeometryStats item_stats, local PackedGeometryStats* scratch,
                        global PackedGeometryStats* result) {
  // A tree reduction in which only the upper half writes, so `scratch` needs GROUP_SIZE / 2 entries.
  const uint item = get_item_id();
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (item >= stride && item < 2 * stride) scratch[item - stride] = item_stats;
    local_barrier();
    if (item < stride) item_stats = merge_stats(item_stats, scratch[item]);
    local_barrier();
  }
  if (item == 0) *result = item_stats;
}

void expand_bounds(PackedGeometryStats* stats, float3 lower, float3 upper) {
  stats->lower.xyz = min(stats->lower.xyz, lower);
  stats->upper.xyz = max(stats->upper.xyz, upper);
}

// Accumulates the style, and the bounds of a disc or sphere. Returns whether the primitive is a line.
bool accumulate_style(PackedGeometryStats* stats, uint2 style, float3 start, float3 step, bool is_2d) {
  const uint shape = style.y >> material_shape_shift;
  if (!(style.y & material_is_rgb)) stats->maxima.x = max(stats->maxima.x, (float)get_palette_index(style.y));
  if (shape == shape_polygon) return false;
  float3 half_extent = 0;
  if (style.y & material_size_is_absolute) {
    const float3 normal = is_2d ? (float3)(0, 0, 1) : step;
    // 1 - n^2 would suffer cancellation where the normal is near an axis.
    const float3 squares = normal * normal;
    half_extent = as_float(style.x) / 2 * (shape == shape_disc ? sqrt(squares.yzx + squares.zxy) : (float3)1);
  } else {
    stats->lower.w = min(stats->lower.w, as_float(style.x));
    stats->upper.w = max(stats->upper.w, as_float(style.x));
  }
  if (shape != shape_line) expand_bounds(stats, start - half_extent, start + half_extent);
  return shape == shape_line;
}

// `depths`, `styles` and `vertices` may be null.
KERNEL reduce_geometry_stats(global const float4* segments, global const float2* depths,
                             global const uint2* styles, ulong primitive_count, global const float4* vertices,
                             ulong vertex_count, ulong span_size, uint applies_view, ViewTransform view,
                             global PackedGeometryStats* results) {
  local PackedGeometryStats scratch[(GROUP_SIZE + 1) / 2];
  const ulong first = get_absolute_group_id() * span_size + get_item_id();
  const ulong limit = (get_absolute_group_id() + 1) * span_size;
  const ulong end = min(limit, primitive_count);
  const uint batch = 8;  // few enough to sum in single precision

  PackedGeometryStats item_stats = make_empty_stats();
  for (ulong batch_start = first; batch_start < end; batch_start += batch * GROUP_SIZE) {
    float length = 0;
    UNROLL_ON_GPU
    for (uint index = 0; index < batch; ++index) {
      const ulong element_index = batch_start + index * GROUP_SIZE;
      if (element_index >= end) continue;
      const float4 segment = segments[element_index];
      const float2 depth = depths ? depths[element_index] : (float2)0;
      float3 start = (float3)(segment.xy, depth.x);
      float3 step = (float3)(segment.zw, depth.y);
      if (applies_view) {
        start = to_view_point(start, view);
        step = to_view_vector(step, view);
      }
      if (styles && !accumulate_style(&item_stats, styles[element_index], start, step, !depths)) continue;
      expand_bounds(&item_stats, min(start, start + step), max(start, start + step));
      const float step_length = sqrt(step.x * step.x + step.y * step.y + step.z * step.z);
      length += step_length;
      item_stats.maxima.y = max(item_stats.maxima.y, step_length);
    }
    item_stats.length = df_pack(df_add(df_unpack(item_stats.length), df_unpack((float4)(length, 0, 0, 0))));
  }
  for (ulong element_index = first; element_index < min(limit, vertex_count); element_index += GROUP_SIZE) {
    const float3 vertex =
        applies_view ? to_view_point(vertices[element_index].xyz, view) : vertices[element_index].xyz;
    expand_bounds(&item_stats, vertex, vertex);
  }
  reduce_group_stats(item_stats, scratch, results + get_absolute_group_id());
}

// `previous_total` covers the earlier slices, and may be null.
KERNEL merge_geometry_stats(global const PackedGeometryStats* results, ulong result_count,
                            global const PackedGeometryStats* previous_total,
                            global PackedGeometryStats* total) {
  local PackedGeometryStats scratch[(GROUP_SIZE + 1) / 2];
  PackedGeometryStats item_stats = make_empty_stats();
  if (previous_total && get_item_id() == 0) item_stats = *previous_total;
  for (ulong element_index = get_item_id(); element_index < result_count; element_index += GROUP_SIZE)
    item_stats = merge_stats(item_stats, results[element_index]);
  reduce_group_stats(item_stats, scratch, total);
}

// expansion: a scatter whose successors are prototypes. For each key, writes its prototype's segments
// transformed by its pose: a segment from the instance's origin along its unit forward vector. The attribute
// arrays and `styles` may be null.

KERNEL expand_instances(RewritePass pass, global const uchar* words, global const SuccessorRange* tables,
                        global const ulong* tile_offsets, global const float4* restrict prototype_segments,
                        global const TurtleAttributes* restrict prototype_attributes,
                        global const float4* restrict poses,
                        global const TurtleAttributes* restrict instance_attributes,
                        global float4* restrict output, global uint2* restrict styles) {
  local StagedTile staged;
  global float4* span = output + get_span_buffer_offset(pass);

  for (SpanPart part = {0, 0, 0}; part.end < get_span_length(pass);) {
    part = stage_next_part(part, pass, words, tables, tile_offsets, &staged);
    uint parent = 0;
    // Starting at a multiple of the group size keeps the group's stores aligned.
    uint index = part.begin / GROUP_SIZE * GROUP_SIZE + get_item_id();
    if (index < part.begin) index += GROUP_SIZE;
    while (index < part.end) {
      parent = find_parent(&staged, parent, index);
      const float4 pose = poses[part.tile * STAGED_TILE_SIZE + parent];
      const float4 forward = pose.zwzw;
      const float4 right = (float4)(pose.w, -pose.z, pose.w, -pose.z);
      const float4 origin = (float4)(pose.xy, 0, 0);
      const ulong source = staged.sources[parent];
      const uint end = staged.ends[parent];
      for (uint primitive = index; styles && primitive < end; primitive += GROUP_SIZE) {
        const TurtleAttributes attributes =
            compose_attributes(instance_attributes[part.tile * STAGED_TILE_SIZE + parent],
                               prototype_attributes[source + primitive]);
        styles[get_span_buffer_offset(pass) + primitive] =
            (uint2)(as_uint(get_width(attributes)), pack_material(attributes, shape_line));
      }
#pragma unroll 4
      for (; index < end; index += GROUP_SIZE) {
        const float4 prototype_segment = prototype_segments[source + index];
        span[index] = origin + (prototype_segment.xxzz * right + prototype_segment.yyww * forward);
      }
    }
  }
}

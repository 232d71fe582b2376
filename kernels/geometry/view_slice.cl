// view_slice: writes a slice in view space, for the exporters that run on the host.

KERNEL transform_segments(ViewTransform view, ulong count, global const float4* segments,
                          global const float2* depths, global float4* view_segments,
                          global float2* view_depths) {
  FOR_EACH_IN_TILE(index, count) {
    const float3 start = to_view_point((float3)(segments[index].xy, depths[index].x), view);
    const float3 step = to_view_vector((float3)(segments[index].zw, depths[index].y), view);
    view_segments[index] = (float4)(start.xy, step.xy);
    view_depths[index] = (float2)(start.z, step.z);
  }
}

KERNEL transform_vertices(ViewTransform view, ulong count, global const float4* vertices,
                          global float4* view_vertices) {
  FOR_EACH_IN_TILE(index, count) {
    view_vertices[index] = (float4)(to_view_point(vertices[index].xyz, view), 0);
  }
}

// view_transform: rotates geometry from world space into view space, where the camera looks along -z. The
// rasteriser and geometry_stats.cl call the two functions as they load primitives.

INLINE float3 to_view_vector(float3 vector, ViewTransform view) {
  return (vector.x * view.x_axis + vector.y * view.y_axis + vector.z * view.z_axis).xyz;
}

INLINE float3 to_view_point(float3 point, ViewTransform view) {
  return view.pivot.xyz + to_view_vector(point - view.pivot.xyz, view);
}

// pose_3d: the turtle's pose in 3D. In its own frame, forward is +y, left is -x and up is +z. The orientation
// is a double-float quaternion, since a float's error would accumulate with every rotation.

typedef Pose3d Pose;

Pose make_identity_pose() {
  const Pose pose = {{(float4)0, (float4)0}, {(float4)(0, 0, 0, 1), (float4)0}};
  return pose;
}

float4 get_position(Pose pose) { return (float4)(pose.position.high.xyz, 0); }

INLINE DoubleFloat4 get_forward(Pose pose, bool is_approximate, global const float4* directions) {
  const DoubleFloat4 q = pose.orientation;
  const DoubleFloat4 first =
      df_multiply(df_scale_exactly(DF_SWIZZLE(q, xxyy), (float4)(2, -2, 2, 0)), DF_SWIZZLE(q, yxzz));
  const DoubleFloat4 second =
      df_multiply(df_scale_exactly(DF_SWIZZLE(q, wzww), (float4)(-2, -2, 2, 0)), DF_SWIZZLE(q, zzxx));
  return df_add(df_add(first, second), make_double_float((float4)(0, 1, 0, 0), (float4)0));
}

float4 rotate_vector(float4 vector, float4 rotation) {
  const float4 doubled_cross = 2 * cross(rotation, vector);
  return vector + rotation.w * doubled_cross + cross(rotation, doubled_cross);
}

float4 get_up(Pose pose) { return rotate_vector((float4)(0, 0, 1, 0), pose.orientation.high); }

Pose translate_pose(Pose pose, DoubleFloat4 step) {
  pose.position = df_add(pose.position, step);
  return pose;
}

// A quaternion times i, j or k.
float4 multiply_by_unit(float4 q, uint axis) {
  if (axis == axis_pitch) return (float4)(q.w, q.z, -q.y, -q.x);
  return axis == axis_roll ? (float4)(-q.z, q.w, q.x, -q.y) : (float4)(q.y, -q.x, q.w, -q.z);
}

DoubleFloat4 df_multiply_by_unit(DoubleFloat4 q, uint axis) {
  return make_double_float(multiply_by_unit(q.high, axis), multiply_by_unit(q.low, axis));
}

DoubleFloat4 df_multiply_quaternions(DoubleFloat4 left, DoubleFloat4 right) {
  const DoubleFloat4 w = df_multiply(left, DF_SWIZZLE(right, wwww));
  const DoubleFloat4 x = df_multiply(df_multiply_by_unit(left, axis_pitch), DF_SWIZZLE(right, xxxx));
  const DoubleFloat4 y = df_multiply(df_multiply_by_unit(left, axis_roll), DF_SWIZZLE(right, yyyy));
  const DoubleFloat4 z = df_multiply(df_multiply_by_unit(left, axis_turn), DF_SWIZZLE(right, zzzz));
  return df_add(df_add(w, x), df_add(y, z));
}

// `half_angle` holds -sin and cos of half the angle.
INLINE Pose rotate_pose(Pose pose, uint axis, DoubleFloat4 half_angle) {
  const DoubleFloat4 perpendicular =
      df_scale_exactly(df_multiply_by_unit(pose.orientation, axis), (float4)-1);
  pose.orientation = df_add(df_multiply(pose.orientation, DF_SWIZZLE(half_angle, yyyy)),
                            df_multiply(perpendicular, DF_SWIZZLE(half_angle, xxxx)));
  return pose;
}

// At the origin, with `heading` anticlockwise from +y.
Pose make_pose_with_heading(ulong heading, global const float4* directions) {
  return rotate_pose(make_identity_pose(), axis_turn, compute_direction(heading / 2, false, directions));
}

DoubleFloat4 df_cross(DoubleFloat4 left, DoubleFloat4 right) {
  const DoubleFloat4 back = df_multiply(DF_SWIZZLE(left, zxyw), DF_SWIZZLE(right, yzxw));
  return df_add(df_multiply(DF_SWIZZLE(left, yzxw), DF_SWIZZLE(right, zxyw)),
                df_scale_exactly(back, (float4)-1));
}

DoubleFloat4 get_translation(Pose change) { return change.position; }

// `change` is relative to `pose`, and `translation` is its position multiplied by the step scale at `pose`.
Pose compose_poses(Pose pose, Pose change, DoubleFloat4 translation, global const float4* directions) {
  const DoubleFloat4 q = pose.orientation;
  const DoubleFloat4 doubled_cross = df_scale_exactly(df_cross(q, translation), (float4)(2, 2, 2, 0));
  pose = translate_pose(pose, df_add(df_add(translation, df_multiply(doubled_cross, DF_SWIZZLE(q, wwww))),
                                     df_cross(q, doubled_cross)));
  pose.orientation = df_multiply_quaternions(q, change.orientation);
  return pose;
}

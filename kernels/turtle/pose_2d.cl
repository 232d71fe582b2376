// pose_2d: the turtle's pose in 2D. Positions are double-floats, so long paths do not drift.

#define POSE_2D

typedef Pose2d Pose;

Pose make_identity_pose() {
  const Pose pose = {(float4)0, 0, 0};
  return pose;
}

// At the origin, with `heading` anticlockwise from +y.
Pose make_pose_with_heading(ulong heading, global const float4* directions) {
  const Pose pose = {(float4)0, heading, 0};
  return pose;
}

float4 get_position(Pose pose) { return (float4)(pose.position.xy, 0, 0); }

DoubleFloat4 get_forward(Pose pose, bool is_approximate, global const float4* directions) {
  return compute_direction(pose.heading, is_approximate, directions);
}

float4 get_up(Pose pose) { return (float4)(0, 0, 1, 0); }

Pose translate_pose(Pose pose, DoubleFloat4 step) {
  pose.position = df_pack(df_add(df_unpack(pose.position), step));
  return pose;
}

// Transforms `vector` from the frame of a turtle that heads along `forward` to the parent frame.
DoubleFloat4 to_parent_frame(DoubleFloat4 vector, DoubleFloat4 forward) {
  const DoubleFloat4 right = df_scale_exactly(DF_SWIZZLE(forward, yxyx), (float4)(1, -1, 1, -1));
  return df_add(df_multiply(forward, DF_SWIZZLE(vector, yyyy)), df_multiply(right, DF_SWIZZLE(vector, xxxx)));
}

DoubleFloat4 get_translation(Pose change) { return df_unpack(change.position); }

// `change` is relative to `pose`, and `translation` is its position multiplied by the step scale at `pose`.
Pose compose_poses(Pose pose, Pose change, DoubleFloat4 translation, global const float4* directions) {
  pose = translate_pose(pose, to_parent_frame(translation, get_forward(pose, false, directions)));
  pose.heading += change.heading;
  return pose;
}

// tropism: the turtle commands that depend on its absolute heading, and so are not associative. They use
// single-precision angles. `tropism` holds the direction in xyz and the elasticity in w.

// PoCL's length() is a slow call that guards against overflow.
float compute_length(float4 vector) {
  return sqrt((vector.x * vector.x + vector.y * vector.y) + (vector.z * vector.z + vector.w * vector.w));
}

float4 get_forward_axis(float4 orientation) { return rotate_vector((float4)(0, 1, 0, 0), orientation); }

float4 get_left_axis(float4 orientation) { return rotate_vector((float4)(-1, 0, 0, 0), orientation); }

// `rotation` is a quaternion of any length, in world space.
float4 apply_rotation(float4 orientation, float4 rotation) {
  const float4 product = (rotation * orientation.w + multiply_by_unit(rotation, axis_pitch) * orientation.x) +
                         (multiply_by_unit(rotation, axis_roll) * orientation.y +
                          multiply_by_unit(rotation, axis_turn) * orientation.z);
  return product / compute_length(product);
}

INLINE float4 rotate_about_axis(float4 orientation, float4 unit_axis, float radians) {
  // Nearly every angle is small enough for the tangent series, which is several times faster.
  const float angle = radians / 2;
  const float square = angle * angle;
  const float tangent =
      angle +
      angle * square * (1 / 3.0f + square * (2 / 15.0f + square * (17 / 315.0f + square * (62 / 2835.0f))));
  const float2 half_angle = square < 0.0625f ? (float2)(tangent, 1) : (float2)(sin(angle), cos(angle));
  return apply_rotation(orientation, (float4)(unit_axis.xyz * half_angle.x, half_angle.y));
}

// Rotates about heading x tropism, by the elasticity times the length of that cross product.
INLINE float4 bend_orientation(float4 orientation, float4 tropism, float max_radians) {
  const float4 axis = cross(get_forward_axis(orientation), tropism);
  const float sine = compute_length(axis);
  if (sine < 1e-12f) return orientation;
  return rotate_about_axis(orientation, axis / sine, clamp(tropism.w * sine, -max_radians, max_radians));
}

// Rotates the heading towards the turtle's up, and then towards its left.
float4 pitch_and_turn(float4 orientation, float4 tropism) {
  const float4 up = rotate_vector((float4)(0, 0, 1, 0), orientation);
  const float4 left = get_left_axis(orientation);
  orientation =
      rotate_about_axis(orientation, -left, asin(clamp(tropism.w * dot(tropism.xyz, up.xyz), -1.0f, 1.0f)));
  return rotate_about_axis(orientation, rotate_vector((float4)(0, 0, 1, 0), orientation),
                           asin(clamp(tropism.w * dot(tropism.xyz, left.xyz), -1.0f, 1.0f)));
}

// Rotates `earlier` to the heading of `orientation` along the shortest arc. For opposite headings there is
// none, and it returns `orientation`.
float4 transport_orientation(float4 earlier, float4 orientation) {
  const float4 from = get_forward_axis(earlier);
  // 1 + cos would suffer cancellation for nearly opposite headings.
  const float4 sum = from + get_forward_axis(orientation);
  const float4 rotation = (float4)(cross(from, sum).xyz, dot(sum, sum) / 2);
  return compute_length(rotation) < 1e-3f ? orientation : apply_rotation(earlier, rotation);
}

// The roll that aligns the turtle's left with +y x heading.
ulong compute_levelling_roll(Pose pose, float4 forward) {
  const float4 level = cross((float4)(0, 1, 0, 0), forward);
  if (compute_length(level) < 1e-4f) return 0;
  return to_heading(atan2pi(dot(level, get_up(pose)), dot(level, get_left_axis(pose.orientation.high))) *
                    180);
}

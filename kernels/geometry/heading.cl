// heading: angles as 64-bit fractions of a turn, whose sums are exact.

// The unit vector at `heading` anticlockwise from +y: the nearest table entry, rotated by a short series. Its
// error is about 1e-12, as sums over a whole word require. With `is_approximate` the error is 1e-9, which
// suffices within a chunk; its low part is then not small, so call df_normalise before using `high` alone.
INLINE DoubleFloat4 compute_direction(ulong heading, bool is_approximate, global const float4* directions) {
  const uint remainder_bits = 64 - direction_bits;
  const ulong nearest = (heading + (1ul << (remainder_bits - 1))) >> remainder_bits;
  const long remainder_turns = (long)(heading - (nearest << remainder_bits));
  const DoubleFloat4 entry = df_unpack(directions[nearest]);
  const DoubleFloat4 left = df_scale_exactly(DF_SWIZZLE(entry, yxyx), (float4)(-1, 1, -1, 1));
  const float tau_high = 0x1.921fb6p+2f;
  const float tau_low = -0x1.777a5cp-23f;
  if (is_approximate) {
    const float angle = (float)(int)(remainder_turns >> 23) * (tau_high * 0x1p-41f);
    const float square = angle * angle;
    const float4 sine = fma(angle * square, -1.0f / 6, angle);
    return make_double_float(entry.high,
                             fma(left.high, sine, fma(entry.high, (float4)(-0.5f * square), entry.low)));
  }

  // The upper part has 23 bits, so it converts exactly.
  const float turns_high = (float)(int)(remainder_turns >> 31) * 0x1p-33f;
  const float turns_low = (float)(int)(remainder_turns & 0x7fffffff) * 0x1p-64f;
  const float high = turns_high * tau_high;
  const float low = fma(turns_high, tau_low, fma(turns_low, tau_high, fma(turns_high, tau_high, -high)));
  const float square = high * fma(low, 2.0f, high);
  const float versine = square * fma(square, -1.0f / 24, 0.5f);
  const float sine_low = fma(high * square, -1.0f / 6, low);
  const DoubleFloat4 change = df_multiply(left, make_double_float((float4)high, (float4)sine_low));
  return df_add(entry, make_double_float(change.high, fma(entry.high, (float4)-versine, change.low)));
}

// Exact for right angles: the constant is 2^24 / 360, with its fraction rounded up.
ulong to_heading(float degrees) {
  float magnitude = fabs(degrees);
  if (magnitude >= 0x1p23f) magnitude = fmod(magnitude, 360.0f);
  const ulong fixed = (ulong)(magnitude * 0x1p40f);
  const ulong heading = fixed * 46603 + mul_hi(fixed, 0x60b60b60b60b60b7ul);
  return degrees < 0 ? 0 - heading : heading;
}

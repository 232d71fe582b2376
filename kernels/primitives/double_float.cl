// double_float: arithmetic on DoubleFloat4, which gives about 48 bits without fp64. Two lanes pack into one
// float4. After Dekker, "A floating-point technique for extending the available precision" (1971).

DoubleFloat4 make_double_float(float4 high, float4 low) {
  const DoubleFloat4 lanes = {high, low};
  return lanes;
}

#define DF_SWIZZLE(value, lanes) make_double_float((value).high.lanes, (value).low.lanes)

DoubleFloat4 df_unpack(float4 packed) { return make_double_float(packed.xyxy, packed.zwzw); }

float4 df_pack(DoubleFloat4 value) { return (float4)(value.high.xy, value.low.xy); }

// Renormalises, so that `low` is at most half an ulp of `high`.
DoubleFloat4 df_normalise(DoubleFloat4 value) {
  const float4 high = value.high + value.low;
  return make_double_float(high, value.low - (high - value.high));
}

DoubleFloat4 df_add(DoubleFloat4 left, DoubleFloat4 right) {
  const float4 sum = left.high + right.high;
  const float4 right_rounded = sum - left.high;
  return df_normalise(make_double_float(
      sum, (left.high - (sum - right_rounded)) + (right.high - right_rounded) + (left.low + right.low)));
}

DoubleFloat4 df_multiply(DoubleFloat4 left, DoubleFloat4 right) {
  const float4 product = left.high * right.high;
  const float4 error = fma(left.high, right.high, -product);
  return make_double_float(product, fma(left.high, right.low, fma(left.low, right.high, error)));
}

// Each factor must be zero or a signed power of two.
DoubleFloat4 df_scale_exactly(DoubleFloat4 value, float4 factors) {
  return make_double_float(value.high * factors, value.low * factors);
}

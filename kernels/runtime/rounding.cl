// rounding: correctly rounded division and square root. OpenCL lets a device be some ulps off in both, and
// then floor(41 / 41) can be 0. The launcher defines NATIVE_ROUNDING if it asks the compiler for correct
// rounding; otherwise the significand is computed in integers.

float divide_natively(float dividend, float divisor) { return dividend / divisor; }

#if NATIVE_ROUNDING
float divide_exactly(float dividend, float divisor) { return divide_natively(dividend, divisor); }

float sqrt_exactly(float value) { return sqrt(value); }
#else
bool is_finite_nonzero(float value) { return isfinite(value) && value != 0; }

// The 24-bit integer that, times 2^*exponent, is the magnitude of `value`, which is_finite_nonzero.
uint extract_significand(float value, int* exponent) {
  const uint bits = as_uint(value) & 0x7fffffffu;
  const uint significand = bits % (1u << 23) | (bits >> 23 != 0 ? 1u << 23 : 0);
  const int shift = clz(significand) - 8;
  *exponent = max((int)(bits >> 23), 1) - 150 - shift;
  return significand << shift;
}

// The float nearest to `significand` times 2^exponent, with ties to even. `significand` has 26 to 28 bits,
// and its lowest is set if any were lost below it.
float round_to_float(uint significand, int exponent) {
  const int leading_exponent = exponent + 31 - (int)clz(significand);
  if (leading_exponent > 127) return INFINITY;
  const int float_exponent = max(leading_exponent, -126);
  const int dropped_bits = min(float_exponent - 23 - exponent, 30);
  const uint odd_bit = significand >> dropped_bits & 1;
  const uint rounded = (significand + (1u << (dropped_bits - 1)) - 1 + odd_bit) >> dropped_bits;
  // The leading bit, and any carry out of it, adds to the exponent field.
  return as_float(((uint)(float_exponent + 126) << 23) + rounded);
}

float divide_exactly(float dividend, float divisor) {
  // With a zero, an infinity or a NaN, only the sign of the other operand matters.
  if (!is_finite_nonzero(dividend) || !is_finite_nonzero(divisor)) {
    return divide_natively(is_finite_nonzero(dividend) ? copysign(1.0f, dividend) : dividend,
                           is_finite_nonzero(divisor) ? copysign(1.0f, divisor) : divisor);
  }
  int dividend_exponent;
  int divisor_exponent;
  const ulong numerator = (ulong)extract_significand(dividend, &dividend_exponent) << 26;
  const ulong denominator = extract_significand(divisor, &divisor_exponent);
  const ulong quotient = numerator / denominator;
  const float magnitude = round_to_float((uint)quotient | (quotient * denominator != numerator),
                                         dividend_exponent - divisor_exponent - 26);
  return as_int(dividend) < 0 != as_int(divisor) < 0 ? -magnitude : magnitude;
}

float sqrt_exactly(float value) {
  if (!isfinite(value) || value <= 0) return sqrt(value);
  int exponent;
  const ulong significand = extract_significand(value, &exponent);
  const int shift = 28 + (exponent & 1);
  const ulong square = significand << shift;
  // One Newton step in integers leaves the device's estimate at the root or just above it.
  const ulong estimate = (ulong)sqrt((float)square);
  ulong root = (estimate + square / estimate) / 2;
  while (root * root > square) --root;
  return round_to_float((uint)root | (root * root != square), (exponent - shift) / 2);
}
#endif

#pragma once

#include <qd/dd_real.h>

#include <complex>

namespace frond {

// A 2D point or, as a factor, a rotation and uniform scale.
using ComplexDouble = std::complex<double>;

// A complex number in double-double precision (31 digits).
struct ComplexDoubleDouble {
  ComplexDoubleDouble() = default;
  ComplexDoubleDouble(const dd_real& real, const dd_real& imaginary) : x(real), y(imaginary) {}
  explicit ComplexDoubleDouble(ComplexDouble value) : x(value.real()), y(value.imag()) {}

  [[nodiscard]] ComplexDouble to_complex_double() const { return {to_double(x), to_double(y)}; }

  dd_real x;
  dd_real y;
};

inline ComplexDoubleDouble operator+(const ComplexDoubleDouble& left, const ComplexDoubleDouble& right) {
  return {left.x + right.x, left.y + right.y};
}
inline ComplexDoubleDouble operator-(const ComplexDoubleDouble& left, const ComplexDoubleDouble& right) {
  return {left.x - right.x, left.y - right.y};
}
inline ComplexDoubleDouble operator*(const ComplexDoubleDouble& left, const dd_real& right) {
  return {left.x * right, left.y * right};
}

inline ComplexDoubleDouble operator*(const ComplexDoubleDouble& left, const ComplexDoubleDouble& right) {
  return {left.x * right.x - left.y * right.y, left.x * right.y + left.y * right.x};
}

}  // namespace frond

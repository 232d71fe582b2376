#include "kernels/geometry/heading.hpp"

#include <cmath>
#include <numbers>

namespace frond {
namespace {

constexpr Heading quarter_turn = Heading{1} << 62;

}  // namespace

Heading to_heading(long double degrees) {
  // A long double holds all 64 bits. Negating last makes a turn and its opposite cancel exactly.
  const long double turns = std::fmod(std::abs(degrees), 360.0L) / 360;
  const auto heading = static_cast<Heading>(std::round(std::ldexp(turns, 64)));
  return degrees < 0 ? 0 - heading : heading;
}

std::complex<double> to_rotation(Heading heading) {
  const Heading quarters = (heading + quarter_turn / 2) / quarter_turn;
  const auto remainder = static_cast<std::int64_t>(heading - quarters * quarter_turn);
  std::complex<double> rotation =
      std::polar(1.0, std::ldexp(static_cast<double>(remainder), -63) * std::numbers::pi);
  for (Heading turned = 0; turned < quarters; ++turned) rotation = {-rotation.imag(), rotation.real()};
  return rotation;
}

}  // namespace frond

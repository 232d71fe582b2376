#pragma once

#include <complex>
#include <cstdint>

namespace frond {

// An anticlockwise angle in 2^-64 turns. Sums wrap exactly, so error does not accumulate.
using Heading = std::uint64_t;

Heading to_heading(long double degrees);

// The complex factor that rotates a vector by `heading`. Exact at right angles.
std::complex<double> to_rotation(Heading heading);

}  // namespace frond

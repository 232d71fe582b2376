// Counter-based random numbers: each is a hash of its seed, pass and position, so results do not depend on
// the device or the launch configuration. Compiled as both C++ and OpenCL C.
#ifndef FROND_KERNELS_RANDOM_H
#define FROND_KERNELS_RANDOM_H

#ifdef __cplusplus
#include "kernels/runtime/layouts.h"

namespace frond::layout {
#endif

// A generation's productions are pass 0. Decomposition and interpretation levels count up from these.
enum { first_decomposition_pass = 1, first_interpretation_pass = 1 << 16 };

// Returns the key whose sequence is that of `key` from index `first` on.
SHARED ulong advance_key(ulong key, ulong first) { return key + first * 0x9e3779b97f4a7c15UL; }

// SplitMix64, by Steele, Lea and Flood: element `index` of the sequence for `key`.
SHARED ulong compute_random_bits(ulong key, ulong index) {
  ulong bits = advance_key(key, index + 1);
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9UL;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebUL;
  return bits ^ bits >> 31;
}

SHARED ulong compute_pass_key(ulong seed, uint generation, uint pass) {
  return compute_random_bits(compute_random_bits(compute_random_bits(seed, 0), generation), pass);
}

// Uniform in [0, 1). `position` is the predecessor's, and 0 for the axiom. Draw 0 selects among weighted
// productions: the first whose running float sum of weights exceeds this fraction of their total.
SHARED float compute_random_fraction(ulong key, ulong position, uint draw) {
  const ulong bits = compute_random_bits(key, position);
  return (float)(uint)((draw == 0 ? bits : compute_random_bits(bits, draw)) >> 40) * 0x1p-24F;
}

#ifdef __cplusplus
}  // namespace frond::layout
#endif

#endif

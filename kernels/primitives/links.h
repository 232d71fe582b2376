// links: links each symbol to its neighbours in the branching structure. A
// link is a position plus one, and 0 is none. Any output may be null; the last three must be zeroed
// beforehand.
//   previous   by position: the last symbol on the path from the root, and the last symbol or opening bracket
//              on the same axis; requires that every symbol has role_emits
//   next       by link: the next symbol on the same axis, or the bracket that ends the axis
//   adjacent   by link: the next symbol or bracket
//   ends       by link of an opening bracket: its closing bracket, and that bracket's output index
// No link points to an ignored symbol. Its `adjacent` entry points back to the symbol whose entry applies.
// Compiled as both C++ and OpenCL C.
#ifndef FROND_LINKS_H
#define FROND_LINKS_H

#ifdef __cplusplus
#include "kernels/runtime/layouts.h"

namespace frond::layout {
#endif

// NOLINTBEGIN(modernize-*,readability-implicit-bool-conversion): this is also OpenCL C.

typedef struct __attribute__((aligned(16))) {
  uint on_path;  // the link to the last symbol
  uint on_axis;  // to the last symbol or opening bracket on this axis
  uint last;     // to the last of any kind
  uint opening;  // to the enclosing opening bracket
} LinkState;

// Applies a closing bracket to `state`, before that is restored.
SHARED void link_branch_end(LinkState state, ScanElement element, GLOBAL uint* adjacent, GLOBAL uint2* ends) {
  const uint2 end = {(uint)element.position + 1, (uint)element.output_index};
  if (adjacent) adjacent[state.last] = end.x;
  if (ends && state.opening != 0) ends[state.opening] = end;
}

SHARED LinkState link_symbol(LinkState state, ScanElement element, GLOBAL uint* adjacent) {
  const uint own_link = (uint)element.position + 1;
  const bool is_ignored = element.role & role_ignored;
  if (adjacent && element.is_absolute && !(element.role & role_closes))
    adjacent[is_ignored ? own_link : state.last] = is_ignored ? state.last : own_link;
  const LinkState next = {element.role & (role_ignored | role_opens | role_closes) ? state.on_path : own_link,
                          element.role & (role_ignored | role_closes) ? state.on_axis : own_link,
                          is_ignored ? state.last : own_link,
                          element.role & role_opens ? own_link : state.opening};
  return next;
}

// Whether `next` links to a symbol with this role.
SHARED bool continues_axis(uint role) { return !(role & (role_ignored | role_opens)); }

// NOLINTEND(modernize-*,readability-implicit-bool-conversion)

#ifdef __cplusplus
}  // namespace frond::layout
#endif

#endif

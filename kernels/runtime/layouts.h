// The types and constants of the parallel primitives. Compiled as both C++ and OpenCL C.
#ifndef FROND_KERNELS_LAYOUTS_H
#define FROND_KERNELS_LAYOUTS_H

#ifdef __cplusplus
#include <array>
#include <cstdint>

namespace frond::layout {

// NOLINTBEGIN(readability-identifier-naming): these are OpenCL C's names.
using uchar = std::uint8_t;
using ushort = std::uint16_t;
using uint = std::uint32_t;
using ulong = std::uint64_t;
struct alignas(8) uint2 {
  uint x;
  uint y;
};
struct alignas(16) float4 : std::array<float, 4> {};

// NOLINTEND(readability-identifier-naming)

#define SHARED inline
#define GLOBAL
#else
#define SHARED
#define GLOBAL global
#endif

// NOLINTBEGIN(modernize-use-using): OpenCL C has only typedef.

// The range of a table's text that holds one successor.
typedef struct {
  ulong start;
  ulong length;
} SuccessorRange;

// The uniforms of count and scatter. Each key of the word is replaced by its successor in a table. A key is a
// symbol, or the production that was selected for it.
typedef struct {
  ulong word_start;   // offset in the word's buffer
  ulong word_size;    // in keys
  ulong table_start;  // offset in the tables' buffer
  ulong tile_count;
  ulong output_size;   // in elements
  ulong window_start;  // the output range that is written, at offset 0 of its buffer
  ulong window_end;
  ulong span_size;  // elements written by one work-group
  uint run_length;  // keys read by one work-item
  uint key_bytes;
} RewritePass;

// A symbol's role in the bracket scan. A bracket that also acts opens or closes first.
enum { role_opens = 1, role_closes = 2, role_acts = 4, role_emits = 8, role_ignored = 16 };

// PoCL gives its first thread one extra work-group, so with one group per core a core would idle. Such
// launches use this many groups per core, of which only the middle one is active.
enum { groups_per_core = 4 };

// One symbol of a word, as a bracket scan operator receives it.
typedef struct {
  ulong position;
  ulong output_index;  // the number of earlier symbols with role_emits
  uchar symbol;
  uint role;
  bool is_absolute;  // if false, the state is relative and nothing may be written
} ScanElement;

// How the bracket scan divides a word into chunks.
typedef struct {
  ulong word_size;
  ulong first_depth;  // brackets left open by earlier slices
  uint size;
  uint count;
} ChunkLayout;

enum {
  min_tree_fanout_bits = 4,  // a node of the minimum tree has 2^this children

  direction_bits = 10,  // the direction table has 2^this entries
  histogram_bin_count = 2048,
  max_staged_bytes = 256,  // per work-item, in output_staging.cl

  short_window_bytes = 9216  // local memory window of scatter_short.cl
};

// Four double-floats: each lane is high + low, with about 48 significant bits.
typedef struct {
  float4 high;
  float4 low;
} DoubleFloat4;

// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
}  // namespace frond::layout
#endif

#endif

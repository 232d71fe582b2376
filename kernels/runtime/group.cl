// group: work-group primitives. Every work-item of the group must reach each call.
// The launcher defines GROUP_SIZE, and RUN_LENGTH, the consecutive elements per work-item.

// Results agree across devices only if no compiler contracts a multiply and an add.
#pragma OPENCL FP_CONTRACT OFF

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
// A CPU compiler would otherwise call large functions, and pass their structs through memory.
#ifndef INLINE
#if GROUP_SIZE == 1
#define INLINE __attribute__((always_inline))
#else
#define INLINE
#endif
#endif
// A CPU gains little from unrolling a long loop body, and compiles it several times slower.
#if GROUP_SIZE == 1
#define UNROLL_ON_GPU _Pragma("nounroll")
#else
#define UNROLL_ON_GPU _Pragma("unroll")
#endif
// An unaligned vector in global memory. PoCL would split vload and vstore into scalar accesses.
#define UNALIGNED(type, address) (((global struct __attribute__((packed)) { type value; }*)(address))->value)
#define TILE_SIZE (GROUP_SIZE * RUN_LENGTH)
#define ROW_SIZE (GROUP_SIZE < 16u ? GROUP_SIZE : 16u)

typedef struct {
  ulong items[GROUP_SIZE];
  ulong rows[GROUP_SIZE / ROW_SIZE];
} ScanScratch;

// A long launch is split into several, each with a global offset.
ulong get_absolute_group_id() { return get_group_id(0) + get_global_offset(0) / GROUP_SIZE; }

// A constant for a group size of 1, so that the compiler sees serial loops.
uint get_item_id() { return GROUP_SIZE == 1 ? 0 : (uint)get_local_id(0); }

void local_barrier() {
#if GROUP_SIZE > 1
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

// The exclusive prefix sum of `value` over the group. Two uses of `scratch` need a barrier between them.
ulong scan_group_exclusive(ulong value, local ScanScratch* scratch) {
  const uint item = get_item_id();
  const uint row = item / ROW_SIZE;
  scratch->items[item] = value;
  local_barrier();

  ulong sum = 0;
  for (uint other = row * ROW_SIZE; other < item; ++other) sum += scratch->items[other];
  if (item % ROW_SIZE == ROW_SIZE - 1) scratch->rows[row] = sum + value;
  local_barrier();

  for (uint other = 0; other < row; ++other) sum += scratch->rows[other];
  return sum;
}

// Writes the sum of `value` over the group to `total`.
void write_group_sum(ulong value, local ScanScratch* scratch, global ulong* total) {
  const ulong before = scan_group_exclusive(value, scratch);
  if (get_item_id() == GROUP_SIZE - 1) *total = before + value;
}

// Stores bytes [begin, end) of `window`. Partial vectors at the ends are shared with other groups, so they
// are stored bytewise.
void store_window(local const uint4* window, uint begin, uint end, global uchar* output) {
  for (uint index = (begin + 15) / 16 + get_item_id(); index < end / 16; index += GROUP_SIZE)
    ((global uint4*)output)[index] = window[index];
  local const uchar* bytes = (local const uchar*)window;
  const uint head_end = min((begin + 15) / 16 * 16, end);
  for (uint index = begin + get_item_id(); index < head_end; index += GROUP_SIZE)
    output[index] = bytes[index];
  for (uint index = max(end / 16 * 16, head_end) + get_item_id(); index < end; index += GROUP_SIZE)
    output[index] = bytes[index];
}

// The range [x, y) of the elements of `tile` that belong to this work-item, clamped to `size`.
ulong2 get_run_in_tile(ulong tile, uint run_length, ulong size) {
  const ulong first = (tile * GROUP_SIZE + get_item_id()) * run_length;
  return (ulong2)(min(first, size), min(first + run_length, size));
}

// The last index in [first, end) whose offset is at most `value`. Requires offsets[first] <= value.
ulong find_last_offset_at_most(global const ulong* offsets, ulong first, ulong end, ulong value) {
  while (end - first > 1) {
    const ulong middle = (first + end) / 2;
    if (offsets[middle] <= value) {
      first = middle;
    } else {
      end = middle;
    }
  }
  return first;
}

// A group-strided loop over this work-group's tile, in a launch with one group per tile of `size` elements.
#define FOR_EACH_IN_SIZED_TILE(tile_size, index, size)                                          \
  for (ulong index = get_absolute_group_id() * (ulong)(tile_size) + get_item_id(),              \
             tile_end = min((get_absolute_group_id() + 1) * (ulong)(tile_size), (ulong)(size)); \
       index < tile_end; index += GROUP_SIZE)
#define FOR_EACH_IN_TILE(index, size) FOR_EACH_IN_SIZED_TILE(TILE_SIZE, index, size)

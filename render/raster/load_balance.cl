// load_balance: distributes primitives over work-groups. On a CPU each core draws its own rows of every
// primitive. On a GPU one work-item draws a small primitive, and appends a large one to a list. The list is
// split into tasks of about equal work, one per work-group, which bounds the duration of a launch.

#define MAX_SERIAL_WORK 1024.0f
#define TASK_WORK 8192.0f
#define MAX_SERIAL_EDGES (512u * GROUP_SIZE)

INLINE ulong count_edges(const Shape* shape, global const ulong* polygon_starts) {
  return shape->kind == shape_polygon ? polygon_starts[shape->polygon + 1] - polygon_starts[shape->polygon]
                                      : 0;
}

// The number of parts in which a polygon's row is filled.
int count_row_parts(int4 box) { return (box.z - box.x) / ROW_SAMPLES + 1; }

// In samples, plus edges for a polygon.
INLINE float estimate_row_work(const Shape* shape, int4 box, global const ulong* polygon_starts) {
  return fmin((float)(box.z - box.x + 1), 2 * compute_slant(shape, box).half_width + 1) +
         (float)count_edges(shape, polygon_starts) * count_row_parts(box);
}

// Returns 0 for a small primitive. One work-item fills one part of a polygon's row, unless the polygon has
// more than MAX_SERIAL_EDGES edges.
INLINE uint count_tasks(const Shape* shape, int4 box, global const ulong* polygon_starts) {
  const int rows = box.w - box.y + 1;
  if (shape->kind != shape_polygon && rows * (box.z - box.x + 1) <= (int)MAX_SERIAL_WORK) return 0;
  if (count_edges(shape, polygon_starts) > MAX_SERIAL_EDGES) return rows * count_row_parts(box);
  const float work = rows * estimate_row_work(shape, box, polygon_starts);
  if (work <= MAX_SERIAL_WORK) return 0;
  const int max_tasks = shape->kind == shape_polygon ? rows * count_row_parts(box) / GROUP_SIZE : rows;
  return (uint)fmin(work / TASK_WORK, (float)min(max_tasks, rows - 1)) + 1;
}

// The list of large primitives, with their task counts. Unused on a CPU.
#define LIST_PARAMETERS \
  global uint *restrict large, global ulong *restrict task_counts, global uint *restrict large_count
#define LIST_ARGUMENTS large, task_counts, large_count

INLINE void draw_or_list(ulong primitive, PRIMITIVE_PARAMETERS, TARGET_PARAMETERS, LIST_PARAMETERS) {
  const Shape shape = load_shape(primitive, PRIMITIVE_ARGUMENTS);
  const int4 box = compute_sample_box(&shape, raster);
  if (box.z < box.x || box.w < box.y) return;
  const uint task_count = GROUP_SIZE > 1 ? count_tasks(&shape, box, polygon_starts) : 0;
  if (task_count == 0) {
    draw_rows(primitive, &shape, box, 0, 1, PRIMITIVE_ARGUMENTS, TARGET_ARGUMENTS);
  } else {
    const uint slot = atomic_inc(large_count);
    large[slot] = primitive;
    task_counts[slot] = task_count;
  }
}

KERNEL draw_primitives(PRIMITIVE_PARAMETERS, TARGET_PARAMETERS, LIST_PARAMETERS) {
  if (is_idle_group()) return;
  const ulong2 primitives = get_span_primitives(raster, get_active_group_id() / raster.groups_per_span);
  for (ulong batch = primitives.x; batch < primitives.y; batch += GROUP_SIZE) {
    if (batch + get_item_id() < primitives.y)
      draw_or_list(batch + get_item_id(), PRIMITIVE_ARGUMENTS, TARGET_ARGUMENTS, LIST_ARGUMENTS);
    // Not needed for correctness: dense primitives are drawn faster by work-items that stay in step.
    local_barrier();
  }
}

#if GROUP_SIZE > 1
INLINE void draw_task(uint primitive, const Shape* shape, int4 box, uint task, uint task_count,
                      PRIMITIVE_PARAMETERS, TARGET_PARAMETERS) {
  const ulong rows = box.w - box.y + 1;
  box.yw = box.y + (int2)(rows * task / task_count, (int)(rows * (task + 1) / task_count) - 1);
  // As many work-items as fit lie along one row, so that their accesses are coalesced.
  const uint row_width = shape->kind == shape_polygon ? 2 * count_row_parts(box) - 1
                                                      : (uint)estimate_row_work(shape, box, polygon_starts);
  const uint items_per_row = min(1u << (31 - clz(row_width)), (uint)GROUP_SIZE);
  draw_rows(primitive, shape, box, (uint2)(get_item_id() % items_per_row, get_item_id() / items_per_row),
            (uint2)(items_per_row, GROUP_SIZE / items_per_row), PRIMITIVE_ARGUMENTS, TARGET_ARGUMENTS);
}

// `task_offsets` is the scan of the task counts. The image does not depend on the list's order. A launch runs
// the tasks from `first_task` on, and batch number `batch` of `batch_size` edges of each polygon. If there
// are several batches, `earlier_flips` carries ROW_WORDS words per work-group between them.
KERNEL draw_tasks(PRIMITIVE_PARAMETERS, TARGET_PARAMETERS, global const uint* restrict large,
                  global const ulong* restrict task_offsets, uint large_count, ulong first_task, uint batch,
                  uint batch_size, global uint* restrict earlier_flips) {
  local uint all_flips[ROW_WORDS];
  const uint slot =
      find_last_offset_at_most(task_offsets, 0, large_count, first_task + get_absolute_group_id());
  const uint task = first_task + get_absolute_group_id() - task_offsets[slot];
  const uint task_count = task_offsets[slot + 1] - task_offsets[slot];
  const Shape shape = load_shape(large[slot], PRIMITIVE_ARGUMENTS);
  const int4 box = compute_sample_box(&shape, raster);
  const ulong all_edges = count_edges(&shape, polygon_starts);
  if (all_edges <= MAX_SERIAL_EDGES && batch == 0)
    draw_task(large[slot], &shape, box, task, task_count, PRIMITIVE_ARGUMENTS, TARGET_ARGUMENTS);

  // Otherwise the task is one part of a row, and each work-item finds the crossings of a range of edges.
  const ulong first_edge = min((ulong)batch * batch_size, all_edges);
  const ulong edges = all_edges > MAX_SERIAL_EDGES ? min(all_edges - first_edge, (ulong)batch_size) : 0;
  const int left = box.x + task % count_row_parts(box) * ROW_SAMPLES;
  const int width = min(box.z - left + 1, ROW_SAMPLES);
  const int y = box.y + task / count_row_parts(box);
  uint flips[ROW_WORDS];
  for (uint word = get_item_id(); word < ROW_WORDS; word += GROUP_SIZE)
    all_flips[word] = batch > 0 && edges > 0 ? earlier_flips[get_absolute_group_id() * ROW_WORDS + word] : 0;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  const ulong own_first = edges * get_item_id() / GROUP_SIZE;
  const ulong own_end = edges * (get_item_id() + 1) / GROUP_SIZE;
  if (own_first < own_end) {
    const ulong first = polygon_starts[shape.polygon] + first_edge;
    find_flips(&shape, first + own_first, first + own_end - 1, left, width, y, flips, PRIMITIVE_ARGUMENTS);
    for (int word = 0; word * 32 < width; ++word) {
      if (flips[word] != 0) atomic_xor(all_flips + word, flips[word]);
    }
  }
  local_barrier();
  if (edges == 0 || get_item_id() > 0) return;
  for (uint word = 0; word < ROW_WORDS; ++word) flips[word] = all_flips[word];
  if (first_edge + edges == all_edges) {
    fill_spans(flips, &shape, large[slot], left, width, y, raster, TARGET_ARGUMENTS);
  } else {
    for (uint word = 0; word < ROW_WORDS; ++word)
      earlier_flips[get_absolute_group_id() * ROW_WORDS + word] = flips[word];
  }
}
#endif

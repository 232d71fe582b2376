// branch_walk: replaces the bracket scan for a turtle whose commands are not associative. Each work-item
// walks one branch. At a fork it follows the longer path and queues the other for the next launch, so the
// launch count is logarithmic in the word's size at any nesting depth. Results do not depend on the queue's
// order. A preceding source defines the operator, as for bracket_scan.cl.

// A CPU walks short branches inline. A GPU queues them for other work-items.
#define MAX_INLINE_BRANCH_SIZE (GROUP_SIZE == 1 ? 2048u : 0u)
#define MAX_INLINE_DEPTH (GROUP_SIZE == 1 ? 16u : 1u)

typedef struct {
  BranchStart start;
  State state;
} Branch;

void queue_branch(BranchStart start, State state, global Branch* queue, global uint* queue_size) {
  const Branch branch = {start, state};
  queue[atomic_inc(queue_size)] = branch;
}

// `ends` comes from links.cl. If `branches` is null, the only branch is the one in which the word starts, at
// `first_depth`. A slice continues from the `carried` stack, and writes the updated one to `stack`.
KERNEL walk_branches(global const uchar* word, global const uchar* roles, uint word_size,
                     global const uint2* ends, global const Branch* branches, uint branch_count,
                     global Branch* queue, global uint* queue_size, uint first_depth,
                     global const State* carried, global State* stack, SCAN_PARAMETERS) {
  if (get_global_id(0) >= branch_count) return;
  BranchStart cursor = {0, 0, first_depth, 0};
  State state;
  if (branches) {
    cursor = branches[get_global_id(0)].start;
    state = branches[get_global_id(0)].state;
  } else {
    state = carried ? carried[first_depth] : FIRST_STATE;
  }
  State forks[MAX_INLINE_DEPTH];
  uint fork_count = 0;

  // A long branch queues its remainder, which bounds the duration of a launch.
  const uint max_steps = 4096;
  for (uint steps = 0; cursor.position < word_size; ++steps) {
    if (steps >= max_steps && fork_count == 0) {
      queue_branch(cursor, state, queue, queue_size);
      return;
    }
    ScanElement element = {cursor.position, cursor.output_index, word[cursor.position], 0, true};
    element.role = roles[element.symbol];
    ++cursor.position;
    if (element.role & role_closes) {
      if (fork_count == 0 && cursor.end != 0) return;
      state = fork_count > 0 ? forks[--fork_count] : carried[--cursor.depth];
      continue;
    }
    if (element.role & role_opens) {
      const uint2 end = ends[cursor.position];
      const BranchStart inside = {cursor.position, cursor.output_index, cursor.depth + 1,
                                  end.x != 0 ? end.x : word_size};
      const BranchStart after = {end.x, end.y, cursor.depth, cursor.end};
      const uint size = inside.end - cursor.position;
      if (end.x == 0) {
        if (stack) stack[cursor.depth] = state;
        cursor = inside;
      } else if (MAX_INLINE_BRANCH_SIZE > 0 && size <= MAX_INLINE_BRANCH_SIZE &&
                 fork_count < MAX_INLINE_DEPTH) {
        forks[fork_count++] = state;
      } else if (fork_count == 0 && size > (cursor.end != 0 ? cursor.end : word_size) - end.x) {
        queue_branch(after, state, queue, queue_size);
        cursor = inside;
      } else {
        queue_branch(inside, enter_branch(state, element, SCAN_ARGUMENTS), queue, queue_size);
        cursor = after;
        continue;
      }
    }
    Output output;
    state = apply_symbol(state, element, &output, SCAN_ARGUMENTS);
    if (element.role & role_emits) store_output(output, cursor.output_index++, SCAN_ARGUMENTS);
  }
  if (stack) stack[cursor.depth] = state;
}

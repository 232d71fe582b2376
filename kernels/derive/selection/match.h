// match: tests in which lanes of a batch a production's left-hand side matches, and binds its parameters.
#ifndef FROND_MATCH_H
#define FROND_MATCH_H

#ifdef __cplusplus
#include "kernels/derive/selection/batch.h"

namespace frond::layout {
#endif

// NOLINTBEGIN(modernize-*,readability-implicit-bool-conversion): this is also OpenCL C.

enum { no_symbol = 0xfe, any_symbol = 0xff };

// The variables that matching loads into registers.
typedef struct {
  Register* registers;
  ulong used;  // bit k is set for variable k
} Bindings;

SHARED bool is_used(Bindings bindings, uint variable) { return (bindings.used >> variable & 1) != 0; }

// Loads the parameters of `symbol` into the variables from `first_variable` on. A lane's module is at its
// element of `indices` in the context word. Returns the next variable.
SHARED uint bind_context(const Pass* pass, const Batch* batch, Bindings bindings, uint first_variable,
                         uint symbol, const uint* indices) {
  GLOBAL const float* source = pass->context_parameters;
  const uint count = EXPRESSIONS ? pass->symbol_infos[symbol].parameter_count : 0;
  const ulong stride = pass->uniforms.stride;
  for (uint slot = 0; slot < count; ++slot) {
    if (!is_used(bindings, first_variable + slot)) continue;
    float* __restrict values = bindings.registers[first_variable + slot];
    FOR_EACH_LANE(batch) values[lane] = source[indices[lane] * stride + slot];
  }
  return first_variable + count;
}

// Matches `symbol` at `distance` from each lane's position, and binds it from `first_variable` on. Returns
// the next variable.
SHARED uint match_at_distance(const Pass* pass, Batch* batch, Bindings bindings, uint first_variable,
                              uint symbol, long distance) {
  const ulong stride = pass->uniforms.stride;
  const ulong size = pass->uniforms.word_size;
  const ulong first = batch->first + (ulong)distance;  // wraps around before the word
  const ulong start = first + batch->offsets[0];
  const bool uses_vectors = is_consecutive(batch) && start < size && start + batch->lane_count <= size;
  GLOBAL const uchar* __restrict word = pass->word;
  if (distance != 0 && uses_vectors) {
    FOR_EACH_LANE(batch) batch->is_active[lane] &= word[start + lane] == symbol;
  } else if (distance != 0) {
    FOR_EACH_LANE(batch) {
      const ulong position = first + batch->offsets[lane];
      batch->is_active[lane] &= (uint)(position < size) & (uint)(word[min(position, size - 1)] == symbol);
    }
  }
  const uint count = EXPRESSIONS ? pass->symbol_infos[symbol].parameter_count : 0;
  for (uint slot = 0; slot < count; ++slot) {
    if (!is_used(bindings, first_variable + slot)) continue;
    float* __restrict values = bindings.registers[first_variable + slot];
    GLOBAL const float* source = pass->parameters + slot;
    if (uses_vectors) {
      FOR_EACH_LANE(batch) values[lane] = source[(start + lane) * stride];
    } else {
      FOR_EACH_LANE(batch) values[lane] = source[min(first + batch->offsets[lane], size - 1) * stride];
    }
  }
  return first_variable + count;
}

// A link to no symbol gives index 0, which a lane that fails to match may then read.
SHARED uint to_word_index(uint link) { return link - (link != 0); }

SHARED uint get_context_symbol(const Pass* pass, uint link) {
  const uint symbol = pass->context_word[to_word_index(link)];
  return link != 0 ? symbol : (uint)no_symbol;
}

SHARED bool has_role(const Pass* pass, uint link, uint role) {
  return link != 0 && (pass->symbol_infos[pass->context_word[link - 1]].role & role) != 0;
}

// The index in `context_word` around which the contexts of the symbol at `position` are matched.
SHARED uint get_context_index(const Pass* pass, ulong position) {
  return pass->ancestor_indices ? pass->ancestor_indices[position] : (uint)position;
}

SHARED uint get_previous_link(const Pass* pass, uint index) {
  return pass->previous ? pass->previous[index].x : index;
}

SHARED uint get_next_link(const Pass* pass, uint link) {
  if (pass->next) return pass->next[link];
  return link < pass->uniforms.context_size ? link + 1 : 0;
}

// The link from which a right context follows its axis.
SHARED uint get_axis_link(const Pass* pass, uint index) {
  return pass->axes && has_role(pass, index + 1, role_ignored) ? pass->axes[index].y : index + 1;
}

SHARED bool match_left_context(const Pass* pass, GLOBAL const PackedProduction* production, Batch* batch,
                               Bindings bindings) {
  uint indices[max_lanes];
  FOR_EACH_LANE(batch) indices[lane] = get_context_index(pass, batch->first + batch->offsets[lane]);
  uint variable = production->predecessor_variable_offset;
  for (uint remaining = production->left_size; remaining > 0; --remaining) {
    const uint symbol = pass->patterns[production->pattern + remaining - 1];
    FOR_EACH_LANE(batch) {
      const uint link = get_previous_link(pass, indices[lane]);
      batch->is_active[lane] &= get_context_symbol(pass, link) == symbol;
      indices[lane] = to_word_index(link);
    }
    if (!has_active_lane(batch)) return false;
    variable -= pass->symbol_infos[symbol].parameter_count;
    bind_context(pass, batch, bindings, variable, symbol, indices);
  }
  return true;
}

// The position of a right context match, by lane.
typedef struct {
  uint on_axis[max_lanes];  // the link to the last match on the pattern's current axis
  uint last[max_lanes];     // to the last match of any kind
} ContextCursor;

// `branches` receives the parent axis and the opening bracket.
SHARED void enter_branch(const Pass* pass, Batch* batch, ContextCursor* cursor, uint2* branches) {
  FOR_EACH_LANE(batch) {
    branches[lane].x = cursor->on_axis[lane];
    branches[lane].y = cursor->on_axis[lane] = cursor->last[lane] = pass->adjacent[cursor->last[lane]];
    batch->is_active[lane] &= has_role(pass, cursor->last[lane], role_opens);
  }
}

// With `is_exact`, no symbol may remain on the branch's own axis.
SHARED void leave_branch(const Pass* pass, Batch* batch, ContextCursor* cursor, const uint2* branches,
                         bool is_exact) {
  FOR_EACH_LANE(batch) {
    const uint closing = pass->ends[branches[lane].y].x;
    batch->is_active[lane] &= closing != 0 && (!is_exact || pass->next[cursor->on_axis[lane]] == closing);
    cursor->on_axis[lane] = branches[lane].x;
    cursor->last[lane] = closing;
  }
}

SHARED bool match_right_context(const Pass* pass, GLOBAL const PackedProduction* production, Batch* batch,
                                Bindings bindings, uint variable) {
  uint indices[max_lanes];
  ContextCursor cursor;
  FOR_EACH_LANE(batch) {
    const ulong position = batch->first + batch->offsets[lane] + production->tail_size;
    indices[lane] = get_context_index(pass, min(position, pass->uniforms.word_size - 1));
    const uint link = indices[lane] + 1;
    cursor.on_axis[lane] = get_axis_link(pass, indices[lane]);
    cursor.last[lane] = pass->adjacent && has_role(pass, link, role_ignored) ? pass->adjacent[link] : link;
  }
  GLOBAL const uchar* pattern =
      pass->patterns + production->pattern + production->left_size + 1 + production->tail_size;
  uint2 open_branches[max_context_nesting][max_lanes];
  uint depth = 0;
  uint exact_closings = production->exact_closings;
  for (uint index = 0; index < production->right_size; ++index) {
    const uint symbol = pattern[index];
    const uint role = pass->symbol_infos[symbol].role;
    if (role & role_opens) {
      enter_branch(pass, batch, &cursor, open_branches[depth++]);
    } else if (!(role & role_closes)) {
      FOR_EACH_LANE(batch) {
        const uint link = get_next_link(pass, cursor.on_axis[lane]);
        batch->is_active[lane] &= get_context_symbol(pass, link) == symbol;
        cursor.last[lane] = cursor.on_axis[lane] = link;
        indices[lane] = to_word_index(link);
      }
      variable = bind_context(pass, batch, bindings, variable, symbol, indices);
    } else if (depth == 0) {
      FOR_EACH_LANE(batch) {
        const uint link = get_next_link(pass, cursor.on_axis[lane]);
        batch->is_active[lane] &= link == 0 || has_role(pass, link, role_closes);
      }
    } else {
      leave_branch(pass, batch, &cursor, open_branches[--depth], exact_closings & 1);
      exact_closings >>= 1;
    }
    if (!has_active_lane(batch)) return false;
  }
  return true;
}

// Deactivates the lanes that do not match, and returns whether any remains. Requires that each lane's symbol
// is the production's predecessor.
SHARED bool match_production(const Pass* pass, GLOBAL const PackedProduction* production, Batch* batch,
                             Bindings bindings) {
  // The left context, the predecessor's tail and the right context, as far as they are adjacent to it.
  const bool is_adjacent = !CONTEXTS || pass->uniforms.has_adjacent_contexts;
  const int left_size = CONTEXTS ? (int)production->left_size : 0;
  const int last = CONTEXTS ? (int)(production->tail_size + (is_adjacent ? production->right_size : 0)) : 0;
  if (!is_adjacent && left_size > 0 && !match_left_context(pass, production, batch, bindings)) return false;
  uint variable = is_adjacent ? 0 : production->predecessor_variable_offset;
  GLOBAL const uchar* predecessor = pass->patterns + production->pattern + left_size;
  for (int distance = is_adjacent ? -left_size : 0; distance <= last; ++distance) {
    variable = match_at_distance(pass, batch, bindings, variable, predecessor[distance], distance);
    if (distance != 0 && !has_active_lane(batch)) return false;
  }
  return is_adjacent || production->right_size == 0 ||
         match_right_context(pass, production, batch, bindings, variable);
}

// The nearest symbols on both sides, packed like PackedProduction::neighbours.
SHARED uint get_neighbours(const Pass* pass, ulong position) {
  const uint index = get_context_index(pass, position);
  return get_context_symbol(pass, get_previous_link(pass, index)) |
         get_context_symbol(pass, get_next_link(pass, get_axis_link(pass, index))) << 8;
}

// Whether `neighbours` are those that `expected`, a PackedProduction::neighbours, requires.
SHARED bool are_neighbours_compatible(uint expected, uint neighbours) {
  const uint mask =
      ((expected & 0xff) == any_symbol ? 0 : 0xffU) | (expected >> 8 == any_symbol ? 0 : 0xff00U);
  return ((expected ^ neighbours) & mask) == 0;
}

// NOLINTEND(modernize-*,readability-implicit-bool-conversion)

#ifdef __cplusplus
}  // namespace frond::layout
#endif

#endif

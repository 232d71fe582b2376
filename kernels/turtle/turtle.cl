// turtle: the turtle as a bracket scan operator, on the Pose of pose_2d.cl or pose_3d.cl. Writes one
// primitive for each symbol with role_emits to the non-null arrays of PrimitiveBuffers. The launcher defines:
//   AMOUNTS           for parameters, custom step lengths and mirrored turns
//   ATTRIBUTES        for TurtleAttributes, and primitives other than lines
//   TWO_HEADINGS      for a second pose, whose translation is added to the first
//   NON_ASSOCIATIVE   for tropism and other commands that need the branch walk

typedef struct {
  Pose pose;
#if TWO_HEADINGS
  Pose second;
#endif
#if ATTRIBUTES
  TurtleAttributes attributes;
#endif
#if NON_ASSOCIATIVE
  float4 last_drawn;  // the orientation after the last drawn step
#endif
} State;

typedef struct {
  float4 segment;
#ifndef POSE_2D
  float2 depth;
#endif
#if ATTRIBUTES
  uint2 style;
#endif
} Output;

#define SCAN_PARAMETERS                                                                  \
  TurtleUniforms uniforms, global const PackedTurtleCommand *restrict commands,          \
      global const float4 *restrict directions, global const float *restrict parameters, \
      global const uchar *restrict mirrored, global const uint2 *restrict vertex_slots,  \
      global const ulong *restrict polygon_starts, global float4 *restrict segments,     \
      global float2 *restrict depths, global uint2 *restrict styles, global float4 *restrict vertices
#define SCAN_ARGUMENTS                                                                                  \
  uniforms, commands, directions, parameters, mirrored, vertex_slots, polygon_starts, segments, depths, \
      styles, vertices

State make_state(Pose pose, TurtleAttributes attributes) {
  State state;
  state.pose = pose;
#if TWO_HEADINGS
  state.second = pose;
#endif
#if ATTRIBUTES
  state.attributes = attributes;
#endif
#if NON_ASSOCIATIVE
  state.last_drawn = pose.orientation.high;
#endif
  return state;
}

State make_identity_state() { return make_state(make_identity_pose(), make_identity_attributes()); }

State get_first_state(SCAN_PARAMETERS) {
  State state = make_state(make_pose_with_heading(uniforms.heading, directions), uniforms.attributes);
  state.pose = translate_pose(state.pose, uniforms.position);
  return state;
}

#define FIRST_STATE get_first_state(SCAN_ARGUMENTS)

DoubleFloat4 apply_scale(DoubleFloat4 vector, State state) {
#if ATTRIBUTES
  vector = df_multiply(vector, get_scale(state.attributes));
#endif
  return vector;
}

State combine_states(State state, State change, SCAN_PARAMETERS) {
  state.pose =
      compose_poses(state.pose, change.pose, apply_scale(get_translation(change.pose), state), directions);
#if TWO_HEADINGS
  state.second = compose_poses(state.second, change.second,
                               apply_scale(get_translation(change.second), state), directions);
#endif
#if ATTRIBUTES
  state.attributes = compose_attributes(state.attributes, change.attributes);
#endif
  return state;
}

void close_branch(State state, ScanElement element, Output* output, SCAN_PARAMETERS) {}

void store_output(Output output, ulong index, SCAN_PARAMETERS) {
  segments[index] = output.segment;
#ifndef POSE_2D
  if (depths) depths[index] = output.depth;
#endif
#if ATTRIBUTES
  if (styles) styles[index] = output.style;
#endif
}

float4 get_current_position(State state) {
#if TWO_HEADINGS
  state.pose = translate_pose(state.pose, get_translation(state.second));
#endif
  return get_position(state.pose);
}

void set_primitive_geometry(float4 start, float4 step, Output* output) {
  output->segment = (float4)(start.xy, step.xy);
#ifndef POSE_2D
  output->depth = (float2)(start.z, step.z);
#endif
}

global const float* get_parameters(ScanElement element, SCAN_PARAMETERS) {
  return parameters + element.position * uniforms.stride;
}

#if ATTRIBUTES
// `vertex_slots` comes from polygons.cl. Vertex 0 is the start position of the first symbol that records one.
void record_vertex(ulong position, float4 from, float4 to, SCAN_PARAMETERS) {
  const uint2 slot = vertex_slots[position];
  if (slot.x == 0) return;
  global float4* polygon = vertices + polygon_starts[vertex_slots[slot.x - 1].x];
  if (slot.y == 1) polygon[0] = from;
  polygon[slot.y] = to;
}

// For kind_vertex, kind_disc_or_sphere and kind_polygon.
void emit_at_position(State state, ScanElement element, global const PackedTurtleCommand* command,
                      Output* output, SCAN_PARAMETERS) {
  if (command->kind == kind_vertex) {
    if (vertex_slots)
      record_vertex(element.position, get_current_position(state), get_current_position(state),
                    SCAN_ARGUMENTS);
    return;
  }
  uint2 style =
      (uint2)(as_uint(get_width(state.attributes)), pack_material(state.attributes, command->shape));
  if (command->kind == kind_polygon) {
    const uint2 polygon = vertex_slots[element.position];
    if (polygon.y == 1) vertices[polygon_starts[polygon.x]] = get_current_position(state);
    style.x = polygon.x;
  } else if (command->parameter_count > 0 || command->amount.x != 0) {
    const float diameter =
        command->parameter_count > 0 ? *get_parameters(element, SCAN_ARGUMENTS) : command->amount.x;
    style.x = as_uint(max(diameter * state.attributes.scale, 0.0f));
    style.y |= material_size_is_absolute;
  }
  output->style = style;
  set_primitive_geometry(get_current_position(state),
                         command->shape == shape_disc ? get_up(state.pose) : (float4)0, output);
}
#endif

#if NON_ASSOCIATIVE
INLINE State apply_tropism(State state, ScanElement element, bool has_moved, SCAN_PARAMETERS) {
  float4 tropism = uniforms.tropism;
#if ATTRIBUTES
  tropism.w = state.attributes.elasticity;
#endif
  const bool draws = (element.role & role_emits) != 0;
  const uint tropism_model = uniforms.tropism_model;
  const bool applies = tropism_model == tropism_before_step
                           ? !has_moved
                           : has_moved && (draws || tropism_model != tropism_book);
  if (applies && tropism.w != 0) {
    float4 orientation = state.pose.orientation.high;
    orientation = tropism_model == tropism_pitch_and_turn
                      ? pitch_and_turn(orientation, tropism)
                      : bend_orientation(orientation, tropism, tropism_model == tropism_book ? INFINITY : 1);
    if (tropism_model == tropism_before_step)
      orientation = transport_orientation(state.last_drawn, orientation);
    state.pose.orientation = make_double_float(orientation, (float4)0);
  }
  if (has_moved && draws) state.last_drawn = state.pose.orientation.high;
  return state;
}
#else
INLINE State apply_tropism(State state, ScanElement element, bool has_moved, SCAN_PARAMETERS) {
  return state;
}
#endif

INLINE State step_forward(State state, ScanElement element, global const PackedTurtleCommand* command,
                          Output* output, SCAN_PARAMETERS) {
  state = apply_tropism(state, element, false, SCAN_ARGUMENTS);
  // A move may be far longer than the drawing is wide, so it needs the precise direction.
  const bool is_approximate =
      element.is_absolute && (!(AMOUNTS || ATTRIBUTES) || (element.role & role_emits));
  DoubleFloat4 step = apply_scale(get_forward(state.pose, is_approximate, directions), state);
  if (AMOUNTS) {
    const float4 length = command->parameter_count > 0
                              ? (float4)(*get_parameters(element, SCAN_ARGUMENTS), 0, 0, 0)
                              : command->amount;
    step = df_multiply(step, make_double_float(length.xxxx, length.zzzz));
  }
  const float4 from = get_current_position(state);
  set_primitive_geometry(from, step.high + step.low, output);
  state.pose = translate_pose(state.pose, step);
#if ATTRIBUTES
  output->style = (uint2)(as_uint(get_width(state.attributes)), pack_material(state.attributes, shape_line));
  if (element.is_absolute && vertex_slots && command->is_edge)
    record_vertex(element.position, from, get_current_position(state), SCAN_ARGUMENTS);
#endif
  return apply_tropism(state, element, true, SCAN_ARGUMENTS);
}

// A turn, pitch or roll. In 2D it is applied to every command, since the others have an angle of zero.
INLINE Pose apply_turn(Pose pose, ScanElement element, global const PackedTurtleCommand* command,
                       SCAN_PARAMETERS) {
  const bool has_parameter = AMOUNTS && command->kind == kind_turn && command->parameter_count > 0;
  const bool is_mirrored = AMOUNTS && mirrored && command->is_mirrored && mirrored[element.position];
  ulong angle = command->turn;
  if (has_parameter) {
    const float degrees = *get_parameters(element, SCAN_ARGUMENTS);
    angle = to_heading(command->is_reversed ? -degrees : degrees);
  }
  if (is_mirrored) angle = 0 - angle;
#ifdef POSE_2D
  pose.heading += angle;
  return pose;
#else
  const bool levels = NON_ASSOCIATIVE && command->kind == kind_level;
#if NON_ASSOCIATIVE
  if (levels) angle = compute_levelling_roll(pose, get_forward(pose, true, directions).high);
#endif
  const bool is_precomputed = !has_parameter && !is_mirrored && !levels;
  return rotate_pose(
      pose, command->axis,
      is_precomputed ? df_unpack(command->amount) : compute_direction(angle / 2, false, directions));
#endif
}

State swap_poses(State state, global const PackedTurtleCommand* command) {
#if TWO_HEADINGS
  const Pose first = state.pose;
  if (command->uses_second_heading) {
    state.pose = state.second;
    state.second = first;
  }
#endif
  return state;
}

// The state inside a branch. An opening bracket can change only the attributes.
State enter_branch(State state, ScanElement element, SCAN_PARAMETERS) {
#if ATTRIBUTES
  state.attributes = update_attributes(state.attributes, commands + element.symbol, parameters);
#endif
  return state;
}

INLINE State apply_symbol(State state, ScanElement element, Output* output, SCAN_PARAMETERS) {
  global const PackedTurtleCommand* command = commands + element.symbol;
  const uint kind = command->kind;
  state = swap_poses(state, command);
  if (kind == kind_step) state = step_forward(state, element, command, output, SCAN_ARGUMENTS);
#if ATTRIBUTES
  if (kind >= kind_vertex && element.is_absolute)
    emit_at_position(state, element, command, output, SCAN_ARGUMENTS);
  if (kind >= kind_scale && kind < kind_vertex)
    state.attributes = update_attributes(state.attributes, command, get_parameters(element, SCAN_ARGUMENTS));
#endif

#ifdef POSE_2D
  if (!ATTRIBUTES && !AMOUNTS && kind == kind_transform) {
    const DoubleFloat4 forward = get_forward(state.pose, false, directions);
    set_primitive_geometry(get_current_position(state), forward.high, output);
    state.pose = translate_pose(state.pose, to_parent_frame(df_unpack(command->amount), forward));
  }
  state.pose = apply_turn(state.pose, element, command, SCAN_ARGUMENTS);
#else
  if (kind == kind_turn || kind == kind_level)
    state.pose = apply_turn(state.pose, element, command, SCAN_ARGUMENTS);
#endif
  return swap_poses(state, command);
}

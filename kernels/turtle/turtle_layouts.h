// The turtle's state and commands. Compiled as both C++ and OpenCL C.
#ifndef FROND_TURTLE_LAYOUTS_H
#define FROND_TURTLE_LAYOUTS_H

#ifdef __cplusplus
#include "kernels/geometry/geometry_layouts.h"

namespace frond::layout {
#endif

// NOLINTBEGIN(modernize-use-using): OpenCL C has only typedef.

typedef struct {
  float4 position;  // two packed double-floats
  ulong heading;    // anticlockwise from +y, in 2^-64 turns
  ulong unused;     // GPU compilers copy unnamed padding byte by byte
} Pose2d;

typedef struct {
  DoubleFloat4 position;
  DoubleFloat4 orientation;  // a unit quaternion, real part last
} Pose3d;

// The turtle's state other than its pose. As a relative state, it holds factors and offsets.
typedef struct {
  float scale;  // multiplies each step
  float scale_low;
  float width_factor;
  float width_offset;
  float elasticity;
  int palette_index;
  uint material;
  uint is_colour_absolute;
} TurtleAttributes;

enum { tropism_book, tropism_pitch_and_turn, tropism_before_step };

typedef struct {
  float4 tropism;               // direction in xyz, initial elasticity in w
  DoubleFloat4 position;        // initial
  TurtleAttributes attributes;  // initial
  ulong heading;                // initial
  uint stride;                  // parameters per module
  uint tropism_model;
} TurtleUniforms;

enum { axis_pitch, axis_roll, axis_turn };
// apply_symbol dispatches on ranges: kinds in [kind_scale, kind_vertex) change attributes, and those from
// kind_vertex on emit at the turtle's position.
enum {
  kind_none,
  kind_step,
  kind_transform,  // any translation, then a rotation
  kind_turn,
  kind_level,
  kind_scale,
  kind_set_scale,
  kind_width,
  kind_add_width,
  kind_colour,
  kind_add_colour,
  kind_elasticity,
  kind_add_elasticity,
  kind_vertex,
  kind_disc_or_sphere,
  kind_polygon
};

// What a symbol does to the turtle, in the turtle's frame. A module's parameter overrides `amount` and
// `turn`.
typedef struct {
  float4 amount;  // packed double-floats: a translation, a half-angle direction, or a scalar in x
  ulong turn;
  uchar role;
  uchar kind;
  uchar parameter_count;
  uchar axis;
  uchar is_reversed;  // whether the parameter is negated
  uchar is_mirrored;  // whether a mirror negates the angle
  uchar is_edge;
  uchar uses_second_heading;
  uchar shape;
} PackedTurtleCommand;

// A queued branch of branch_walk.cl. The turtle state follows it in memory.
typedef struct {
  uint position;
  uint output_index;
  uint depth;
  uint end;  // past its closing bracket; 0 for the trunk or a branch of an earlier slice
} BranchStart;

// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
}  // namespace frond::layout
#endif

#endif

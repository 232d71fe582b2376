// The encoding of primitives, and their statistics. Compiled as both C++ and OpenCL C.
#ifndef FROND_GEOMETRY_LAYOUTS_H
#define FROND_GEOMETRY_LAYOUTS_H

#ifdef __cplusplus
#include "kernels/runtime/layouts.h"

namespace frond::layout {
#endif

// NOLINTBEGIN(modernize-use-using): OpenCL C has only typedef.

typedef struct {
  float4 lower;  // x, y, z and relative width
  float4 upper;
  float4 length;  // a packed double-float in x
  float4 maxima;  // palette index in x, line length in y
} PackedGeometryStats;

// The flags of a primitive's material word. Its low 24 bits are a palette index, or RGB with red lowest.
enum {
  material_value_mask = 0xffffff,
  material_is_rgb = 1 << 24,
  material_size_is_absolute = 1 << 25,
  material_shape_shift = 26
};
enum { shape_line, shape_disc, shape_sphere, shape_polygon };

SHARED int get_palette_index(uint material) { return (int)(material << 8) >> 8; }
// Opaque RGBA, with red lowest.
SHARED uint get_rgb(uint material) { return material | 0xff000000U; }

// The children of a node in the edge BVH of a large polygon; a power of two.
enum { edge_bvh_fanout = 32 };

// A rotation about `pivot`, from world space into view space.
typedef struct {
  float4 x_axis;  // the world's axes, in view space
  float4 y_axis;
  float4 z_axis;
  float4 pivot;
} ViewTransform;

// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
}  // namespace frond::layout
#endif

#endif

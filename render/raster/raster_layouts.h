// The uniforms and buffers of the rasterisers. Compiled as both C++ and OpenCL C.
#ifndef FROND_RASTER_LAYOUTS_H
#define FROND_RASTER_LAYOUTS_H

#ifdef __cplusplus
#include "kernels/geometry/geometry_layouts.h"

namespace frond::layout {
#endif

// NOLINTBEGIN(modernize-use-using): OpenCL C has only typedef.

// The uniforms of one rasteriser launch. For the visibility rasteriser, all pixel units are samples.
typedef struct {
  float4 centre;       // packed double-floats, in turtle units
  ViewTransform view;  // only if `is_3d`
  float pixels_per_unit;
  float line_radius;  // in pixels, for a relative width of 1
  float min_radius;
  uint width;
  uint height;
  uint first_row;  // the current band
  uint end_row;
  uint span_size;  // primitives per work-group
  ulong first_primitive;
  ulong end_primitive;
  uint groups_per_span;
  uint subpixel_border;       // in pixels; 0 disables subpixel coverage
  float max_subpixel_length;  // in pixels
  uint is_simplified;
  uint is_3d;
  uint unused_low;  // GPU compilers copy unnamed padding byte by byte
  ulong unused_high;
} RasterUniforms;

// Each row of samples is padded so that a vector access stays in bounds.
enum { sample_row_padding = 8 };

// A polygon's row is filled in parts of this many 32-bit words, one bit per sample.
enum { polygon_row_words = 32 };

// A polygon's bounding box and best-fit plane, in samples.
typedef struct {
  float4 lower;
  float4 upper;
  float4 centre;
  float4 normal;
} PolygonBounds;

// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
}  // namespace frond::layout
#endif

#endif

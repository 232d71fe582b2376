// Palette lookup and lighting. Compiled as both C++ and OpenCL C, so that all output formats agree.
#ifndef FROND_RENDER_PAINT_H
#define FROND_RENDER_PAINT_H

#ifdef __cplusplus
#include "kernels/runtime/layouts.h"

namespace frond::layout {
#endif

// How a primitive's palette index or position selects a palette entry.
enum { palette_clamp, palette_wrap, palette_by_index, palette_by_position };

// NOLINTNEXTLINE(modernize-use-using): OpenCL C has only typedef.
typedef struct {
  uint mode;
  uint palette_size;
  float scale;  // palette entries per unit of index or position
} PaletteMapping;

SHARED uint map_to_palette(PaletteMapping mapping, int index, ulong position) {
  const int size = (int)mapping.palette_size;
  if (mapping.mode == palette_wrap) return (uint)((index % size + size) % size);
  if (mapping.mode == palette_by_index) index = (int)((float)index * mapping.scale);
  if (mapping.mode == palette_by_position) index = (int)((float)position * mapping.scale);
  if (index < 0) return 0;
  return (uint)(index < size ? index : size - 1);
}

// `colour` has red lowest. The normal is a unit vector in view space. The light is above and left of the
// camera, and back-lit surfaces transmit some of it, like a leaf.
SHARED uint compute_lit_colour(uint colour, float x, float y, float z) {
  const float side = z < 0 ? -1.0F : 1.0F;
  const float diffuse = side * (-0.45F * x + 0.65F * y + 0.61F * z);
  const float brightness = 0.56F + (diffuse > 0 ? 0.62F * diffuse : -0.2F * diffuse);
  float specular = side * (-0.25F * x + 0.36F * y + 0.9F * z);
  for (int squarings = 0; squarings < 5; ++squarings) specular *= specular;

  uint shaded = colour & 0xff000000U;
  for (uint shift = 0; shift < 24; shift += 8) {
    const uint channel = (uint)((float)(colour >> shift & 0xff) * brightness + 22 * specular);
    shaded |= (channel < 255 ? channel : 255) << shift;
  }
  return shaded;
}

#ifdef __cplusplus
}  // namespace frond::layout
#endif

#endif

// shapes: a primitive in sample coordinates, with y down and z towards the camera. A line is a swept sphere,
// which gives it round caps and joins.

#define PRIMITIVE_PARAMETERS                                                                            \
  RasterUniforms raster, global const float4 *restrict segments, global const float2 *restrict depths,  \
      global const uint2 *restrict styles, global const float4 *restrict vertices,                      \
      global const ulong *restrict polygon_starts, global const PolygonBounds *restrict polygon_bounds, \
      global const PolygonBounds *restrict edge_bvh
#define PRIMITIVE_ARGUMENTS \
  raster, segments, depths, styles, vertices, polygon_starts, polygon_bounds, edge_bvh

typedef struct {
  float3 start;  // or a point in a polygon's plane
  float3 step;   // or the normal of a disc or polygon
  float3 lower;
  float3 upper;
  float radius;
  uint kind;
  uint polygon;
} Shape;

INLINE float3 to_sample(float3 point, RasterUniforms raster) {
  if (raster.is_3d) point = to_view_point(point, raster.view);
  return (float3)(to_pixel(point.xy, raster), point.z * raster.pixels_per_unit);
}

INLINE Shape load_shape(ulong primitive, PRIMITIVE_PARAMETERS) {
  const uint2 style = styles ? styles[primitive] : (uint2)(as_uint(1.0f), 0);
  Shape shape;
  shape.kind = style.y >> material_shape_shift;
  shape.polygon = style.x;
  shape.radius = 0;
  if (shape.kind == shape_polygon) {
    const PolygonBounds bounds = polygon_bounds[style.x];
    shape.start = bounds.centre.xyz;
    shape.step = bounds.normal.xyz;
    shape.lower = bounds.lower.xyz;
    shape.upper = bounds.upper.xyz;
    return shape;
  }
  const float4 segment = segments[primitive];
  const float2 depth = depths ? depths[primitive] : (float2)(0, shape.kind == shape_disc);
  const float scale = style.y & material_size_is_absolute ? raster.pixels_per_unit / 2 : raster.line_radius;
  shape.radius = max(as_float(style.x) * scale, raster.min_radius);
  shape.start = to_sample((float3)(segment.xy, depth.x), raster);
  float3 step = (float3)(segment.zw, depth.y);
  if (raster.is_3d) step = to_view_vector(step, raster.view);
  shape.step = (float3)(step.x, -step.y, step.z) * (shape.kind == shape_line ? raster.pixels_per_unit : 1);
  const float3 end = shape.kind == shape_line ? shape.start + shape.step : shape.start;
  shape.lower = min(shape.start, end) - shape.radius;
  shape.upper = max(shape.start, end) + shape.radius;
  return shape;
}

typedef struct {
  Ints is_covered;
  Floats depth;
  Floats x;  // for a line or sphere: the surface point relative to the swept sphere's centre
  Floats y;
  Floats z;
} Surface;

// The fraction of `step` at which the view ray through `x` and `y` first meets the swept sphere.
INLINE Floats intersect_swept_sphere(Floats x, float y, float3 step, float radius) {
  const float length_squared_2d = step.x * step.x + step.y * step.y;
  if (length_squared_2d <= 1e-12f) return step.z > 0 ? 1.0f : 0.0f;
  Floats projection = x * step.x + y * step.y;
  if (step.z != 0) {
    const Floats offset = x * step.y - y * step.x;
    projection += step.z * sqrt(max(radius * radius * length_squared_2d - offset * offset, 0.0f) *
                                (1 / (length_squared_2d + step.z * step.z)));
  }
  return min(max(projection * (1 / length_squared_2d), 0.0f), 1.0f);
}

bool is_round(const Shape* shape) { return shape->kind == shape_line || shape->kind == shape_sphere; }

// A polygon counts as covering every sample.
INLINE Surface find_surface(const Shape* shape, Floats x, float y) {
  x -= shape->start.x;
  y -= shape->start.y;
  const float3 step = shape->step;
  const float radius_square = shape->radius * shape->radius;
  Surface surface;
  if (is_round(shape)) {
    const Floats along = intersect_swept_sphere(x, y, step, shape->radius);
    surface.x = x - step.x * along;
    surface.y = y - step.y * along;
    const Floats height_square = radius_square - (surface.x * surface.x + surface.y * surface.y);
    surface.is_covered = height_square >= 0;
    surface.z = sqrt(max(height_square, 0.0f));
    surface.depth = shape->start.z + step.z * along + surface.z;
    return surface;
  }
  const float normal_z = fabs(step.z) < 1e-4f ? 1e-4f : step.z;
  const Floats depth_offset = (x * step.x + y * step.y) * (-1 / normal_z);
  surface.depth = min(max(shape->start.z + depth_offset, shape->lower.z), shape->upper.z);
  surface.is_covered = x * x + y * y + depth_offset * depth_offset <=
                       (shape->kind == shape_polygon ? INFINITY : radius_square);
  return surface;
}

INLINE float3 compute_normal(const Shape* shape, float x, float y) {
  if (!is_round(shape)) return shape->step;
  const Surface surface = find_surface(shape, x, y);
  const float3 normal = (float3)(FIRST_LANE(surface.x), FIRST_LANE(surface.y), FIRST_LANE(surface.z));
  // Outside the silhouette, this is the silhouette's normal.
  return normal * (1 / sqrt(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z));
}

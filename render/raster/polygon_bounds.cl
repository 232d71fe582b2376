// polygon_bounds: computes each polygon's bounding box and plane, in samples. If some polygon has many
// vertices, an implicit BVH summarises aligned runs of edge_bvh_fanout^k edges, so that no work-item visits
// every edge.

uint get_bvh_node_index(ulong first, ulong size) { return (2 * first + size) / edge_bvh_fanout; }

bool is_bvh_node_start(ulong vertex_index, ulong size, ulong last) {
  return (vertex_index & (size - 1)) == 0 && vertex_index + size <= last;
}

// In the result, `centre` is the sum of the offsets from the first vertex. The normal is by Newell's method,
// which suits concave and slightly non-planar polygons. Uses BVH nodes of up to `max_edges` edges.
PolygonBounds reduce_edges(ulong first, ulong last, ulong max_edges, RasterUniforms raster,
                           global const float4* vertices, global const PolygonBounds* edge_bvh) {
  const float4 origin = (float4)(to_sample(vertices[first].xyz, raster), 0);
  PolygonBounds sum = {origin, origin, (float4)0, (float4)0};
  float4 from = 0;
  for (ulong vertex_index = first; vertex_index < last;) {
    ulong edges = 1;
    while (edges < max_edges && is_bvh_node_start(vertex_index, edges * edge_bvh_fanout, last))
      edges *= edge_bvh_fanout;
    const float4 vertex = (float4)(to_sample(vertices[vertex_index + edges].xyz, raster), 0);
    const float4 to = vertex - origin;
    PolygonBounds part = {vertex, vertex, to, (float4)0};
    if (edges > 1) {
      part = edge_bvh[get_bvh_node_index(vertex_index, edges)];
      part.centre += (float)edges * from;
    }
    sum.lower = min(sum.lower, part.lower);
    sum.upper = max(sum.upper, part.upper);
    sum.centre += part.centre;
    sum.normal += part.normal + cross(from, to);
    from = to;
    vertex_index += edges;
  }
  return sum;
}

// Builds the nodes of `size` edges from the level below. Nodes that span two polygons are never read.
KERNEL build_edge_bvh_level(RasterUniforms raster, global const float4* vertices, ulong size, ulong count,
                            global PolygonBounds* edge_bvh) {
  FOR_EACH_IN_TILE(node, count) {
    const ulong first = node * size;
    edge_bvh[get_bvh_node_index(first, size)] =
        reduce_edges(first, first + size, size / edge_bvh_fanout, raster, vertices, edge_bvh);
  }
}

// `edge_bvh` may be null.
KERNEL compute_polygon_bounds(RasterUniforms raster, global const float4* vertices,
                              global const ulong* polygon_starts, uint polygon_count,
                              global const PolygonBounds* edge_bvh, global PolygonBounds* polygon_bounds) {
  FOR_EACH_IN_TILE(polygon, polygon_count) {
    const ulong first = polygon_starts[polygon];
    const ulong end = polygon_starts[polygon + 1];
    PolygonBounds bounds = reduce_edges(first, end - 1, edge_bvh ? ULONG_MAX : 1, raster, vertices, edge_bvh);
    bounds.centre =
        (float4)(to_sample(vertices[first].xyz, raster), 0) + bounds.centre / (float)(end - first);
    const float area = length(bounds.normal);
    bounds.normal = area > 0 ? bounds.normal / area : (float4)(0, 0, 1, 0);
    polygon_bounds[polygon] = bounds;
  }
}

// The edge count of the largest BVH node at `vertex_index` that misses row `y` between `left` and `right`, or
// 1. There, such a node fills the same samples as the straight edge between its ends.
INLINE ulong count_skippable_edges(int left, int right, int y, ulong vertex_index, ulong last,
                                   global const PolygonBounds* edge_bvh) {
  ulong edges = 1;
  for (; edge_bvh && is_bvh_node_start(vertex_index, edges * edge_bvh_fanout, last);
       edges *= edge_bvh_fanout) {
    global const PolygonBounds* box = edge_bvh + get_bvh_node_index(vertex_index, edges * edge_bvh_fanout);
    if (box->lower.y <= y && box->upper.y > y && box->upper.x > left - 2 && box->lower.x < right + 2) break;
  }
  return edges;
}

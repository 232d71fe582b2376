#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "render/mesh/collinear_merger.hpp"
#include "render/mesh/polygon.hpp"

namespace frond {

// Indices into the arrays of a Mesh.
struct FaceVertex {
  std::uint32_t vertex = 0;
  std::uint32_t normal = 0;
};

// An indexed mesh of convex faces, which run anticlockwise when seen from outside.
struct Mesh {
  struct Face {
    std::uint32_t vertex_count = 0;
    Colour colour;
  };

  std::vector<glm::vec3> vertices;
  std::vector<Vector> normals;
  std::vector<FaceVertex> face_vertices;  // of all faces, in order
  std::vector<Face> faces;
};

// Collects primitives, so that another thread can tessellate them. Lines become cylinders or capsules.
class Tessellator {
 public:
  // Removes all primitives. Those that are larger at `pixels_per_unit` get more faces.
  void reset(double pixels_per_unit);
  void add_primitive(const StyledPrimitive& styled);
  [[nodiscard]] std::size_t get_estimated_vertex_count() const { return estimated_vertex_count_; }

  // Replaces the contents of `mesh`, and keeps its capacity. Throws as triangulate() does.
  void build_mesh(Mesh& mesh) const;

 private:
  double pixels_per_unit_ = 1;
  std::vector<StyledPrimitive> primitives_;
  std::vector<Polygon> polygons_;  // copied, since a primitive's `vertices` span is transient
  std::size_t estimated_vertex_count_ = 0;
};

}  // namespace frond

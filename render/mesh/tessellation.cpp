#include "render/mesh/tessellation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <span>
#include <utility>

#include "render/mesh/triangulation.hpp"

namespace frond {
namespace {

using VertexRing = std::vector<FaceVertex>;

// Below this diameter, the notch between flat caps at a bend is invisible.
constexpr double min_round_cap_pixels = 6;
constexpr std::size_t thin_tube_sides = 6;

// Returns a multiple of 4, so that a sphere has an equator and reaches its full radius along each axis.
std::size_t compute_side_count(double diameter_pixels) {
  return 4 * static_cast<std::size_t>(std::clamp(std::sqrt(diameter_pixels / 2), 2.0, 8.0));
}

std::uint32_t add_vertex(Mesh& mesh, Vector position) {
  mesh.vertices.emplace_back(position);
  return static_cast<std::uint32_t>(mesh.vertices.size() - 1);
}

std::uint32_t add_normal(Mesh& mesh, Vector normal) {
  mesh.normals.push_back(normal);
  return static_cast<std::uint32_t>(mesh.normals.size() - 1);
}

void add_face(Mesh& mesh, std::span<const FaceVertex> face_vertices) {
  for (const FaceVertex& face_vertex : face_vertices) mesh.face_vertices.push_back(face_vertex);
  mesh.faces.emplace_back().vertex_count = static_cast<std::uint32_t>(face_vertices.size());
}

// Connects two rings, which run anticlockwise about the direction from `below` to `above`.
void add_quad_strip(Mesh& mesh, const VertexRing& below, const VertexRing& above) {
  for (std::size_t side = 0; side < below.size(); ++side) {
    const std::size_t next = (side + 1) % below.size();
    add_face(mesh, std::array{below[side], below[next], above[next], above[side]});
  }
}

void add_flat_face(Mesh& mesh, VertexRing ring, Vector normal) {
  const std::uint32_t normal_index = add_normal(mesh, normal);
  for (FaceVertex& face_vertex : ring) face_vertex.normal = normal_index;
  add_face(mesh, ring);
}

// Tessellates surfaces of revolution about `axis`.
class RevolutionMesher {
 public:
  RevolutionMesher(Vector axis, double radius, std::size_t side_count, Mesh& mesh)
      : axis_(axis),
        radius_(radius),
        radial_directions_(make_regular_polygon({}, axis, 1, side_count)),
        mesh_(mesh) {}

  void add_cylinder(const Line& line) {
    VertexRing bottom = add_ring(line.from, 0);
    VertexRing top = bottom;
    for (std::size_t side = 0; side < top.size(); ++side)
      top[side].vertex = add_vertex(mesh_, line.to + radius_ * radial_directions_[side]);
    add_quad_strip(mesh_, bottom, top);
    std::ranges::reverse(bottom);
    add_flat_face(mesh_, std::move(bottom), -axis_);
    add_flat_face(mesh_, std::move(top), axis_);
  }

  // Adds a sphere if `line` has zero length.
  void add_capsule(const Line& line) {
    const auto last_level = static_cast<int>(radial_directions_.size() / 4) - 1;
    std::vector<VertexRing> rings;
    for (int level = -last_level; level <= 0; ++level) rings.push_back(add_ring(line.from, level));
    for (int level = line.from == line.to ? 1 : 0; level <= last_level; ++level)
      rings.push_back(add_ring(line.to, level));
    for (std::size_t index = 1; index < rings.size(); ++index)
      add_quad_strip(mesh_, rings[index - 1], rings[index]);
    std::ranges::reverse(rings.front());
    add_triangle_fan(rings.front(), add_surface_vertex(line.from, -axis_));
    add_triangle_fan(rings.back(), add_surface_vertex(line.to, axis_));
  }

 private:
  FaceVertex add_surface_vertex(Vector centre, Vector normal) {
    return {add_vertex(mesh_, centre + radius_ * normal), add_normal(mesh_, normal)};
  }

  // Adds a circle of latitude. `level` counts from the equator, in the same angular step as the sides.
  VertexRing add_ring(Vector centre, int level) {
    const double latitude = 2 * std::numbers::pi * level / static_cast<double>(radial_directions_.size());
    const double radial_scale = std::cos(latitude);
    const Vector axial_offset = std::sin(latitude) * axis_;
    VertexRing ring_vertices;
    ring_vertices.reserve(radial_directions_.size());
    for (const Vector& direction : radial_directions_)
      ring_vertices.push_back(add_surface_vertex(centre, radial_scale * direction + axial_offset));
    return ring_vertices;
  }

  void add_triangle_fan(const VertexRing& base, FaceVertex apex) {
    for (std::size_t side = 0; side < base.size(); ++side) {
      add_face(mesh_, std::array{base[side], base[(side + 1) % base.size()], apex});
    }
  }

  Vector axis_;
  double radius_;
  Polygon radial_directions_;
  Mesh& mesh_;
};

bool has_round_caps(const Primitive& primitive, double diameter_pixels) {
  return primitive.step == Point{} || diameter_pixels >= min_round_cap_pixels;
}

void add_tube_or_sphere(Mesh& mesh, const StyledPrimitive& styled, double diameter_pixels) {
  const Vector start = to_vector(styled.primitive.start);
  const Vector step = to_vector(styled.primitive.step);
  const Vector axis = step == Vector{} ? Vector(0, 1, 0) : glm::normalize(step);
  if (has_round_caps(styled.primitive, diameter_pixels)) {
    RevolutionMesher(axis, styled.diameter / 2, compute_side_count(diameter_pixels), mesh)
        .add_capsule({start, start + step});
  } else {
    RevolutionMesher(axis, styled.diameter / 2, thin_tube_sides, mesh).add_cylinder({start, start + step});
  }
}

void add_disc(Mesh& mesh, const StyledPrimitive& disc, double diameter_pixels) {
  const Vector disc_normal = to_vector(disc.primitive.step);
  const Vector normal = disc_normal == Vector{} ? Vector(0, 0, 1) : disc_normal;
  VertexRing rim;
  for (const Vector& point : make_regular_polygon(to_vector(disc.primitive.start), normal, disc.diameter / 2,
                                                  2 * compute_side_count(diameter_pixels))) {
    rim.push_back({.vertex = add_vertex(mesh, point)});
  }
  add_flat_face(mesh, std::move(rim), normal);
}

void add_triangulated_polygon(Mesh& mesh, const Polygon& polygon) {
  const Vector normal = compute_normal(polygon);
  if (normal == Vector{}) return;
  std::map<std::array<float, 3>, std::uint32_t> vertices;  // keyed by the position as a float
  const std::uint32_t normal_index = add_normal(mesh, normal);
  const auto get_face_vertex = [&](glm::vec3 point) {
    const auto [entry, is_inserted] = vertices.try_emplace({point.x, point.y, point.z});
    if (is_inserted) entry->second = add_vertex(mesh, point);
    return FaceVertex{entry->second, normal_index};
  };
  for (const auto& [a, b, c] : triangulate(polygon)) {
    const std::array<glm::vec3, 3> points{a, b, c};
    // Rounding can make a sliver degenerate, which importers reject, or flip its winding.
    if (glm::dot(compute_area_vector(points[0], points[1], points[2]), normal) <= 0) continue;
    add_face(mesh,
             std::array{get_face_vertex(points[0]), get_face_vertex(points[1]), get_face_vertex(points[2])});
  }
}

}  // namespace

void Tessellator::reset(double pixels_per_unit) {
  pixels_per_unit_ = pixels_per_unit;
  primitives_.clear();
  polygons_.clear();
  estimated_vertex_count_ = 0;
}

void Tessellator::add_primitive(const StyledPrimitive& styled) {
  const Primitive& primitive = styled.primitive;
  if (primitive.shape == PrimitiveShape::polygon) {
    estimated_vertex_count_ += polygons_.emplace_back(make_polygon(primitive.vertices)).size() + 1;
  } else if (styled.diameter == 0) {
    return;
  } else {
    const double diameter_pixels = styled.diameter * pixels_per_unit_;
    estimated_vertex_count_ +=
        has_round_caps(primitive, diameter_pixels)
            ? compute_side_count(diameter_pixels) * compute_side_count(diameter_pixels) / 2
            : 2 * thin_tube_sides;
  }
  primitives_.push_back(styled);
}

void Tessellator::build_mesh(Mesh& mesh) const {
  mesh.vertices.clear();
  mesh.normals.clear();
  mesh.face_vertices.clear();
  mesh.faces.clear();
  for (auto polygon = polygons_.begin(); const StyledPrimitive& styled : primitives_) {
    const double diameter_pixels = styled.diameter * pixels_per_unit_;
    const std::size_t first_face = mesh.faces.size();
    if (styled.primitive.shape == PrimitiveShape::polygon) {
      add_triangulated_polygon(mesh, *polygon++);
    } else if (styled.primitive.shape == PrimitiveShape::disc) {
      add_disc(mesh, styled, diameter_pixels);
    } else {
      add_tube_or_sphere(mesh, styled, diameter_pixels);
    }
    for (Mesh::Face& face : std::span(mesh.faces).subspan(first_face)) face.colour = styled.colour;
  }
}

}  // namespace frond

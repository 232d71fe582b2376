#include "render/export/obj/obj.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <span>
#include <vector>

#include "render/export/host_pipeline.hpp"
#include "render/export/text_buffer.hpp"
#include "render/mesh/collinear_merger.hpp"
#include "render/mesh/tessellation.hpp"
#include "render/view/colour_conversion.hpp"

namespace frond {
namespace {

// About 2 MB of text, enough to amortise waking a thread.
constexpr std::size_t vertices_per_obj_block = 1 << 15;

// A normal is encoded as a cube map texel: one of six faces, and a grid point on that face. So normals within
// half a degree of each other may share an index.
constexpr long normal_steps = 127;
constexpr std::uint32_t normal_grid_side = 2 * normal_steps + 1;
constexpr std::uint32_t normal_code_count = 6 * normal_grid_side * normal_grid_side;

constexpr std::size_t max_float_size = 32;

std::uint32_t encode_normal(Vector normal) {
  const Vector magnitude = glm::abs(normal);
  const int major_xy_axis = magnitude.x >= magnitude.y ? 0 : 1;
  const int axis = magnitude[major_xy_axis] >= magnitude.z ? major_xy_axis : 2;
  const double scale = normal_steps / magnitude[axis];
  // The clamp handles a zero-length normal.
  const auto quantise_component = [&](int component) {
    return static_cast<std::uint32_t>(
        std::clamp(std::lrint(normal[component % 3] * scale), -normal_steps, normal_steps) + normal_steps);
  };
  const auto face = static_cast<std::uint32_t>(2 * axis + (normal[axis] < 0 ? 1 : 0));
  return (face * normal_grid_side + quantise_component(axis + 1)) * normal_grid_side +
         quantise_component(axis + 2);
}

Vector decode_normal(std::uint32_t code) {
  const auto face = static_cast<int>(code / (normal_grid_side * normal_grid_side));
  const int axis = face / 2;
  Vector normal{};
  normal[axis] = face % 2 == 0 ? normal_steps : -normal_steps;
  normal[(axis + 1) % 3] = static_cast<double>(code / normal_grid_side % normal_grid_side) - normal_steps;
  normal[(axis + 2) % 3] = static_cast<double>(code % normal_grid_side) - normal_steps;
  return glm::normalize(normal);
}

std::string format_material_name(Colour colour) {
  return fmt::format(FMT_COMPILE("colour_{:06x}"), pack_rgb(colour));
}

template <class Real>
void append_vector(std::string_view keyword, glm::vec<3, Real> vector, TextBuffer& text) {
  text.append(keyword);
  char* end = text.reserve_bytes(4 * max_float_size);
  for (const int axis : {0, 1, 2}) {
    *end = ' ';
    end = std::to_chars(end + 1, end + max_float_size, vector[axis]).ptr;
  }
  *end++ = '\n';
  text.commit_bytes(end);
}

using MaterialMap = std::map<std::uint32_t, Colour>;  // keyed by pack_rgb()

std::string format_material_library(const MaterialMap& materials) {
  std::string text = "# Made by frond.\n";
  for (const auto& [rgb, colour] : materials) {
    const Vector diffuse = get_channels(colour) / 255.0;
    text += fmt::format("\nnewmtl {}\nKd {:.4f} {:.4f} {:.4f}\nKs 0.1 0.1 0.1\nNs 100\nillum 2\n",
                        format_material_name(colour), diffuse.x, diffuse.y, diffuse.z);
  }
  return text;
}

// The vertices and normals already assigned to the file.
struct ObjIndexState {
  std::uint64_t vertex_count = 0;
  std::uint32_t normal_count = 0;
  // By normal code, the file index, or 0 if unused.
  std::vector<std::uint32_t> normal_indices = std::vector<std::uint32_t>(normal_code_count);
};

// A block of the file. Its methods are the pipeline stages, in order.
class ObjBlock {
 public:
  Tessellator tessellator;

  void build_mesh() {
    tessellator.build_mesh(mesh_);
    normals_.resize(mesh_.normals.size());
    std::ranges::transform(mesh_.normals, normals_.begin(), encode_normal);
  }

  void assign_indices(ObjIndexState& index_state) {
    first_vertex_ = index_state.vertex_count + 1;
    index_state.vertex_count += mesh_.vertices.size();
    new_normals_.clear();
    for (std::uint32_t& normal : normals_) {
      std::uint32_t& file_index = index_state.normal_indices[normal];
      if (file_index == 0) {
        file_index = ++index_state.normal_count;
        new_normals_.push_back(normal);
      }
      normal = file_index;
    }
  }

  void format_text(Vector origin) {
    text_.clear();
    if (origin == Vector{}) {
      for (const glm::vec3& vertex : mesh_.vertices) append_vector("v", vertex, text_);
    } else {
      for (const glm::vec3& vertex : mesh_.vertices) append_vector("v", origin + Vector(vertex), text_);
    }
    for (const std::uint32_t code : new_normals_)
      append_vector("vn", glm::vec3(glm::round(decode_normal(code) * 1e4) / 1e4), text_);

    format_index_tokens();
    format_faces();
  }

  void write_text(const ByteSink& sink, MaterialMap& materials) const {
    for (const Colour colour : colours_) materials.try_emplace(pack_rgb(colour), colour);
    sink(text_.get_view());
  }

 private:
  using IndexToken = TextToken<24>;

  // Each index occurs in several faces.
  void format_index_tokens() {
    vertex_tokens_.resize(mesh_.vertices.size());
    for (std::size_t index = 0; index < mesh_.vertices.size(); ++index)
      vertex_tokens_[index].assign(" ", first_vertex_ + index);
    normal_tokens_.resize(normals_.size());
    for (std::size_t index = 0; index < normals_.size(); ++index)
      normal_tokens_[index].assign("//", normals_[index]);
  }

  void format_faces() {
    colours_.clear();
    std::span<const FaceVertex> face_vertices = mesh_.face_vertices;
    for (const Mesh::Face& face : mesh_.faces) {
      if (colours_.empty() || pack_rgb(face.colour) != pack_rgb(colours_.back()))
        text_.append("usemtl " + format_material_name(colours_.emplace_back(face.colour)) + '\n');
      char* end = text_.reserve_bytes((2 * face.vertex_count + 1) * sizeof(IndexToken));
      *end++ = 'f';
      for (const auto [vertex, normal] : face_vertices.first(face.vertex_count)) {
        end = vertex_tokens_[vertex].copy_to(end);
        end = normal_tokens_[normal].copy_to(end);
      }
      *end++ = '\n';
      text_.commit_bytes(end);
      face_vertices = face_vertices.subspan(face.vertex_count);
    }
  }

  Mesh mesh_;
  std::uint64_t first_vertex_ = 0;
  std::vector<std::uint32_t> normals_;      // codes; file indices after assign_indices()
  std::vector<std::uint32_t> new_normals_;  // codes that no earlier block has
  std::vector<Colour> colours_;             // one entry per colour change
  std::vector<IndexToken> vertex_tokens_;
  std::vector<IndexToken> normal_tokens_;
  TextBuffer text_;
};

}  // namespace

std::string write_obj(DeviceContext& device, const PrimitiveStream& primitives,
                      const RenderParameters& parameters, std::string_view material_file_name,
                      const ByteSink& sink) {
  sink(fmt::format("# Made by frond. Units are turtle steps, and y is up.\nmtllib {}\n", material_file_name));
  ObjIndexState index_state;
  MaterialMap materials;
  HostPipeline<ObjBlock> pipeline{
      {StageOrder::parallel, &ObjBlock::build_mesh},
      {StageOrder::sequential, [&](ObjBlock& block) { block.assign_indices(index_state); }},
      {StageOrder::parallel, [&](ObjBlock& block) { block.format_text(to_vector(parameters.origin)); }},
      {StageOrder::sequential, [&](const ObjBlock& block) { block.write_text(sink, materials); }}};
  const auto acquire_tessellator = [&] {
    Tessellator& next = pipeline.acquire_batch().tessellator;
    next.reset(parameters.camera.get_pixels_per_unit());
    return &next;
  };
  Tessellator* tessellator = acquire_tessellator();
  read_merged_primitives(device, primitives, parameters, [&](const StyledPrimitive& styled) {
    tessellator->add_primitive(styled);
    if (tessellator->get_estimated_vertex_count() < vertices_per_obj_block) return;
    pipeline.submit_batch();
    // A block of spheres has few primitives, so reading alone would poll for cancellation too rarely.
    device.poll_cancellation();
    tessellator = acquire_tessellator();
  });
  pipeline.submit_batch();
  pipeline.finish();
  return format_material_library(materials);
}

}  // namespace frond

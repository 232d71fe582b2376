#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <limits>
#include <map>
#include <numbers>
#include <span>

#include "render/mesh/polygon.hpp"
#include "tests/support/cli/command_line_fixture.hpp"

namespace frond {
namespace {

using std::numbers::pi;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pair;

// Statistics of the meshes that Assimp imports from a file.
struct MeshStats {
  Vector min{std::numeric_limits<double>::infinity()};
  Vector max = -min;
  double area = 0;
  double volume = 0;  // signed; valid for closed, outward-facing surfaces
  std::size_t triangle_count = 0;
  std::size_t flipped_normal_count = 0;          // includes normals of zero-area faces
  std::map<std::string, double> area_by_colour;  // keyed by hex RGB, such as "ff0000"

  void add_mesh(const aiMesh& mesh, const aiMaterial& material) {
    ASSERT_TRUE(mesh.HasNormals());
    aiColor3D diffuse;
    material.Get(AI_MATKEY_COLOR_DIFFUSE, diffuse);
    const std::string colour = fmt::format("{:02x}{:02x}{:02x}", std::lround(255 * diffuse.r),
                                           std::lround(255 * diffuse.g), std::lround(255 * diffuse.b));
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      ASSERT_EQ(face.mNumIndices, 3U);
      const auto get_corner_vector = [&](const aiVector3D* vectors, int corner) {
        const aiVector3D& vector = vectors[face.mIndices[corner]];
        return Vector(vector.x, vector.y, vector.z);
      };
      const Vector first_vertex = get_corner_vector(mesh.mVertices, 0);
      const Vector area_vector = glm::cross(get_corner_vector(mesh.mVertices, 1) - first_vertex,
                                            get_corner_vector(mesh.mVertices, 2) - first_vertex) /
                                 2.0;
      for (const int corner : {0, 1, 2}) {
        min = glm::min(min, get_corner_vector(mesh.mVertices, corner));
        max = glm::max(max, get_corner_vector(mesh.mVertices, corner));
        if (glm::dot(area_vector, get_corner_vector(mesh.mNormals, corner)) <= 0) ++flipped_normal_count;
      }
      ++triangle_count;
      area += glm::length(area_vector);
      area_by_colour[colour] += glm::length(area_vector);
      volume += glm::dot(first_vertex, area_vector) / 3;
    }
  }

  void expect_bounds(Vector expected_min, Vector expected_max, double tolerance) const {
    for (const int axis : {0, 1, 2}) {
      EXPECT_NEAR(min[axis], expected_min[axis], tolerance) << "axis " << axis;
      EXPECT_NEAR(max[axis], expected_max[axis], tolerance) << "axis " << axis;
    }
  }
};

class ObjExportTest : public CommandLineTest {
 protected:
  // Exports `text`, a grammar without productions, to the OBJ file `name` and imports that with Assimp.
  [[nodiscard]] MeshStats export_and_measure(const std::string& text, const std::string& options = "",
                                             const std::string& name = "model.obj") const {
    write_file(get_path("model.lsys"), "generations: 0\nangle: 90\n" + text + "\n");
    expect_success(fmt::format("frond export model.lsys {} -o '{}'", options, name));
    Assimp::Importer importer;
    const aiScene* scene =
        importer.ReadFile(get_path(name), aiProcess_Triangulate | aiProcess_ValidateDataStructure);
    if (scene == nullptr) throw std::runtime_error(importer.GetErrorString());
    MeshStats result;
    for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
      result.add_mesh(*mesh, *scene->mMaterials[mesh->mMaterialIndex]);
    }
    EXPECT_EQ(result.flipped_normal_count, 0U);
    return result;
  }
};

TEST_F(ObjExportTest, ThinCollinearSegmentsFormOneClosedTube) {
  const MeshStats tube = export_and_measure("width unit: 0.01\naxiom: +f-FFFFFFFFFF");
  tube.expect_bounds({-1.005, 0, -0.005}, {-0.995, 10, 0.005}, 0.001);
  const double hexagon_area = 1.5 * std::numbers::sqrt3 * 0.005 * 0.005;
  EXPECT_NEAR(tube.volume / (10 * hexagon_area), 1, 0.01);
  EXPECT_EQ(tube.triangle_count, 20U);
}

TEST_F(ObjExportTest, ThickLineHasRoundCaps) {
  const MeshStats tube = export_and_measure("width unit: 1\naxiom: !(2)F(3)");
  tube.expect_bounds({-1, -1, -1}, {1, 4, 1}, 1e-5);
  EXPECT_NEAR(tube.volume / (3 * pi + 4 * pi / 3), 1, 0.02);
}

TEST_F(ObjExportTest, MergesObliqueCollinearSegmentsIn3d) {
  EXPECT_EQ(export_and_measure("width unit: 0.01\naxiom: &(33)/(21)+(17)FFFFFFFFFFFFFFFFFFFF").triangle_count,
            20U);
}

TEST_F(ObjExportTest, UsesTurtleCoordinatesRegardlessOfOrbit) {
  const MeshStats mesh_stats =
      export_and_measure("width unit: 0.01\naxiom: F(2)[&F(3)][^F(3)]+F(4)", "--orbit 70,40");
  mesh_stats.expect_bounds({-4, 0, -3}, {0, 2, 3}, 0.01);
}

TEST_F(ObjExportTest, SpheresAndDiscsHaveSpecifiedDiameters) {
  const MeshStats sphere = export_and_measure("axiom: f(5)@O(2)");
  sphere.expect_bounds({-1, 4, -1}, {1, 6, 1}, 1e-5);
  EXPECT_NEAR(sphere.volume / (4 * pi / 3), 1, 0.02);

  const MeshStats disc = export_and_measure("axiom: @o(2)");
  disc.expect_bounds({-1, -1, 0}, {1, 1, 0}, 1e-5);
  EXPECT_NEAR(disc.area / pi, 1, 0.01);
  export_and_measure("axiom: &@o(2)").expect_bounds({-1, 0, -1}, {1, 0, 1}, 1e-5);
}

TEST_F(ObjExportTest, TriangulationPreservesConcavePolygonArea) {
  const std::string concave_polygon = "{f(3)+f(2)+f+f-f-f+f+f(2)}";
  EXPECT_NEAR(export_and_measure("axiom: " + concave_polygon).area, 5, 1e-4);
  EXPECT_NEAR(export_and_measure("axiom: &(33)/(21)" + concave_polygon).area, 5, 1e-4);
}

TEST_F(ObjExportTest, RoundingProducesNoDegenerateOrFlippedFaces) {
  const std::string bush_word = get_stdout("frond derive leafy-bush -n 6");
  EXPECT_GT(export_and_measure("axiom: " + bush_word, "--angle 22.5").area, 1000);
}

TEST_F(ObjExportTest, WritesOneMaterialPerColourToMatchingMtlFile) {
  const MeshStats tiles =
      export_and_measure("axiom: '(255,0,0){f+f+f+f+}ff'(10,128,30){f(2)+f+f(2)+f+}fff'(255,0,0){f+f+f+f+}",
                         "", "two tiles.v2.OBJ");
  EXPECT_THAT(tiles.area_by_colour,
              ElementsAre(Pair("0a801e", DoubleNear(2, 1e-5)), Pair("ff0000", DoubleNear(2, 1e-5))));
  EXPECT_EQ(get_stdout("grep -c newmtl 'two tiles.v2.mtl'"), "2\n");
}

TEST_F(ObjExportTest, MaterialFileNeverOverwritesGrammarFile) {
  write_file(get_path("odd.mtl"), "axiom: F\n");
  expect_failure("frond export odd.mtl -o odd.obj", 1, "'odd.mtl' is the grammar itself");
  EXPECT_EQ(get_stdout("ls -A && cat odd.mtl"), "odd.mtl\naxiom: F\n");
}

TEST_F(ObjExportTest, WritesNeitherFileIfOneWriteFails) {
  expect_failure("mkdir plant.mtl && frond export plant -o plant.obj", 1, "cannot write 'plant.mtl'");
  EXPECT_EQ(get_stdout("rmdir plant.mtl && ls -A"), "");
  expect_failure("trap '' XFSZ; ulimit -f 4000; frond export plant -n 8 -o plant.obj", 1,
                 "cannot write 'plant.obj'");
  EXPECT_EQ(get_stdout("ls -A"), "");
}

}  // namespace
}  // namespace frond

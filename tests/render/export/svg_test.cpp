#include "render/export/svg/svg.hpp"

#include <gmock/gmock.h>

#include "kernels/geometry/geometry_stats.hpp"
#include "kernels/scene/geometry_stream.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/test_grammars.hpp"

namespace frond {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Returns the `d` attribute of each SVG path.
std::vector<std::string> export_path_data(const Grammar& grammar, Generation generation, double angle,
                                          const Camera& camera) {
  DeviceContext& device = get_test_device();
  const PrimitiveBuffers primitives = generate_geometry(device, grammar, {{generation}, {angle}});
  std::string svg;
  write_svg(device, primitives,
            make_render_parameters(primitives, compute_geometry_stats(device, primitives), {}, camera), {},
            [&](std::string_view bytes) { svg += bytes; });
  std::vector<std::string> paths;
  constexpr std::string_view path_prefix = "<path d=\"";
  for (std::size_t offset = svg.find(path_prefix); offset != std::string::npos;
       offset = svg.find(path_prefix, offset)) {
    offset += path_prefix.size();
    paths.push_back(svg.substr(offset, svg.find('"', offset) - offset));
  }
  return paths;
}

// Uses 64 SVG units per turtle step, with the origin at (640, 640).
std::vector<std::string> export_path_data(std::string_view word, double angle) {
  return export_path_data(make_grammar(word), 0, angle, {{100, 100}, {{0, 0}, 20}});
}

TEST(SvgPathTest, MergesCollinearSegments) {
  EXPECT_THAT(export_path_data("FFF+FF-+F", 90), ElementsAre("m640 640v-192h-192"));
  EXPECT_THAT(export_path_data("-FF[]F", 30), ElementsAre("m640 640 96-166"));
}

TEST(SvgPathTest, PreservesGapsReversalsAndBranches) {
  EXPECT_THAT(export_path_data("FfF", 90), ElementsAre("m640 640v-64m0-64v-64"));
  EXPECT_THAT(export_path_data("FF|F", 90), ElementsAre("m640 640v-128 64"));
  EXPECT_THAT(export_path_data("F[+F]F", 90), ElementsAre("m640 640v-64h-64m64 0v-64"));
  EXPECT_THAT(export_path_data("[F]F", 90), ElementsAre("m640 640v-64m0 64v-64"));
}

TEST(SvgPathTest, ClipsToView) {
  EXPECT_THAT(export_path_data(repeat_string("F", 50) + "+F", 90), ElementsAre("m640 640v-653"));
  EXPECT_THAT(export_path_data(repeat_string("f", 50) + "F", 90), IsEmpty());
}

TEST(SvgPathTest, MergesDiagonalLineOfOneMillionSegments) {
  const Camera camera{{100, 100}, {{0, 0}, 1 << 22}};
  EXPECT_THAT(export_path_data(make_grammar("+F", {{'F', "FF"}}), 20, 30, camera),
              ElementsAre("m4194304 4194304-1048576-1816187"));
}

}  // namespace
}  // namespace frond

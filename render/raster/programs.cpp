#include "render/raster/programs.hpp"

#include "kernels/runtime/programs.hpp"

namespace frond {
namespace {

Program make_render_program(const char* name, std::initializer_list<std::string_view> files) {
  Program program = make_program(name, {"view_transform.cl"});
  for (const std::string_view file : files) program.sources.push_back({file, get_render_files().at(file)});
  return program;
}

}  // namespace

Kernel get_coverage_kernel(const char* name) {
  static const Program program = make_render_program(
      "line rasteriser",
      {"raster_layouts.h", "lanes.cl", "raster_uniforms.cl", "subpixel_coverage.cl", "line_coverage.cl"});
  return {program, name, Stage::raster};
}

Kernel get_visibility_kernel(const char* name) {
  static const Program program = make_render_program(
      "shape rasteriser", {"raster_layouts.h", "shading.h", "lanes.cl", "raster_uniforms.cl", "shapes.cl",
                           "polygon_bounds.cl", "visibility_buffer.cl", "load_balance.cl"});
  return {program, name, Stage::raster};
}

}  // namespace frond

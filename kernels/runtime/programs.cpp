#include "kernels/runtime/programs.hpp"

#include <fmt/format.h>

namespace frond {

Program make_program(std::string name, const std::vector<std::string_view>& files,
                     const FeatureMacros& macros) {
  Program program{std::move(name), {}};
  const auto add_source = [&](std::string_view file) {
    program.sources.push_back({file, get_kernel_files().at(file)});
  };
  for (const std::string_view file :
       {"layouts.h", "operations.h", "selection_layouts.h", "geometry_layouts.h", "turtle_layouts.h",
        "group.cl", "rounding.cl", "chunks.cl"})
    add_source(file);
  for (const std::string_view file : files) add_source(file);
  for (const auto& [macro, is_enabled] : macros)
    program.defines += fmt::format(" -D{}={:d}", macro, is_enabled);
  return program;
}

const Program& get_core_program() {
  static const Program program = make_program(
      "engine",
      {"scan.cl", "count.cl", "scatter.cl", "scatter_short.cl", "histogram.cl", "chunk_analysis.cl",
       "double_float.cl", "heading.cl", "pose_2d.cl", "attributes.cl", "turtle.cl", "output_staging.cl",
       "bracket_scan.cl", "expansion.cl", "view_transform.cl", "view_slice.cl", "geometry_stats.cl"},
      {{"AMOUNTS", false}, {"TWO_HEADINGS", false}, {"ATTRIBUTES", false}, {"NON_ASSOCIATIVE", false}});
  return program;
}

}  // namespace frond

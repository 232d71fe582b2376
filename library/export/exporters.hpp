#pragma once

#include <functional>
#include <string>

#include "library/export/export_layout.hpp"
#include "library/io/output_set.hpp"

namespace frond {

// What an exporter needs to write one scene.
struct ExportRequest {
  const Model& model;
  const Scene& scene;
  const ExportOptions& options;
  const std::filesystem::path& path;
  const ByteSink& sink;  // for `path`
  OutputSet& files;      // for companion files
  const std::function<void(const std::string&)>& add_note;
  ExportLayout layout{};   // unused for a mesh format, which has no camera
  std::string metadata{};  // encoded; empty unless it is to be embedded
};

using Exporter = void (*)(const ExportRequest&);

Exporter get_exporter(ExportFormat format);

}  // namespace frond

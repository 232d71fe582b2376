#pragma once

#include <optional>

#include "frond/export.hpp"
#include "render/view/page_layout.hpp"
#include "render/view/scene_view.hpp"

namespace frond {

struct ExportLayout {
  RenderParameters render_parameters;  // on a page, for the area inside the margins
  std::optional<PageLayout> page_layout{};
  double pen_width = 0;  // for a plotter, in pixels
};

// Throws ArgumentError, with a message for the user, for a view that is too narrow or an invalid
// page.
ExportLayout compute_export_layout(const Scene& scene, const Bounds& view_bounds,
                                   const RenderSettings& render_settings, const ExportOptions& options,
                                   ExportFormat format);

}  // namespace frond

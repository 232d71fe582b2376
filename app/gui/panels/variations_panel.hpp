#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "app/gui/panels/thumbnail_tiles.hpp"
#include "app/gui/workspace/variation_axis.hpp"
#include "app/gui/workspace/workspace.hpp"

namespace frond::gui {

// Thumbnails for twelve seeds, or twelve values of the angle or of a constant.
class VariationsPanel {
 public:
  // Returns true if a variation was applied.
  bool show(UiContext& ui, Workspace& workspace, ScreenRect rect);

 private:
  void show_axis_controls(UiContext& ui, const ScreenRect& rect);
  void update_grid(Workspace& workspace);

  std::shared_ptr<const Model> model_;
  std::uint64_t document_id_ = 0;
  std::vector<VariationAxis> axes_;
  VariationAxis axis_;
  std::optional<VariationAxis> grid_axis_;
  Orbit orbit_;
  ThumbnailTextures textures_;
};

}  // namespace frond::gui

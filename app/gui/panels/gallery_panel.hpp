#pragma once

#include <SFML/Graphics/Texture.hpp>
#include <map>
#include <string>

#include "app/gui/panels/thumbnail_tiles.hpp"
#include "app/gui/workspace/workspace.hpp"

namespace frond::gui {

// Shows the entries of the last opened library, then the bundled grammars.
class GalleryPanel {
 public:
  // Returns true if a grammar was selected.
  bool show(UiContext& ui, Workspace& workspace, const ScreenRect& rect);

 private:
  bool show_library_entries(UiContext& ui, Workspace& workspace);
  bool show_bundled_grammars(UiContext& ui, Workspace& workspace);

  std::string search_text_;
  ThumbnailTextures entry_textures_;
  std::map<std::string, sf::Texture> bundled_textures_;
};

}  // namespace frond::gui

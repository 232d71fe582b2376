#pragma once

#include <SFML/Graphics/Texture.hpp>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "app/gui/viewport/thumbnail_grid.hpp"
#include "app/gui/widgets/ui_context.hpp"

namespace frond::gui {

inline constexpr float tile_gap = 14;
inline constexpr float caption_height = 26;

// By index in a ThumbnailGrid, the image that was last uploaded and its texture.
using ThumbnailTextures = std::map<std::size_t, std::pair<std::shared_ptr<const Image>, sf::Texture>>;

// Tiles wrap into rows. Both overloads return true if the tile was clicked. `get_texture` is called only if
// the tile is visible.
bool show_tile(UiContext& ui, const std::string& label, float tile_size, bool is_current,
               const std::function<const sf::Texture*()>& get_texture, const std::string& error_message = {});
bool show_tile(UiContext& ui, ThumbnailGrid& grid, ThumbnailTextures& textures, std::size_t index,
               float tile_size, bool is_current);

}  // namespace frond::gui

#include "app/gui/panels/gallery_panel.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "app/gui/platform/assets.hpp"

namespace frond::gui {
namespace {

// Returns the tile size nearest to `preferred_size` for which a row fills the window's width.
float compute_tile_size(const UiContext& ui, float preferred_size) {
  const float width = ImGui::GetContentRegionAvail().x + ui.to_pixels(tile_gap);
  return std::max(
      std::floor(width / std::max(std::round(width / (preferred_size + ui.to_pixels(tile_gap))), 1.0F)) -
          ui.to_pixels(tile_gap),
      16.0F);
}

// Returns the leading comment lines of `text`, without their "# " prefixes.
std::string extract_description(std::string_view text) {
  std::string description;
  for (; text.starts_with("# "); text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1))
    description.append(description.empty() ? "" : "\n").append(text.substr(2, text.find('\n') - 2));
  return description;
}

bool contains_ignoring_case(const std::string& text, const std::string& substring) {
  return strcasestr(text.c_str(), substring.c_str()) != nullptr;
}

}  // namespace

bool GalleryPanel::show_library_entries(UiContext& ui, Workspace& workspace) {
  ThumbnailGrid& grid = workspace.library_grid;
  if (grid.get_thumbnails().empty()) return false;
  ui.show_heading(std::filesystem::path(grid.get_source().name).filename().string());
  const float tile_size = compute_tile_size(ui, ui.to_pixels(150));
  const std::string current_entry = workspace.get_model() ? workspace.get_model()->entry : "";
  std::optional<std::string> selected;
  for (std::size_t index = 0; index < grid.get_thumbnails().size(); ++index) {
    const std::string& name = grid.get_thumbnails()[index].label;
    if (contains_ignoring_case(name, search_text_) &&
        show_tile(ui, grid, entry_textures_, index, tile_size, name == current_entry))
      selected = name;
  }
  ImGui::NewLine();
  ui.show_heading("Bundled with frond");
  if (selected) workspace.open_entry(*selected);
  return selected.has_value();
}

bool GalleryPanel::show_bundled_grammars(UiContext& ui, Workspace& workspace) {
  // Limit the texture loads per frame, so that the first frame is not delayed.
  int remaining_load_count = 4;
  const float tile_size = compute_tile_size(ui, ui.to_pixels(150));
  const Source& origin = workspace.get_document().get_origin();
  std::optional<std::string> selected;
  for (const std::string& name : list_bundled_names()) {
    const std::string description = extract_description(load_bundled_source(name).bytes);
    if (!contains_ignoring_case(name, search_text_) && !contains_ignoring_case(description, search_text_))
      continue;
    const auto get_texture = [&]() -> const sf::Texture* {
      ui.show_tooltip(description);
      if (const auto loaded = bundled_textures_.find(name); loaded != bundled_textures_.end())
        return &loaded->second;
      const auto png = get_asset_files().find(name + ".png");
      if (png == get_asset_files().end() || remaining_load_count-- <= 0) return nullptr;
      sf::Texture& texture = bundled_textures_[name];
      texture.loadFromMemory(png->second.data(), png->second.size());
      texture.setSmooth(true);
      texture.generateMipmap();
      return &texture;
    };
    const ImGuiScope id = push_id(name.c_str());
    if (show_tile(ui, name, tile_size, !origin.path && origin.name == name, get_texture)) selected = name;
  }
  ImGui::NewLine();
  if (selected) workspace.document_controller.open_source(load_bundled_source(*selected));
  return selected.has_value();
}

bool GalleryPanel::show(UiContext& ui, Workspace& workspace, const ScreenRect& rect) {
  ScreenRect remaining = rect;
  {
    const ImGuiScope panel =
        ui.begin_panel("search", remaining.cut_top(ui.to_pixels(44)), {18, 9}, ImGuiWindowFlags_NoScrollbar);
    ImGui::AlignTextToFramePadding();
    ui.show_text("Pick one to start from.", colours::secondary_text);
    UiContext::align_right(ui.to_pixels(220));
    ui.show_text_input("search", search_text_, ui.to_pixels(220), "Search");
  }

  const ImGuiScope panel =
      ui.begin_panel("gallery", remaining, {18, 6}, ImGuiWindowFlags_AlwaysVerticalScrollbar);
  const bool is_entry_selected = show_library_entries(ui, workspace);
  const bool is_bundled_selected = show_bundled_grammars(ui, workspace);
  return is_entry_selected || is_bundled_selected;
}

}  // namespace frond::gui

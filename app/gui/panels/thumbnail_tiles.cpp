#include "app/gui/panels/thumbnail_tiles.hpp"

#include <algorithm>
#include <cmath>

#include "app/gui/panels/canvas.hpp"

namespace frond::gui {

bool show_tile(UiContext& ui, const std::string& label, float tile_size, bool is_current,
               const std::function<const sf::Texture*()>& get_texture, const std::string& error_message) {
  if (ImGui::GetCursorPosX() > ImGui::GetCursorStartPos().x && ImGui::GetContentRegionAvail().x < tile_size)
    ImGui::NewLine();
  const bool is_clicked =
      ImGui::InvisibleButton("tile", {tile_size, tile_size + ui.to_pixels(caption_height)});
  ui.record_item_rect("tile " + label);
  if (ImGui::IsItemVisible()) {
    const ScreenRect rect = get_last_item_rect();
    const ImVec2 top_left(rect.left, rect.top);
    const ImVec2 bottom_right(rect.right, rect.top + tile_size);
    const float rounding = ui.to_pixels(6);
    const float border_width = ui.to_pixels(3);
    const bool is_highlighted = ImGui::IsItemHovered() || is_current;
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (is_highlighted)
      draw_list.AddRectFilled({top_left.x - border_width, top_left.y - border_width},
                              {bottom_right.x + border_width, bottom_right.y + border_width},
                              colours::bright_accent, rounding + border_width);
    if (const sf::Texture* texture = get_texture()) {
      draw_list.AddImageRounded(ImGuiSfmlBackend::get_texture_id(*texture), top_left, bottom_right, {0, 0},
                                {1, 1}, IM_COL32_WHITE, rounding);
    } else {
      draw_list.AddRectFilled(top_left, bottom_right,
                              error_message.empty() ? colours::raised_background : colours::error_background,
                              rounding);
    }
    draw_list.PushClipRect(top_left, {rect.right, rect.bottom}, true);
    const float inset = ui.to_pixels(8);
    draw_list.AddText(ImGui::GetFont(), ImGui::GetFontSize(), {top_left.x + inset, top_left.y + inset},
                      colours::error, error_message.c_str(), nullptr, tile_size - 2 * inset);
    const float indent = std::max(std::round((tile_size - ImGui::CalcTextSize(label.c_str()).x) / 2), 0.0F);
    draw_list.AddText({rect.left + indent, bottom_right.y + ui.to_pixels(5)},
                      is_highlighted ? colours::bright_accent : colours::text, label.c_str());
    draw_list.PopClipRect();
  }
  ImGui::SameLine(0, ui.to_pixels(tile_gap));
  return is_clicked;
}

bool show_tile(UiContext& ui, ThumbnailGrid& grid, ThumbnailTextures& textures, std::size_t index,
               float tile_size, bool is_current) {
  const Thumbnail& thumbnail = grid.get_thumbnails()[index];
  const auto get_texture = [&]() -> const sf::Texture* {
    grid.request_thumbnail(index, static_cast<std::uint32_t>(tile_size));
    if (!thumbnail.image) return nullptr;
    auto& [uploaded_image, texture] = textures[index];
    if (std::exchange(uploaded_image, thumbnail.image) != thumbnail.image)
      upload_texture(texture, *thumbnail.image);
    texture.setSmooth(true);
    return &texture;
  };
  const ImGuiScope id = push_id(static_cast<int>(index));
  return show_tile(ui, thumbnail.label, tile_size, is_current, get_texture, thumbnail.error_message);
}

}  // namespace frond::gui

#include "app/gui/widgets/theme.hpp"

#include <array>
#include <utility>
#include <vector>

namespace frond::gui {

ImU32 get_token_colour(TokenKind token_kind) {
  // Indexed by TokenKind.
  constexpr std::array<ImU32, 9> token_colours{colours::text,
                                               IM_COL32(122, 143, 131, 255),
                                               IM_COL32(125, 184, 232, 255),
                                               IM_COL32(235, 178, 126, 255),
                                               IM_COL32(238, 140, 160, 255),
                                               IM_COL32(128, 216, 150, 255),
                                               IM_COL32(236, 210, 116, 255),
                                               IM_COL32(190, 166, 240, 255),
                                               IM_COL32(110, 210, 208, 255)};
  return token_colours.at(static_cast<std::size_t>(token_kind));
}

void apply_theme(float scale) {
  ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
  style.WindowPadding = {12, 10};
  style.WindowBorderSize = 0;
  style.WindowMinSize = {1, 1};
  style.FramePadding = {9, 4};
  style.ItemSpacing = {8, 6};
  style.FrameRounding = 5;
  style.PopupRounding = 7;
  style.ScrollbarSize = 11;
  style.DisplaySafeAreaPadding = {0, 0};
  style.ScaleAllSizes(scale);

  const std::vector<std::pair<ImU32, std::vector<ImGuiCol>>> slots_by_colour{
      {0, {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg, ImGuiCol_MenuBarBg}},
      {IM_COL32(6, 9, 8, 150), {ImGuiCol_ModalWindowDimBg}},
      {colours::raised_background, {ImGuiCol_PopupBg}},
      {colours::field_background, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator}},
      {colours::field_hovered,
       {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
        ImGuiCol_Border, ImGuiCol_ScrollbarGrab, ImGuiCol_ScrollbarGrabHovered}},
      {colours::selection, {ImGuiCol_Header}},
      {colours::accent,
       {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg, ImGuiCol_ScrollbarGrabActive}},
      {colours::bright_accent, {ImGuiCol_CheckMark}},
      {colours::text, {ImGuiCol_Text}},
      {colours::secondary_text, {ImGuiCol_TextDisabled}}};
  for (const auto& [colour, slots] : slots_by_colour) {
    for (const ImGuiCol slot : slots) style.Colors[slot] = ImGui::ColorConvertU32ToFloat4(colour);
  }
}

}  // namespace frond::gui

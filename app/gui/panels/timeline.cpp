#include "app/gui/panels/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "language/source/number_format.hpp"

namespace frond::gui {

std::optional<std::uint64_t> get_current_symbol_index(const ViewportController& viewport) {
  return viewport.get_turtle_step().value_or(0) > 0 ? std::optional(*viewport.get_turtle_step() - 1)
                                                    : std::nullopt;
}

bool show_symbol(const UiContext& ui, const FormattedSymbol& symbol, ImVec2 corner, bool is_current) {
  const ImVec2 size = ImGui::CalcTextSize(symbol.text.c_str());
  const ImVec2 top_left(corner.x - ui.to_pixels(1), corner.y - ui.to_pixels(1));
  const ImVec2 bottom_right(corner.x + size.x + ui.to_pixels(1), corner.y + size.y + ui.to_pixels(2));
  const bool is_hovered =
      ImGui::IsWindowHovered() &&
      ImGui::IsMouseHoveringRect({corner.x, top_left.y}, {corner.x + size.x, bottom_right.y});
  ImDrawList& draw_list = *ImGui::GetWindowDrawList();
  if (is_current || is_hovered)
    draw_list.AddRectFilled(top_left, bottom_right, is_current ? colours::turtle : colours::field_hovered,
                            ui.to_pixels(2));
  draw_list.AddText(corner,
                    is_current ? colours::inset_background : get_token_colour(get_token_kind(symbol.command)),
                    symbol.text.c_str());
  return is_hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Left);
}

void show_word_strip(UiContext& ui, Workspace& workspace, const ScreenRect& rect) {
  const ImGuiScope panel =
      ui.begin_panel("tape", rect, {0, 0}, ImGuiWindowFlags_NoScrollbar, colours::inset_background);
  const ImGuiScope font = ui.push_font(FontRole::code);
  const std::optional<std::uint64_t> current_index = get_current_symbol_index(workspace.viewport);
  const WordPage& page = workspace.inspector.get_page(workspace.viewport.get_derivation_request(), true,
                                                      current_index.value_or(0));
  const float gap = ui.to_pixels(3);
  const auto get_width = [&](std::size_t index) {
    return ImGui::CalcTextSize(page.symbols[index].text.c_str()).x + gap;
  };
  // During playback, the page may lag behind the turtle.
  std::size_t index =
      std::min(std::max(current_index.value_or(0), page.first_index) - page.first_index, page.symbols.size());
  float left = std::round((rect.left + rect.right) / 2);
  while (index > 0 && left > rect.left) left -= get_width(--index);
  while (index < page.symbols.size() && left < rect.right) {
    const ImVec2 corner(left, std::round((rect.top + rect.bottom - ImGui::GetFontSize()) / 2));
    if (show_symbol(ui, page.symbols[index], corner, page.first_index + index == current_index))
      workspace.playback.seek(page.first_index + index + 1);
    left += get_width(index++);
  }
}

void show_timeline(UiContext& ui, Workspace& workspace, const ScreenRect& rect) {
  Playback& playback = workspace.playback;
  const bool is_stepping_turtle = workspace.viewport.get_turtle_step().has_value();
  const ImGuiScope panel = ui.begin_panel("timeline", rect, {10, 8}, no_scroll_flags);
  ImGui::BeginDisabled(!workspace.get_model());
  if (const auto mode = ui.show_segmented_control(std::array{"Growth", "Turtle"}, is_stepping_turtle ? 1 : 0))
    playback.set_turtle_stepping(*mode == 1);
  ImGui::SameLine();
  if (ui.show_button(Icon::back, "back")) playback.step_once(false);
  ImGui::SameLine(0, ui.to_pixels(2));
  if (ui.show_button(playback.is_playing() ? Icon::pause : Icon::play, "play"))
    playback.toggle_playing(Clock::now());
  ui.show_tooltip(is_stepping_turtle ? "Walk the turtle along the word (Space)"
                                     : "Play through the generations (Space)");
  ImGui::SameLine(0, ui.to_pixels(2));
  if (ui.show_button(Icon::forward, "forward")) playback.step_once(true);
  ImGui::SameLine();

  const auto format_caption = [&](std::uint64_t position) {
    return fmt::format("{} / {}", format_count(position), format_count(playback.get_end_position()));
  };
  const float spacing = ImGui::GetStyle().ItemSpacing.x;
  const float fit_width = ui.to_pixels(52);
  const float reserved_width =
      ImGui::CalcTextSize(format_caption(playback.get_end_position()).c_str()).x + fit_width + 3 * spacing;
  const auto end_position = static_cast<double>(playback.get_end_position());
  const double fraction = end_position > 0 ? static_cast<double>(playback.get_position()) / end_position : 1;
  if (const auto dragged = ui.show_slider_track("timeline", std::min(fraction, 1.0),
                                                ImGui::GetContentRegionAvail().x - reserved_width)) {
    const auto position = static_cast<std::uint64_t>(std::round(dragged->value * end_position));
    if (position != playback.get_position()) playback.seek(position);
  }
  ImGui::SameLine();
  ui.show_text(format_caption(playback.get_position()), colours::secondary_text);
  UiContext::align_right(fit_width);
  if (ui.show_button("Fit", workspace.viewport.is_fitted() ? ButtonStyle::flat : ButtonStyle::normal,
                     fit_width, "Show the whole drawing (F)"))
    workspace.viewport.fit_view();
  ImGui::EndDisabled();
}

}  // namespace frond::gui

#include "app/gui/widgets/ui_context.hpp"

#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>

namespace frond::gui {
namespace {

constexpr float label_width = 104;

void draw_icon(Icon icon, ImVec2 centre, float size, ImU32 colour) {
  ImDrawList& draw_list = *ImGui::GetWindowDrawList();
  const auto to_screen = [&](float x, float y) { return ImVec2(centre.x + x * size, centre.y + y * size); };
  const auto draw_bar = [&](float from, float to, float half_height) {
    draw_list.AddRectFilled(to_screen(from, -half_height), to_screen(to, half_height), colour);
  };
  switch (icon) {
    case Icon::play:
      draw_list.AddTriangleFilled(to_screen(-0.7F, -1), to_screen(1, 0), to_screen(-0.7F, 1), colour);
      break;
    case Icon::pause:
      draw_bar(-0.8F, -0.2F, 0.9F);
      draw_bar(0.2F, 0.8F, 0.9F);
      break;
    case Icon::back:
      draw_list.AddTriangleFilled(to_screen(0.7F, -0.75F), to_screen(0.7F, 0.75F), to_screen(-0.4F, 0),
                                  colour);
      draw_bar(-0.8F, -0.45F, 0.75F);
      break;
    case Icon::forward:
      draw_list.AddTriangleFilled(to_screen(-0.7F, -0.75F), to_screen(0.4F, 0), to_screen(-0.7F, 0.75F),
                                  colour);
      draw_bar(0.45F, 0.8F, 0.75F);
      break;
  }
}

}  // namespace

ScreenRect ScreenRect::cut_left(float size) {
  const ScreenRect strip{left, top, std::min(left + size, right), bottom};
  left = strip.right;
  return strip;
}

ScreenRect ScreenRect::cut_right(float size) {
  const ScreenRect strip{std::max(right - size, left), top, right, bottom};
  right = strip.left;
  return strip;
}

ScreenRect ScreenRect::cut_top(float size) {
  const ScreenRect strip{left, top, right, std::min(top + size, bottom)};
  top = strip.bottom;
  return strip;
}

ScreenRect ScreenRect::cut_bottom(float size) {
  const ScreenRect strip{left, std::max(bottom - size, top), right, bottom};
  bottom = strip.top;
  return strip;
}

ScreenRect get_last_item_rect() {
  return {ImGui::GetItemRectMin().x, ImGui::GetItemRectMin().y, ImGui::GetItemRectMax().x,
          ImGui::GetItemRectMax().y};
}

void begin_inset_child(const char* name, ImVec2 size, ImGuiWindowFlags flags) {
  ImGui::PushStyleColor(ImGuiCol_ChildBg, colours::inset_background);
  ImGuiSfmlBackend::begin_child(name, size, flags);
  ImGui::PopStyleColor();
}

std::string get_control_name(const std::string& label) {
  const std::size_t separator_offset = label.find("##");
  return separator_offset == std::string::npos ? label : label.substr(separator_offset + 2);
}

std::string capitalise_first_letter(std::string message) {
  if (!message.empty()) message[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(message[0])));
  return message;
}

void UiContext::begin_frame() {
  item_rects.clear();
  is_tooltip_pending_ = false;
  const ImVec2 pointer_delta = ImGuiSfmlBackend::get_pointer_state().delta;
  if (pointer_delta.x != 0 || pointer_delta.y != 0) hover_start_time_ = ImGui::GetTime();
  if (ImGui::IsAnyMouseDown() || backend.get_keystroke()) hover_start_time_.reset();
}

float UiContext::to_pixels(float unscaled) const { return std::round(unscaled * scale); }

ImGuiScope UiContext::begin_panel(const char* name, const ScreenRect& rect, ImVec2 padding,
                                  ImGuiWindowFlags flags, ImU32 background_colour) const {
  ImGui::SetNextWindowPos({rect.left, rect.top});
  ImGui::SetNextWindowSize({std::max(rect.get_width(), 1.0F), std::max(rect.get_height(), 1.0F)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {to_pixels(padding.x), to_pixels(padding.y)});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, background_colour);
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
  return ImGuiScope(ImGui::End);
}

void UiContext::record_item_rect(const std::string& name) {
  if (ImGui::IsItemVisible()) item_rects[name] = get_last_item_rect();
}

void UiContext::show_text(std::string_view text, ImU32 colour, FontRole font) const {
  const ImGuiScope font_scope = push_font(font);
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextUnformatted(text.data(), text.data() + text.size());
  ImGui::PopStyleColor();
}

void UiContext::show_wrapped_text(std::string_view text, ImU32 colour, FontRole font) const {
  ImGui::PushTextWrapPos();
  show_text(text, colour, font);
  ImGui::PopTextWrapPos();
}

void UiContext::show_heading(std::string_view text) const {
  ImGui::Dummy({0, to_pixels(2)});
  show_text(text, colours::text, FontRole::bold);
}

void UiContext::show_right_aligned_text(const std::string& text, ImU32 colour, FontRole font) const {
  const ImGuiScope font_scope = push_font(font);
  align_right(ImGui::CalcTextSize(text.c_str()).x);
  show_text(text, colour, font);
}

void UiContext::show_label(std::string_view text) {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  ImGui::Dummy({to_pixels(label_width), ImGui::GetFrameHeight()});
  const bool is_clipped =
      ImGui::CalcTextSize(text.data(), text.data() + text.size()).x > to_pixels(label_width);
  if (is_clipped) show_tooltip(text);
  ImDrawList& draw_list = *ImGui::GetWindowDrawList();
  draw_list.PushClipRect(start, ImGui::GetItemRectMax(), true);
  draw_list.AddText({start.x, start.y + ImGui::GetStyle().FramePadding.y}, ImGui::GetColorU32(ImGuiCol_Text),
                    text.data(), text.data() + text.size());
  draw_list.PopClipRect();
  ImGui::SameLine();
}

void UiContext::show_tooltip(std::string_view text) {
  constexpr double delay_seconds = 0.4;
  if (!ImGui::IsItemHovered() || !hover_start_time_) return;
  is_tooltip_pending_ = ImGui::GetTime() - *hover_start_time_ < delay_seconds;
  if (is_tooltip_pending_) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(to_pixels(420));
  show_text(text);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void UiContext::align_right(float width) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(ImGui::GetContentRegionAvail().x - width, 0.0F));
}

float UiContext::get_button_width(std::string_view label) {
  return ImGui::CalcTextSize(label.data(), label.data() + label.size(), true).x +
         2 * ImGui::GetStyle().FramePadding.x;
}

bool UiContext::show_button(const std::string& label, ButtonStyle style, float width,
                            std::string_view tooltip) {
  const bool is_primary = style == ButtonStyle::primary;
  const ImU32 idle_colour = style == ButtonStyle::flat ? 0 : colours::field_background;
  ImGui::PushStyleColor(ImGuiCol_Button, is_primary ? colours::accent : idle_colour);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                        is_primary ? colours::accent_hovered : colours::field_hovered);
  const bool is_clicked = ImGui::Button(label.c_str(), {width, 0});
  ImGui::PopStyleColor(2);
  record_item_rect(get_control_name(label));
  if (!tooltip.empty()) show_tooltip(tooltip);
  return is_clicked;
}

bool UiContext::show_button(Icon icon, const std::string& name) {
  const bool is_play_button = icon == Icon::play || icon == Icon::pause;
  const bool is_clicked = show_button("##" + name, is_play_button ? ButtonStyle::primary : ButtonStyle::flat,
                                      to_pixels(is_play_button ? 38 : 26));
  const ScreenRect rect = get_last_item_rect();
  draw_icon(icon, {(rect.left + rect.right) / 2, (rect.top + rect.bottom) / 2}, to_pixels(6),
            ImGui::GetColorU32(ImGuiCol_Text));
  return is_clicked;
}

bool UiContext::show_toggle(const std::string& label, bool is_on) {
  ImGui::PushStyleColor(ImGuiCol_Text, is_on ? colours::bright_accent : colours::secondary_text);
  const bool is_clicked = show_button(label, is_on ? ButtonStyle::normal : ButtonStyle::flat);
  ImGui::PopStyleColor();
  return is_clicked;
}

std::optional<std::size_t> UiContext::show_segmented_control(std::span<const char* const> labels,
                                                             std::optional<std::size_t> selected_index) {
  std::optional<std::size_t> clicked_index;
  for (std::size_t index = 0; index < labels.size(); ++index) {
    if (index > 0) ImGui::SameLine(0, to_pixels(2));
    if (show_toggle(labels[index], index == selected_index)) clicked_index = index;
  }
  return clicked_index;
}

ScreenRect UiContext::show_invisible_button(const std::string& name, ImVec2 size, ImGuiButtonFlags flags) {
  ImGui::InvisibleButton(name.c_str(), {std::max(size.x, 1.0F), std::max(size.y, 1.0F)}, flags);
  record_item_rect(name);
  return get_last_item_rect();
}

bool UiContext::begin_combo(const std::string& name, const char* preview, float width,
                            ImGuiComboFlags flags) {
  ImGui::SetNextItemWidth(width);
  const bool is_open = ImGui::BeginCombo(("##" + name).c_str(), preview, flags);
  if (!is_open) record_item_rect(name);
  return is_open;
}

bool UiContext::show_checkbox(const std::string& label, bool& is_checked) {
  const bool is_changed = ImGui::Checkbox(label.c_str(), &is_checked);
  record_item_rect(get_control_name(label));
  return is_changed;
}

bool UiContext::show_text_input(const std::string& name, std::string& text, float width, const char* hint) {
  ImGui::SetNextItemWidth(width);
  ImGui::InputTextWithHint(("##" + name).c_str(), hint, &text, ImGuiInputTextFlags_AutoSelectAll);
  record_item_rect(name);
  return ImGui::IsItemDeactivated() && is_key_pressed(Keys::Enter);
}

std::optional<std::string> UiContext::show_deferred_input(const std::string& name,
                                                          const std::string& current_text, float width) {
  const ImGuiID id = ImGui::GetID(name.c_str());
  const auto typed = pending_inputs_.extract(id);
  std::string text = typed ? typed.mapped() : current_text;
  show_text_input(name, text, width);
  if (ImGui::IsItemActive()) pending_inputs_[id] = text;
  return ImGui::IsItemDeactivatedAfterEdit() && text != current_text ? std::optional(text) : std::nullopt;
}

std::optional<double> UiContext::show_number_input(const std::string& name, double value, float width) {
  const std::optional<std::string> text = show_deferred_input(name, fmt::format("{:.7g}", value), width);
  if (!text || text->empty()) return std::nullopt;
  char* end = nullptr;
  const double parsed = std::strtod(text->c_str(), &end);
  return *end == '\0' && std::isfinite(parsed) ? std::optional(parsed) : std::nullopt;
}

// Draws a thin track with a round knob, which ImGui's slider styles do not support.
std::optional<SliderChange> UiContext::show_slider_track(const std::string& name, double fraction,
                                                         float width) {
  const float radius = to_pixels(7);
  const ScreenRect rect = show_invisible_button(name, {std::max(width, 4 * radius), ImGui::GetFrameHeight()});
  const float left = rect.left + radius;
  const float right = rect.right - radius;
  const float centre_y = (rect.top + rect.bottom) / 2;
  const float knob_x = std::lerp(left, right, static_cast<float>(fraction));

  std::optional<SliderChange> change;
  const PointerState pointer = ImGuiSfmlBackend::get_pointer_state();
  const double pointer_value = std::clamp((pointer.position.x - left) / (right - left), 0.0F, 1.0F);
  if (ImGui::IsItemActivated()) {
    change = {std::abs(pointer.position.x - knob_x) <= radius ? fraction : pointer_value,
              UndoMergeMode::new_step};
  } else if (ImGui::IsItemActive() && pointer.delta.x != 0) {
    change = {pointer_value, UndoMergeMode::merge};
  }

  const float half_thickness = to_pixels(2);
  const bool is_highlighted = ImGui::IsItemHovered() || ImGui::IsItemActive();
  ImDrawList& draw_list = *ImGui::GetWindowDrawList();
  const ImVec2 start(rect.left, centre_y - half_thickness);
  draw_list.AddRectFilled(start, {rect.right, centre_y + half_thickness},
                          ImGui::GetColorU32(colours::field_hovered), half_thickness);
  draw_list.AddRectFilled(start, {knob_x, centre_y + half_thickness},
                          ImGui::GetColorU32(colours::accent_hovered), half_thickness);
  draw_list.AddCircleFilled({knob_x, centre_y}, radius,
                            ImGui::GetColorU32(is_highlighted ? colours::text : colours::bright_accent), 20);
  return change;
}

std::optional<SliderChange> UiContext::show_slider_track(const std::string& name, double value,
                                                         const SliderRange& range, float width) {
  const double fraction = range.to_fraction(value);
  const std::optional<SliderChange> pointer_value = show_slider_track(name, fraction, width);
  if (!pointer_value) return std::nullopt;
  // Pressing on the knob does not change the value, but starts a new undo step.
  if (pointer_value->merge_mode == UndoMergeMode::new_step && pointer_value->value == fraction)
    return SliderChange{value, UndoMergeMode::new_step};
  const SliderChange change{range.to_value(pointer_value->value), pointer_value->merge_mode};
  if (change.merge_mode == UndoMergeMode::merge && change.value == value) return std::nullopt;
  return change;
}

std::optional<SliderChange> UiContext::show_slider(const std::string& label, double value,
                                                   const SliderRange& range) {
  const float field_width = to_pixels(76);
  const std::string name = get_control_name(label);
  show_label(label.substr(0, label.find("##")));
  std::optional<SliderChange> change =
      show_slider_track(name + " slider", value, range,
                        ImGui::GetContentRegionAvail().x - field_width - ImGui::GetStyle().ItemSpacing.x);
  ImGui::SameLine();
  if (const std::optional<double> typed = show_number_input(name, value, field_width))
    change = {*typed, UndoMergeMode::new_step};
  return change;
}

}  // namespace frond::gui

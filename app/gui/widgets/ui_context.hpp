#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "app/gui/document/slider_range.hpp"
#include "app/gui/document/text_buffer.hpp"
#include "app/gui/platform/imgui_sfml_backend.hpp"
#include "app/gui/widgets/theme.hpp"

namespace frond::gui {

inline constexpr ImGuiWindowFlags no_scroll_flags =
    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

// In window pixels.
struct ScreenRect {
  float left = 0;
  float top = 0;
  float right = 0;
  float bottom = 0;

  [[nodiscard]] float get_width() const { return right - left; }
  [[nodiscard]] float get_height() const { return bottom - top; }
  // These remove a strip of `size` pixels from the rectangle, and return it.
  ScreenRect cut_left(float size);
  ScreenRect cut_right(float size);
  ScreenRect cut_top(float size);
  ScreenRect cut_bottom(float size);

  bool operator==(const ScreenRect&) const = default;
};

ScreenRect get_last_item_rect();

// Calls `close`, the counterpart of an ImGui Begin or Push function, at the end of a C++ scope.
class [[nodiscard]] ImGuiScope {
 public:
  explicit ImGuiScope(void (*close)()) : close_(close) {}
  // An exception abandons the frame, and ImGui would abort on the inner calls that it left unmatched.
  ~ImGuiScope() {
    if (std::uncaught_exceptions() == 0) close_();
  }
  ImGuiScope(const ImGuiScope&) = delete;
  ImGuiScope& operator=(const ImGuiScope&) = delete;

 private:
  void (*close_)();
};

// `id` is an int, a C string or a pointer.
template <class Id>
ImGuiScope push_id(Id id) {
  ImGui::PushID(id);
  return ImGuiScope(ImGui::PopID);
}

// Begins a child window with the inset background. Close it with ImGui::EndChild.
void begin_inset_child(const char* name, ImVec2 size, ImGuiWindowFlags flags = 0);

enum class ButtonStyle : std::uint8_t { flat, normal, primary };
enum class Icon : std::uint8_t { play, pause, back, forward };

struct SliderChange {
  double value = 0;
  UndoMergeMode merge_mode = UndoMergeMode::new_step;
};

// Immediate-mode widgets built on Dear ImGui. A label may end in "##" and a hidden name.
class UiContext {
 public:
  explicit UiContext(ImGuiSfmlBackend& imgui_backend) : backend(imgui_backend) {}

  // Call at the start of each frame.
  void begin_frame();
  // Whether a tooltip will appear without further input.
  [[nodiscard]] bool is_tooltip_pending() const { return is_tooltip_pending_; }

  [[nodiscard]] float to_pixels(float unscaled) const;
  // Whether `key` was pressed in this frame, without modifiers.
  [[nodiscard]] bool is_key_pressed(Keys::Key key) const { return backend.get_keystroke() == Keystroke{key}; }

  // Begins an ImGui window that fills `rect`. It is transparent by default.
  ImGuiScope begin_panel(const char* name, const ScreenRect& rect, ImVec2 padding, ImGuiWindowFlags flags = 0,
                         ImU32 background_colour = 0) const;
  ImGuiScope push_font(FontRole role) const {
    backend.push_font(role);
    return ImGuiScope(ImGui::PopFont);
  }
  // Stores the last item's rectangle in item_rects[name], if the item is visible.
  void record_item_rect(const std::string& name);

  void show_text(std::string_view text, ImU32 colour = colours::text, FontRole font = FontRole::body) const;
  void show_wrapped_text(std::string_view text, ImU32 colour = colours::text,
                         FontRole font = FontRole::body) const;
  void show_heading(std::string_view text) const;
  // Continues the current line.
  void show_right_aligned_text(const std::string& text, ImU32 colour = colours::text,
                               FontRole font = FontRole::body) const;
  // Starts a row of controls with a fixed-width label.
  void show_label(std::string_view text);
  // Shows a tooltip for the last item after a hover delay.
  void show_tooltip(std::string_view text);
  // Continues the current line, right-aligning an item of `width` pixels.
  static void align_right(float width);
  [[nodiscard]] static float get_button_width(std::string_view label);

  // A `width` of 0 fits the label.
  bool show_button(const std::string& label, ButtonStyle style = ButtonStyle::normal, float width = 0,
                   std::string_view tooltip = {});
  bool show_button(Icon icon, const std::string& name);
  bool show_toggle(const std::string& label, bool is_on);
  // An item that takes pointer input and draws nothing. Returns its rectangle, which is at least 1 by 1.
  ScreenRect show_invisible_button(const std::string& name, ImVec2 size, ImGuiButtonFlags flags = 0);
  // Returns true if the list is open; then close it with ImGui::EndCombo.
  bool begin_combo(const std::string& name, const char* preview, float width, ImGuiComboFlags flags = 0);
  // A row of mutually exclusive toggles. Returns the index of the clicked one.
  std::optional<std::size_t> show_segmented_control(std::span<const char* const> labels,
                                                    std::optional<std::size_t> selected_index);
  bool show_checkbox(const std::string& label, bool& is_checked);
  // Returns true if Enter was pressed in the input.
  bool show_text_input(const std::string& name, std::string& text, float width, const char* hint = "");
  // Shows `current_text`, and returns the edited text only when editing ends: typing "12" does not return
  // "1".
  std::optional<std::string> show_deferred_input(const std::string& name, const std::string& current_text,
                                                 float width);
  std::optional<double> show_number_input(const std::string& name, double value, float width);
  // Returns the pointer position as a fraction of the track, from 0 to 1.
  std::optional<SliderChange> show_slider_track(const std::string& name, double fraction, float width);
  // Returns a value of `range`, rounded to its step.
  std::optional<SliderChange> show_slider_track(const std::string& name, double value,
                                                const SliderRange& range, float width);
  // A label, a slider track and a number input.
  std::optional<SliderChange> show_slider(const std::string& label, double value, const SliderRange& range);

  ImGuiSfmlBackend& backend;
  float scale = 1;
  std::map<std::string, ScreenRect> item_rects;  // of the current frame

 private:
  std::map<ImGuiID, std::string> pending_inputs_;
  std::optional<double> hover_start_time_;  // nullopt from a click until the pointer moves
  bool is_tooltip_pending_ = false;
};

// Returns the part of `label` after "##", or all of `label` if there is none.
std::string get_control_name(const std::string& label);

std::string capitalise_first_letter(std::string message);

}  // namespace frond::gui

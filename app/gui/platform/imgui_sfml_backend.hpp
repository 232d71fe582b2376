#pragma once

#include <imgui.h>

#include <SFML/Window/Cursor.hpp>
#include <SFML/Window/Event.hpp>
#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "app/gui/platform/fonts.hpp"
#include "app/gui/platform/x11_connection.hpp"

namespace sf {
class Texture;
class Window;
}  // namespace sf

namespace frond::gui {

using Keys = sf::Keyboard;

// A key press or a typed character. With `control`, a letter's `key` and both characters follow the keyboard
// layout, as in KeyCharacters.
struct Keystroke {
  Keys::Key key = Keys::Unknown;
  bool control = false;
  bool shift = false;
  char32_t character = 0;
  char32_t fallback_character = 0;

  bool operator==(const Keystroke&) const = default;
};

struct PointerState {
  ImVec2 position;
  ImVec2 delta;  // since the last frame
  float wheel_delta = 0;
  int click_count = 0;  // consecutive clicks; nonzero only in the frame of a click
  bool shift = false;
};

// The Dear ImGui backend for an SFML window. All version-dependent code is in imgui_sfml_backend.cpp.
//
// Older ImGui versions have no input queue, and sample the input state at the start of a frame. To lose no
// click or key, each frame receives one press or release, or one batch of coalescable events of one type.
class ImGuiSfmlBackend {
 public:
  ImGuiSfmlBackend(sf::Window& window, X11Connection& x11_connection);
  ~ImGuiSfmlBackend();
  ImGuiSfmlBackend(const ImGuiSfmlBackend&) = delete;
  ImGuiSfmlBackend& operator=(const ImGuiSfmlBackend&) = delete;

  [[nodiscard]] bool has_events();
  // Call only between frames.
  void load_fonts(float scale);
  void begin_frame(float delta_seconds);
  // Returns a hash of the frame's vertex data.
  std::size_t end_frame();
  static void render_draw_data();

  // These return the input of the current frame.
  [[nodiscard]] const std::optional<Keystroke>& get_keystroke() const { return keystroke_; }
  [[nodiscard]] bool is_close_requested() const { return is_close_requested_; }
  [[nodiscard]] static PointerState get_pointer_state();
  // Whether an ImGui text input has the keyboard focus.
  [[nodiscard]] static bool is_text_input_active();
  static void deactivate_text_input();

  // At least one popup must be open.
  static void close_popups();
  void push_font(FontRole role) const;
  static void begin_child(const char* name, ImVec2 size, ImGuiWindowFlags flags = 0);
  [[nodiscard]] static ImTextureID get_texture_id(const sf::Texture& texture);
  // Returns at most max_grammar_bytes + 1 bytes. Throws as X11Connection::read_clipboard does.
  [[nodiscard]] static std::string read_clipboard();
  static void write_clipboard(const std::string& text);

 private:
  void handle_event(const sf::Event& event);
  void handle_key_event(const sf::Event::KeyEvent& key, bool is_down);
  void update_cursor();

  sf::Window& window_;
  X11Connection& x11_connection_;
  std::optional<sf::Event> next_event_;
  std::optional<Keystroke> keystroke_;
  std::array<bool, Keys::KeyCount> key_states_{};
  Keys::Key remapped_key_ = Keys::Unknown;  // held; SFML reports its release as another key
  bool is_control_down_ = false;
  bool is_shift_down_ = false;
  bool is_close_requested_ = false;
  std::array<ImFont*, font_count> fonts_{};
  std::array<float, font_count> font_sizes_{};
  std::map<ImGuiMouseCursor, sf::Cursor> cursors_;  // each is loaded on its first use
  ImGuiMouseCursor cursor_ = ImGuiMouseCursor_Arrow;
};

}  // namespace frond::gui

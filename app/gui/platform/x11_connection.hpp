#pragma once

#include <SFML/Window/WindowHandle.hpp>
#include <chrono>
#include <memory>
#include <optional>
#include <string>

namespace frond::gui {

// The characters of a key, for shortcut matching. Each is lower-case printable ASCII, or 0.
struct KeyCharacters {
  char32_t typed = 0;     // under the active layout
  char32_t fallback = 0;  // under a Latin layout, if the active one is not; or the key's digit
};

// A second X server connection that works around limitations of SFML, which aborts without a display, reports
// neither the DPI nor Expose events, cannot wait for an event with a timeout, names keys by the US layout,
// and drops large clipboard transfers.
class X11Connection {
 public:
  // Throws std::runtime_error, with a message for the user, if no OpenGL window can be opened.
  X11Connection();
  ~X11Connection();
  X11Connection(const X11Connection&) = delete;
  X11Connection& operator=(const X11Connection&) = delete;

  // Xft.dpi / 96, clamped to the range 1 to 4.
  [[nodiscard]] float get_display_scale() const;

  void attach_window(sf::WindowHandle window);
  // Returns true if the attached window received an Expose event since the last call.
  bool poll_exposure();
  // Consumes the oldest key press that had Ctrl held. Call it once for each such press that SFML reports.
  std::optional<KeyCharacters> pop_control_key();
  // Call it when SFML has no more events: drops the key presses that an input method filtered from SFML.
  void drop_stale_control_keys();
  // Returns UTF-8, truncated to `max_bytes`. Throws std::runtime_error if the selection owner times out.
  std::string read_clipboard(std::size_t max_bytes);
  // Other clients' requests are served during later calls of poll_exposure.
  void write_clipboard(std::string text);
  // Blocks for up to `timeout`; returns true on a key, pointer motion or window event. X delivers button
  // presses to only one client, SFML, so they do not end the wait.
  bool wait_for_event(std::chrono::milliseconds timeout);

 private:
  struct Impl;  // keeps Xlib's macros out of other files
  std::unique_ptr<Impl> impl_;
};

}  // namespace frond::gui

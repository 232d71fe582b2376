#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "frond/types.hpp"

struct xdo;  // NOLINT(readability-identifier-naming): libxdo chooses the name.

namespace frond {

struct PixelPosition {
  int x = 0;
  int y = 0;
};

// Sends keyboard and pointer events to another process's X11 window. Xlib's macros conflict with GoogleTest's
// headers, so this has its own translation unit. Positions are relative to the window's top left corner.
// Throws std::runtime_error.
class XWindow {
 public:
  // Gives the window the input focus.
  explicit XWindow(std::uint64_t window_id);

  void move_pointer(PixelPosition pixel) const;
  // `button` is an X11 button number: 1 is left, 4 and 5 are the wheel.
  void set_button_state(int button, bool is_down) const;
  // `keys` is an xdo key sequence, such as "ctrl+s".
  void press_keys(const std::string& keys) const;
  void set_key_state(const std::string& key, bool is_down) const;
  void type_text(const std::string& text) const;
  void resize(ImageSize size) const;
  void unmap_and_remap() const;
  // Sends WM_DELETE_WINDOW, as a window manager's close button does.
  void request_close() const;
  // Returns an empty image unless the region is entirely inside the window.
  [[nodiscard]] Image capture_region(PixelPosition top_left, ImageSize size) const;

 private:
  std::unique_ptr<xdo, void (*)(xdo*)> connection_;
  std::uint64_t window_id_;
};

}  // namespace frond

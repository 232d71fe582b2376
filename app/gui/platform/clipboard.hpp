#pragma once

#include <X11/Xlib.h>

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace frond::gui {

// The X11 CLIPBOARD selection as UTF-8, with the incremental (INCR) transfers of ICCCM section 2.7.2 that
// SFML lacks.
class Clipboard {
 public:
  // `display` must outlive this object. Closing it releases the selection.
  explicit Clipboard(Display* display);

  // Returns at most `max_bytes`, or an empty string if the clipboard holds no text. Blocks on the selection
  // owner, and throws std::runtime_error on a timeout.
  std::string read_text(std::size_t max_bytes);
  void write_text(std::string text);
  // Serves other clients. Pass every event of the display.
  void handle_event(const XEvent& event);

 private:
  struct OutgoingTransfer {
    Window requestor = None;
    Atom property = None;
    Atom type = None;
    std::shared_ptr<const std::string> bytes;
    std::size_t sent_count = 0;
    std::chrono::steady_clock::time_point last_activity = std::chrono::steady_clock::now();
  };

  // Returns false for an unsupported `target`.
  bool write_target(Window requestor, Atom property, Atom target);
  void handle_selection_request(const XSelectionRequestEvent& request);
  void send_next_chunk(const XPropertyEvent& deletion);

  Display* display_;
  Window window_;
  Atom selection_;
  Atom utf8_string_;
  std::shared_ptr<const std::string> text_;  // null until write_text
  std::vector<OutgoingTransfer> transfers_;
};

}  // namespace frond::gui

#include "app/gui/platform/x11_connection.hpp"

#include <GL/glx.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <fmt/format.h>
#include <poll.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "app/gui/document/preferences.hpp"
#include "app/gui/platform/clipboard.hpp"
#include "app/gui/platform/keyboard_layout.hpp"

namespace frond::gui {
namespace {

[[noreturn]] void throw_display_error(std::string_view reason) {
  throw std::runtime_error(fmt::format(
      "cannot open a window: {}\nnote: 'frond export GRAMMAR -o tree.svg' needs no display", reason));
}

bool supports_opengl(Display* display) {
  if (glXQueryExtension(display, nullptr, nullptr) == False) return false;
  int config_count = 0;
  XFree(static_cast<void*>(glXGetFBConfigs(display, XDefaultScreen(display), &config_count)));
  return config_count > 0;
}

}  // namespace

struct X11Connection::Impl {
  std::unique_ptr<Display, int (*)(Display*)> display{XOpenDisplay(nullptr), XCloseDisplay};
  std::optional<Clipboard> clipboard;  // constructed once the display is open
  bool is_exposed = false;
  // The server sends each key press to SFML's connection and to this one, in the same order.
  std::deque<std::pair<KeyCharacters, std::chrono::steady_clock::time_point>> control_keys;

  void process_events() {
    while (XPending(display.get()) > 0) {
      XEvent event;
      XNextEvent(display.get(), &event);
      clipboard->handle_event(event);
      is_exposed |= event.type == Expose;
      if (event.type == MappingNotify) XRefreshKeyboardMapping(&event.xmapping);
      if (event.type == KeyPress && (event.xkey.state & ControlMask) != 0)
        control_keys.emplace_back(get_key_characters(event.xkey), std::chrono::steady_clock::now());
    }
  }
};

X11Connection::X11Connection() : impl_(std::make_unique<Impl>()) {
  const std::string_view name = XDisplayName(nullptr);
  if (name.empty()) throw_display_error("there is no display (DISPLAY is not set)");
  if (!impl_->display) throw_display_error(fmt::format("cannot connect to the display '{}'", name));
  if (!supports_opengl(impl_->display.get()))
    throw_display_error(fmt::format("the display '{}' has no OpenGL", name));
  impl_->clipboard.emplace(impl_->display.get());
}

X11Connection::~X11Connection() = default;

float X11Connection::get_display_scale() const {
  // Desktop environments store the user's DPI setting in this resource.
  const char* dots_per_inch = XGetDefault(impl_->display.get(), "Xft", "dpi");
  const float scale = dots_per_inch == nullptr ? 1 : std::strtof(dots_per_inch, nullptr) / 96;
  return scale >= 1 ? std::min(scale, 4.0F) : 1;
}

void X11Connection::attach_window(sf::WindowHandle window) {
  XSelectInput(impl_->display.get(), window,
               ExposureMask | KeyPressMask | PointerMotionMask | StructureNotifyMask | FocusChangeMask);
  // SFML has no API for a minimum window size.
  XSizeHints hints{};
  hints.flags = PMinSize;
  hints.min_width = static_cast<int>(min_window_width * get_display_scale());
  hints.min_height = static_cast<int>(min_window_height * get_display_scale());
  XSetWMNormalHints(impl_->display.get(), window, &hints);
  XSync(impl_->display.get(), False);
}

bool X11Connection::poll_exposure() {
  impl_->process_events();
  return std::exchange(impl_->is_exposed, false);
}

std::optional<KeyCharacters> X11Connection::pop_control_key() {
  XSync(impl_->display.get(), False);  // SFML's copy of the event may have arrived first
  impl_->process_events();
  auto& keys = impl_->control_keys;
  if (keys.empty()) return std::nullopt;
  const KeyCharacters characters = keys.front().first;
  keys.pop_front();
  return characters;
}

void X11Connection::drop_stale_control_keys() {
  // A newer key press may not have reached SFML yet.
  const auto cutoff = std::chrono::steady_clock::now() - std::chrono::seconds(1);
  std::erase_if(impl_->control_keys, [&](const auto& key) { return key.second < cutoff; });
}

std::string X11Connection::read_clipboard(std::size_t max_bytes) {
  return impl_->clipboard->read_text(max_bytes);
}

void X11Connection::write_clipboard(std::string text) { impl_->clipboard->write_text(std::move(text)); }

bool X11Connection::wait_for_event(std::chrono::milliseconds timeout) {
  if (XPending(impl_->display.get()) > 0) return true;  // poll() misses events in Xlib's queue
  pollfd socket{XConnectionNumber(impl_->display.get()), POLLIN, 0};
  return poll(&socket, 1, static_cast<int>(timeout.count())) > 0;
}

}  // namespace frond::gui

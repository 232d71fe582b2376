#include "tests/app/gui/x_window.hpp"

#include <X11/Xutil.h>

#include <stdexcept>

extern "C" {
#include <xdo.h>
}

namespace frond {
namespace {

constexpr useconds_t key_delay_microseconds = 0;

void check_xdo_status(int status) {
  if (status != XDO_SUCCESS) throw std::runtime_error("an xdo request to the X server failed");
}

}  // namespace

XWindow::XWindow(std::uint64_t window_id) : connection_(xdo_new(nullptr), xdo_free), window_id_(window_id) {
  if (!connection_) throw std::runtime_error("cannot open the X display: run this under xvfb-run");
  // The default error handler exits the process; the calls below report their own errors.
  XSetErrorHandler([](Display*, XErrorEvent*) { return 0; });
  check_xdo_status(xdo_focus_window(connection_.get(), window_id_));
}

void XWindow::move_pointer(PixelPosition pixel) const {
  check_xdo_status(xdo_move_mouse_relative_to_window(connection_.get(), window_id_, pixel.x, pixel.y));
}

void XWindow::set_button_state(int button, bool is_down) const {
  check_xdo_status((is_down ? xdo_mouse_down : xdo_mouse_up)(connection_.get(), CURRENTWINDOW, button));
}

void XWindow::press_keys(const std::string& keys) const {
  check_xdo_status(
      xdo_send_keysequence_window(connection_.get(), CURRENTWINDOW, keys.c_str(), key_delay_microseconds));
}

void XWindow::set_key_state(const std::string& key, bool is_down) const {
  check_xdo_status((is_down ? xdo_send_keysequence_window_down : xdo_send_keysequence_window_up)(
      connection_.get(), CURRENTWINDOW, key.c_str(), key_delay_microseconds));
}

void XWindow::type_text(const std::string& text) const {
  check_xdo_status(
      xdo_enter_text_window(connection_.get(), CURRENTWINDOW, text.c_str(), key_delay_microseconds));
}

void XWindow::resize(ImageSize size) const {
  check_xdo_status(xdo_set_window_size(connection_.get(), window_id_, static_cast<int>(size.width),
                                       static_cast<int>(size.height), 0));
}

void XWindow::unmap_and_remap() const {
  check_xdo_status(xdo_unmap_window(connection_.get(), window_id_));
  check_xdo_status(xdo_map_window(connection_.get(), window_id_));
  check_xdo_status(xdo_focus_window(connection_.get(), window_id_));
}

void XWindow::request_close() const {
  Display* display = connection_->xdpy;
  XEvent event{};
  event.xclient.type = ClientMessage;
  event.xclient.window = window_id_;
  event.xclient.message_type = XInternAtom(display, "WM_PROTOCOLS", False);
  event.xclient.format = 32;
  event.xclient.data.l[0] = static_cast<long>(XInternAtom(display, "WM_DELETE_WINDOW", False));
  XSendEvent(display, window_id_, False, NoEventMask, &event);
  XSync(display, False);
}

Image XWindow::capture_region(PixelPosition top_left, ImageSize size) const {
  XImage* x_image = XGetImage(connection_->xdpy, window_id_, top_left.x, top_left.y, size.width, size.height,
                              AllPlanes, ZPixmap);
  if (x_image == nullptr) return {};
  Image image{.size = size, .pixels = {}};
  for (int y = 0; y < x_image->height; ++y) {
    for (int x = 0; x < x_image->width; ++x) {
      const auto rgb = XGetPixel(x_image, x, y);
      image.pixels.push_back({static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8),
                              static_cast<std::uint8_t>(rgb)});
    }
  }
  XDestroyImage(x_image);
  return image;
}

}  // namespace frond

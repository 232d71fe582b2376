#include "app/gui/platform/clipboard.hpp"

#include <X11/Xatom.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "language/source/text_decoding.hpp"

namespace frond::gui {
namespace {

using SteadyClock = std::chrono::steady_clock;

// Below the 256 KiB that a request can hold without the BIG-REQUESTS extension.
constexpr std::size_t max_chunk_bytes = std::size_t{192} << 10;
constexpr std::chrono::seconds reply_timeout(5);
constexpr std::chrono::seconds transfer_timeout(60);

Atom get_atom(Display* display, const char* name) { return XInternAtom(display, name, False); }

Window create_hidden_window(Display* display) {
  const Window window = XCreateSimpleWindow(display, XDefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
  XSelectInput(display, window, PropertyChangeMask);
  return window;
}

// A requestor can close its window at any time, and Xlib's default handler exits on the resulting error.
class ScopedErrorSuppression {
 public:
  explicit ScopedErrorSuppression(Display* display)
      : display_(display), previous_(XSetErrorHandler([](Display*, XErrorEvent*) { return 0; })) {}
  ~ScopedErrorSuppression() {
    XSync(display_, False);
    XSetErrorHandler(previous_);
  }
  ScopedErrorSuppression(const ScopedErrorSuppression&) = delete;
  ScopedErrorSuppression& operator=(const ScopedErrorSuppression&) = delete;

 private:
  Display* display_;
  XErrorHandler previous_;
};

std::string convert_from_latin1(std::string_view bytes) {
  std::u32string text;
  for (const char byte : bytes) text += static_cast<unsigned char>(byte);
  return to_utf8(text);
}

// Uses its own window, so that late chunks of a timed-out transfer cannot reach the next transfer.
class IncomingTransfer {
 public:
  explicit IncomingTransfer(Display* display)
      : display_(display),
        window_(create_hidden_window(display)),
        property_(get_atom(display, "FROND_PASTE")) {}
  ~IncomingTransfer() { XDestroyWindow(display_, window_); }
  IncomingTransfer(const IncomingTransfer&) = delete;
  IncomingTransfer& operator=(const IncomingTransfer&) = delete;

  // Returns UTF-8, or nullopt if the owner has no text for `target`.
  std::optional<std::string> receive_text(Atom selection, Atom target, std::size_t max_bytes) {
    XConvertSelection(display_, selection, target, property_, window_, CurrentTime);
    if (wait_for_event(SelectionNotify).xselection.property == None) return std::nullopt;
    Chunk chunk = read_chunk(max_bytes);
    if (chunk.type != get_atom(display_, "INCR")) return decode_bytes(chunk.type, std::move(chunk.bytes));
    // Chunks past `max_bytes` are read too, since the owner may block other clients until the transfer ends.
    for (std::string bytes;;) {
      if (wait_for_event(PropertyNotify).xproperty.state != PropertyNewValue) continue;
      chunk = read_chunk(max_bytes);
      if (chunk.type == None) continue;  // a stale event for a chunk that was already read
      if (chunk.bytes.empty()) return decode_bytes(chunk.type, std::move(bytes));
      bytes.append(chunk.bytes, 0, max_bytes - bytes.size());
    }
  }

 private:
  struct Chunk {
    Atom type = None;
    std::string bytes;
  };

  // The owner may reply with a type other than the requested one.
  [[nodiscard]] std::optional<std::string> decode_bytes(Atom type, std::string bytes) const {
    if (type == XA_STRING) return convert_from_latin1(bytes);
    return type == get_atom(display_, "UTF8_STRING") ? std::optional(std::move(bytes)) : std::nullopt;
  }

  XEvent wait_for_event(int type) {
    const auto deadline = std::min(SteadyClock::now() + reply_timeout, transfer_deadline_);
    while (SteadyClock::now() < transfer_deadline_) {
      if (XEvent event; XCheckTypedWindowEvent(display_, window_, type, &event) == True) return event;
      if (SteadyClock::now() >= deadline) break;
      pollfd socket{XConnectionNumber(display_), POLLIN, 0};
      poll(&socket, 1, 10);
    }
    throw std::runtime_error("the program that owns the clipboard did not send its text before the timeout");
  }

  // Deleting the property requests the next chunk from the owner.
  Chunk read_chunk(std::size_t max_bytes) {
    Chunk chunk;
    int format = 0;
    unsigned long item_count = 0;
    unsigned long unread_bytes = 0;
    unsigned char* data = nullptr;
    XGetWindowProperty(display_, window_, property_, 0, static_cast<long>(max_bytes / 4 + 1), True,
                       AnyPropertyType, &chunk.type, &format, &item_count, &unread_bytes, &data);
    const std::unique_ptr<unsigned char, int (*)(void*)> owned_data(data, XFree);
    if (format == 8) chunk.bytes.assign(reinterpret_cast<const char*>(data), std::min(item_count, max_bytes));
    if (unread_bytes > 0) XDeleteProperty(display_, window_, property_);
    return chunk;
  }

  Display* display_;
  Window window_;
  Atom property_;
  SteadyClock::time_point transfer_deadline_ = SteadyClock::now() + transfer_timeout;
};

std::string convert_to_latin1(std::string_view utf8) {
  std::string bytes;
  for (const char32_t character : decode_text(utf8))
    bytes += character <= 0xff ? static_cast<char>(character) : '?';
  return bytes;
}

// Xlib expects format-32 items as longs.
template <class Items>
void write_property(Display* display, Window window, Atom property, Atom type, const Items& items) {
  XChangeProperty(display, window, property, type, sizeof(items[0]) == 1 ? 8 : 32, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(items.data()), static_cast<int>(items.size()));
}

}  // namespace

Clipboard::Clipboard(Display* display)
    : display_(display),
      window_(create_hidden_window(display)),
      selection_(get_atom(display, "CLIPBOARD")),
      utf8_string_(get_atom(display, "UTF8_STRING")) {}

std::string Clipboard::read_text(std::size_t max_bytes) {
  if (text_ && XGetSelectionOwner(display_, selection_) == window_) return text_->substr(0, max_bytes);
  IncomingTransfer transfer(display_);
  for (const Atom target : {utf8_string_, XA_STRING}) {
    if (const auto text = transfer.receive_text(selection_, target, max_bytes))
      return text->substr(0, max_bytes);
  }
  return {};
}

void Clipboard::write_text(std::string text) {
  text_ = std::make_shared<const std::string>(std::move(text));
  XSetSelectionOwner(display_, selection_, window_, CurrentTime);
  XSync(display_, False);
}

void Clipboard::handle_event(const XEvent& event) {
  std::erase_if(transfers_, [](const OutgoingTransfer& transfer) {
    return SteadyClock::now() - transfer.last_activity > transfer_timeout;
  });
  if (event.type == SelectionRequest) handle_selection_request(event.xselectionrequest);
  if (event.type == PropertyNotify && event.xproperty.state == PropertyDelete)
    send_next_chunk(event.xproperty);
}

bool Clipboard::write_target(Window requestor, Atom property, Atom target) {
  const std::array targets{get_atom(display_, "TARGETS"), utf8_string_, get_atom(display_, "TEXT"),
                           XA_STRING};
  if (!text_ || std::ranges::count(targets, target) == 0) return false;
  if (target == targets.front()) {
    write_property(display_, requestor, property, XA_ATOM, targets);
    return true;
  }
  const Atom type = target == XA_STRING ? XA_STRING : utf8_string_;
  const auto bytes =
      type == XA_STRING ? std::make_shared<const std::string>(convert_to_latin1(*text_)) : text_;
  if (bytes->size() <= max_chunk_bytes) {
    write_property(display_, requestor, property, type, *bytes);
    return true;
  }
  XSelectInput(display_, requestor, PropertyChangeMask);
  write_property(display_, requestor, property, get_atom(display_, "INCR"), std::array{bytes->size()});
  transfers_.push_back({requestor, property, type, bytes});
  return true;
}

void Clipboard::handle_selection_request(const XSelectionRequestEvent& request) {
  const ScopedErrorSuppression suppression(display_);
  // Obsolete clients specify no property.
  const Atom property = request.property != None ? request.property : request.target;
  std::erase_if(transfers_, [&](const OutgoingTransfer& abandoned) {
    return abandoned.requestor == request.requestor && abandoned.property == property;
  });
  XEvent reply{
      .xselection = {.type = SelectionNotify,
                     .serial = 0,
                     .send_event = False,
                     .display = nullptr,
                     .requestor = request.requestor,
                     .selection = request.selection,
                     .target = request.target,
                     .property = write_target(request.requestor, property, request.target) ? property : None,
                     .time = request.time}};
  XSendEvent(display_, request.requestor, False, NoEventMask, &reply);
}

void Clipboard::send_next_chunk(const XPropertyEvent& deletion) {
  const auto transfer = std::ranges::find_if(transfers_, [&](const OutgoingTransfer& candidate) {
    return candidate.requestor == deletion.window && candidate.property == deletion.atom;
  });
  if (transfer == transfers_.end()) return;
  const ScopedErrorSuppression suppression(display_);
  const std::string_view chunk =
      std::string_view(*transfer->bytes).substr(transfer->sent_count, max_chunk_bytes);
  write_property(display_, transfer->requestor, transfer->property, transfer->type, chunk);
  transfer->sent_count += chunk.size();
  transfer->last_activity = SteadyClock::now();
  if (chunk.empty()) transfers_.erase(transfer);  // an empty chunk ends the transfer
}

}  // namespace frond::gui

#include "app/gui/main_window.hpp"

#include <fmt/format.h>

#include <SFML/Graphics/Image.hpp>
#include <SFML/Graphics/RenderWindow.hpp>
#include <algorithm>
#include <fstream>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "app/gui/frame_report.hpp"
#include "app/gui/main_layout.hpp"
#include "app/gui/platform/assets.hpp"
#include "app/gui/platform/x11_connection.hpp"

namespace frond::gui {
namespace {

using namespace std::chrono_literals;

// ImGui's layout uses the previous frame's sizes, so a change takes a few frames to converge.
constexpr int relayout_frame_count = 3;
constexpr Clock::duration frame_interval = 8ms;
constexpr Clock::duration progress_interval = 100ms;
// SFML is polled for activity_timeout after the last input. After that, the loop blocks on the X connection.
constexpr Clock::duration active_poll_interval = 4ms;
constexpr Clock::duration busy_poll_interval = 16ms;
constexpr std::chrono::milliseconds idle_poll_interval = 75ms;
constexpr Clock::duration activity_timeout = 2s;

sf::VideoMode get_initial_video_mode(const Preferences& preferences, float scale) {
  const sf::VideoMode screen = sf::VideoMode::getDesktopMode();
  const auto scale_length = [&](std::uint32_t length) {
    return static_cast<unsigned>(static_cast<float>(length) * scale);
  };
  return {std::min(scale_length(preferences.window_width), screen.width * 19 / 20),
          std::min(scale_length(preferences.window_height), screen.height * 9 / 10)};
}

// Builds a frame only after an event or a state change, and presents it only if it differs from the previous
// one.
class MainWindow {
 public:
  MainWindow(X11Connection& x11_connection, Workspace& workspace, const std::string& report_path)
      : x11_connection_(x11_connection),
        workspace_(workspace),
        screen_scale_(x11_connection.get_display_scale()),
        window_(get_initial_video_mode(workspace.document_controller.get_preferences(), screen_scale_),
                "frond") {
    if (!report_path.empty()) report_file_.open(report_path, std::ios::app);
    if (!report_file_) throw std::runtime_error("cannot write '" + report_path + "'");
    x11_connection_.attach_window(window_.getSystemHandle());
    // SFML's default position can be partly off screen.
    const sf::VideoMode screen = sf::VideoMode::getDesktopMode();
    window_.setPosition(sf::Vector2i((sf::Vector2u(screen.width, screen.height) - window_.getSize()) / 2U));
    const std::string_view png = get_asset_files().at("icon.png");
    if (sf::Image icon; icon.loadFromMemory(png.data(), png.size()))
      window_.setIcon(icon.getSize().x, icon.getSize().y, icon.getPixelsPtr());
    ui_.scale = 0;
  }

  void run_event_loop() {
    build_frame();
    while (!workspace_.document_controller.is_closed()) {
      run_iteration();
      const bool is_recently_active = Clock::now() - last_activity_time_ < activity_timeout;
      if (is_recently_active || !was_idle_ || !workspace_.is_idle()) {
        if (!backend_.has_events())
          workspace_.worker.wait_for_completion(is_recently_active ? active_poll_interval
                                                                   : busy_poll_interval);
      } else if (x11_connection_.wait_for_event(idle_poll_interval)) {
        last_activity_time_ = Clock::now();
      }
    }
  }

 private:
  void run_iteration() {
    needs_present_ |= x11_connection_.poll_exposure();
    if (backend_.has_events()) handle_activity();
    if (workspace_.update(Clock::now())) {
      handle_activity();
      needs_present_ = true;  // a texture can change while the vertices do not
    }
    // Key repeat inside ImGui and selection scrolling continue without events.
    const bool is_animating = pending_frame_count_ > 0 || ImGui::IsAnyItemActive() ||
                              ui_.is_tooltip_pending() || workspace_.playback.is_playing();
    const Clock::duration elapsed = Clock::now() - last_build_time_;
    if ((is_animating && elapsed >= (pending_frame_count_ > 0 ? frame_interval : 4 * frame_interval)) ||
        (!workspace_.is_idle() && elapsed >= progress_interval)) {
      pending_frame_count_ = std::max(pending_frame_count_ - 1, 0);
      build_frame();
    }
    const bool is_presented = needs_present_ && is_time_to_present();
    if (is_presented) present_frame();
    const bool is_idle = pending_frame_count_ == 0 && !needs_present_ && workspace_.is_idle() &&
                         (was_idle_ || !backend_.has_events());
    if (is_presented || (!needs_present_ && is_idle != was_idle_)) {
      if (report_file_.is_open())
        report_file_ << format_frame_report(ui_, workspace_, window_.getSystemHandle(), is_idle)
                     << std::flush;
      was_idle_ = is_idle;
    }
  }

  void handle_activity() {
    last_activity_time_ = Clock::now();
    pending_frame_count_ = relayout_frame_count;
    build_frame();
  }

  // With software OpenGL, presenting competes with the worker for CPU cores, so throttle frames that have no
  // new image.
  [[nodiscard]] bool is_time_to_present() {
    const Clock::duration elapsed = Clock::now() - last_present_time_;
    if (layout_.get_canvas().get_draw_state().frame_count != presented_frame_count_) return true;
    if (backend_.has_events() && elapsed < progress_interval) return false;
    return elapsed >= std::max(frame_interval, workspace_.worker.get_active_job() ? 3 * present_duration_
                                                                                  : Clock::duration());
  }

  void sync_window_state() {
    Preferences& preferences = workspace_.document_controller.get_preferences();
    if (const float scale = screen_scale_ * preferences.magnification;
        std::exchange(ui_.scale, scale) != scale) {
      backend_.load_fonts(scale);
      apply_theme(scale);
    }
    preferences.window_width =
        static_cast<std::uint32_t>(static_cast<float>(window_.getSize().x) / screen_scale_);
    preferences.window_height =
        static_cast<std::uint32_t>(static_cast<float>(window_.getSize().y) / screen_scale_);
    const Document& document = workspace_.get_document();
    const std::string title =
        fmt::format("{}{} - frond", document.is_modified() ? "*" : "", document.get_title());
    if (std::exchange(title_, title) != title)
      window_.setTitle(sf::String::fromUtf8(title.begin(), title.end()));
  }

  void build_frame() {
    sync_window_state();
    const Clock::time_point now = Clock::now();
    backend_.begin_frame(std::chrono::duration<float>(now - std::exchange(last_build_time_, now)).count());
    const sf::Vector2f size(window_.getSize());
    const Canvas::DrawState draw_state = layout_.get_canvas().get_draw_state();
    layout_.show({0, 0, size.x, size.y});
    const std::size_t hash = backend_.end_frame();
    if (std::exchange(draw_data_hash_, hash) == hash && draw_state == layout_.get_canvas().get_draw_state())
      return;
    needs_present_ = true;
    if (workspace_.worker.is_idle() || pending_frame_count_ > 0) pending_frame_count_ = relayout_frame_count;
  }

  // SFML and ImGui each leave OpenGL state that the other does not expect, so reset it before each.
  void present_frame() {
    const Clock::time_point start = Clock::now();
    window_.resetGLStates();
    window_.clear(
        {colours::window_background.red, colours::window_background.green, colours::window_background.blue});
    layout_.get_canvas().draw(window_);
    window_.resetGLStates();
    ImGuiSfmlBackend::render_draw_data();
    window_.display();
    last_present_time_ = Clock::now();
    present_duration_ = std::min<Clock::duration>(last_present_time_ - start, 16ms);
    presented_frame_count_ = layout_.get_canvas().get_draw_state().frame_count;
    needs_present_ = false;
  }

  X11Connection& x11_connection_;
  Workspace& workspace_;
  float screen_scale_;
  sf::RenderWindow window_;
  std::ofstream report_file_;
  ImGuiSfmlBackend backend_{window_, x11_connection_};
  UiContext ui_{backend_};
  MainLayout layout_{ui_, workspace_};

  std::string title_;
  std::size_t draw_data_hash_ = 0;
  int pending_frame_count_ = relayout_frame_count;
  bool needs_present_ = true;  // the screen content is out of date
  bool was_idle_ = false;
  std::uint64_t presented_frame_count_ = 0;
  Clock::time_point last_activity_time_ = Clock::now();
  Clock::time_point last_build_time_ = last_activity_time_;
  Clock::time_point last_present_time_;
  Clock::duration present_duration_{};
};

}  // namespace

void run_main_window(X11Connection& x11_connection, Workspace& workspace, const std::string& report_path) {
  MainWindow(x11_connection, workspace, report_path).run_event_loop();
}

}  // namespace frond::gui

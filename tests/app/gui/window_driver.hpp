#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tests/app/gui/x_window.hpp"

namespace frond {

// Polls `condition`; returns false on timeout. The timeout allows for kernel compilation on a busy machine.
bool wait_until(const std::function<bool()>& condition);

struct ControlRect {
  PixelPosition top_left;
  ImageSize size;

  // Returns the position at `x_fraction` of the width and half the height.
  [[nodiscard]] PixelPosition get_position(double x_fraction = 0.5) const;
};

// One line of the output of `frond-gui --report`.
struct ReportedFrame {
  std::chrono::steady_clock::time_point time;
  bool is_idle = false;
  std::string text;
  std::uint32_t error_line = 0;
  std::string dialog_title;
  std::uint64_t render_count = 0;
  std::uint32_t rendered_width = 0;
  bool is_preview = false;
  double segment_count = 0;
  double derive_milliseconds = 0;
  double render_milliseconds = 0;
  std::string device;
  std::map<std::string, ControlRect> controls;
};

// Runs frond-gui in a child process, with its settings in `working_directory`, and finds controls by name.
// Throws std::runtime_error if the window does not open or a control does not appear.
class WindowDriver {
 public:
  // `arguments` and `environment` are inserted unquoted into a shell command.
  WindowDriver(const std::filesystem::path& working_directory, const std::string& arguments,
               const std::string& environment = "");
  // Sends SIGKILL if the process is still running.
  ~WindowDriver();
  WindowDriver(const WindowDriver&) = delete;
  WindowDriver& operator=(const WindowDriver&) = delete;

  // Returns all frames reported so far.
  const std::vector<ReportedFrame>& read_frames();
  // Waits until the latest frame is idle and satisfies `condition`. Returns false on timeout or exit.
  bool wait_for_frame(const std::function<bool(const ReportedFrame&)>& condition);
  ControlRect find_control(const std::string& name);

  void click(const std::string& name, double x_fraction = 0.5);
  void drag(PixelPosition from, PixelPosition to, int button = 1) const;
  // Replaces the contents of the field `name` with `text`, and presses Enter.
  void enter_text(const std::string& name, const std::string& text);
  Image capture_canvas();

  // Returns the exit status, or nullopt on timeout or termination by a signal.
  std::optional<int> wait_for_exit();
  [[nodiscard]] std::chrono::nanoseconds get_cpu_time() const;

  const XWindow* operator->() const { return &*window_; }

 private:
  bool has_exited();
  void kill_process();

  pid_t process_id_ = 0;
  std::optional<int> wait_status_;
  std::ifstream report_stream_;
  std::string partial_line_;
  std::vector<ReportedFrame> frames_;
  std::uint64_t window_id_ = 0;
  std::optional<XWindow> window_;
};

}  // namespace frond

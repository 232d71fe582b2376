#include "tests/app/gui/window_driver.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <ctime>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <thread>
#include <utility>

#include "tests/support/process.hpp"

namespace frond {
namespace {

using namespace std::chrono_literals;

pid_t spawn_shell(std::string command) {
  std::string shell = "/bin/sh";
  std::string option = "-c";
  const std::array<char*, 4> arguments{shell.data(), option.data(), command.data(), nullptr};
  pid_t process_id = 0;
  if (posix_spawn(&process_id, shell.c_str(), nullptr, nullptr, arguments.data(), environ) != 0)
    throw std::runtime_error("cannot start " + command);
  return process_id;
}

ReportedFrame parse_reported_frame(const nlohmann::json& line) {
  ReportedFrame frame{std::chrono::steady_clock::time_point(
                          std::chrono::nanoseconds(line["nanoseconds"].get<std::int64_t>())),
                      line["settled"],
                      line["text"],
                      line["error_line"],
                      line["question"],
                      line["paintings"],
                      line["painted_width"],
                      line["rough"],
                      line["segments"],
                      line["grow_ms"],
                      line["paint_ms"],
                      line["device"],
                      {}};
  for (const auto& [name, edges] : line["controls"].items()) {
    const auto [left, top, right, bottom] = edges.get<std::array<int, 4>>();
    frame.controls[name] = {
        {left, top}, {static_cast<std::uint32_t>(right - left), static_cast<std::uint32_t>(bottom - top)}};
  }
  return frame;
}

}  // namespace

bool wait_until(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + 60s;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(10ms);
  }
  return true;
}

PixelPosition ControlRect::get_position(double x_fraction) const {
  return {top_left.x + static_cast<int>(x_fraction * size.width),
          top_left.y + static_cast<int>(size.height / 2)};
}

WindowDriver::WindowDriver(const std::filesystem::path& working_directory, const std::string& arguments,
                           const std::string& environment) {
  static int instance_count = 0;
  const std::filesystem::path report_path = working_directory / fmt::format(".report-{}", ++instance_count);
  write_file(report_path, "");
  report_stream_.open(report_path);
  process_id_ = spawn_shell(fmt::format(
      "cd '{0}' && XDG_CONFIG_HOME='{0}/.config' XDG_STATE_HOME='{0}/.state' exec "
      "env {1} '{2}' --report '{3}' {4}",
      working_directory.string(), environment, FROND_GUI_PROGRAM, report_path.string(), arguments));
  wait_until([this] { return !read_frames().empty() || has_exited(); });
  if (frames_.empty()) {
    kill_process();
    throw std::runtime_error("frond-gui opened no window");
  }
  window_.emplace(window_id_);
  window_->move_pointer({1, 1});  // no control is hovered here
}

WindowDriver::~WindowDriver() { kill_process(); }

const std::vector<ReportedFrame>& WindowDriver::read_frames() {
  report_stream_.clear();
  for (std::string chunk; std::getline(report_stream_, chunk);) {
    partial_line_ += chunk;
    if (report_stream_.eof()) break;
    const auto line = nlohmann::json::parse(std::exchange(partial_line_, {}));
    frames_.push_back(parse_reported_frame(line));
    window_id_ = line["window"];
  }
  return frames_;
}

bool WindowDriver::wait_for_frame(const std::function<bool(const ReportedFrame&)>& condition) {
  const auto is_condition_met = [&] { return read_frames().back().is_idle && condition(frames_.back()); };
  bool was_met = false;
  wait_until([&] { return (was_met = is_condition_met()) || has_exited(); });
  return was_met;
}

ControlRect WindowDriver::find_control(const std::string& name) {
  if (!wait_for_frame([&](const ReportedFrame& frame) { return frame.controls.contains(name); })) {
    const ReportedFrame& last_frame = frames_.back();
    throw std::runtime_error(
        fmt::format("the window has no control '{}' (exited: {}, idle: {}, dialog: '{}')", name, has_exited(),
                    last_frame.is_idle, last_frame.dialog_title));
  }
  return frames_.back().controls.at(name);
}

void WindowDriver::click(const std::string& name, double x_fraction) {
  const PixelPosition pixel = find_control(name).get_position(x_fraction);
  window_->move_pointer(pixel);
  window_->set_button_state(1, true);
  const auto release_time = std::chrono::steady_clock::now();
  window_->set_button_state(1, false);
  // Waits for a new frame, or the next lookup could use a layout that this click is about to change.
  wait_for_frame([&](const ReportedFrame& frame) { return frame.time > release_time; });
}

void WindowDriver::drag(PixelPosition from, PixelPosition to, int button) const {
  window_->move_pointer(from);
  window_->set_button_state(button, true);
  window_->move_pointer({(from.x + to.x) / 2, (from.y + to.y) / 2});
  window_->move_pointer(to);
  window_->set_button_state(button, false);
}

void WindowDriver::enter_text(const std::string& name, const std::string& text) {
  click(name);
  window_->press_keys("ctrl+a");
  window_->type_text(text);
  window_->press_keys("Return");
}

Image WindowDriver::capture_canvas() {
  const ControlRect control = find_control("canvas");
  return window_->capture_region(control.top_left, control.size);
}

std::optional<int> WindowDriver::wait_for_exit() {
  wait_until([this] { return has_exited(); });
  if (!wait_status_ || !WIFEXITED(*wait_status_)) return std::nullopt;
  return WEXITSTATUS(*wait_status_);
}

std::chrono::nanoseconds WindowDriver::get_cpu_time() const {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(process_id_, &clock) != 0 || clock_gettime(clock, &time) != 0)
    throw std::runtime_error("cannot read frond-gui's CPU time");
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

bool WindowDriver::has_exited() {
  if (int status = 0; !wait_status_ && waitpid(process_id_, &status, WNOHANG) == process_id_)
    wait_status_ = status;
  return wait_status_.has_value();
}

void WindowDriver::kill_process() {
  if (has_exited()) return;
  kill(process_id_, SIGKILL);
  waitpid(process_id_, nullptr, 0);
}

}  // namespace frond

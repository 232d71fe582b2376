#include "app/cli/progress_bar.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

namespace frond {
namespace {

using Seconds = ProgressFormatter::Seconds;

constexpr Seconds refresh_interval{0.1};
// Activities interleave, as when each slice is drawn and then written. The line switches from an unfinished
// activity only when it has reported no progress for this long.
constexpr Seconds activity_timeout{2};
constexpr std::size_t bar_width = 24;

std::string format_duration(Seconds duration) {
  const double seconds = std::ceil(duration.count());
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  if (seconds < 100 * 60) return fmt::format("{:.0f} min", seconds / 60);
  if (seconds < 48 * 3600) return fmt::format("{:.1f} h", seconds / 3600);
  return fmt::format("{:.0f} days", seconds / (24 * 3600));
}

// Lines are truncated to this width, because a wrapped line cannot be overwritten.
std::size_t get_terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::optional<std::string> ProgressFormatter::update(const Progress& progress, Seconds now) {
  Activity& reported = activities_[progress.activity];
  if (!reported.fraction || progress.fraction < reported.fraction)
    reported = {now, progress.fraction.value_or(0), std::nullopt, now};
  if (progress.fraction != reported.fraction) reported.last_update_time = now;
  reported.fraction = progress.fraction;
  if (const Activity& current = activities_[current_activity_];
      !current.fraction || *current.fraction >= 1 || now - current.last_update_time > activity_timeout)
    current_activity_ = progress.activity;
  if (now < next_refresh_time_) return std::nullopt;
  next_refresh_time_ = now + refresh_interval;

  const Activity& activity = activities_[current_activity_];
  const std::string_view name = current_activity_.empty() ? "working" : current_activity_;
  if (!activity.fraction) return fmt::format("{}, {} so far", name, format_duration(now));
  const double fraction = std::clamp(*activity.fraction, 0.0, 1.0);
  std::string line = fmt::format("{} [{:<{}}] {:.0f}%", name,
                                 std::string(static_cast<std::size_t>(fraction * bar_width), '#'), bar_width,
                                 std::floor(100 * fraction));
  if (fraction > activity.initial_fraction)
    line += fmt::format(", {} left", format_duration((now - activity.start_time) * (1 - fraction) /
                                                     (fraction - activity.initial_fraction)));
  return line;
}

void ProgressBar::show(const Progress& progress) {
  const std::optional<std::string> line =
      formatter_.update(progress, std::chrono::steady_clock::now() - start_time_);
  if (!line) return;
  std::fputs(fmt::format("\r{}\033[K", line->substr(0, get_terminal_width() - 1)).c_str(), stderr);
  is_visible_ = true;
}

void ProgressBar::clear() {
  if (std::exchange(is_visible_, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace frond

#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "frond/device.hpp"

namespace frond {

// Formats progress reports as a status line, at a limited rate.
class ProgressFormatter {
 public:
  using Seconds = std::chrono::duration<double>;

  // Returns the new line, or nullopt if a refresh is not yet due. `now` is the time since the operation
  // began.
  std::optional<std::string> update(const Progress& progress, Seconds now);

 private:
  struct Activity {
    Seconds start_time{};
    double initial_fraction = 0;
    std::optional<double> fraction;
    Seconds last_update_time{};
  };

  std::map<std::string_view, Activity> activities_;
  std::string_view current_activity_;
  Seconds next_refresh_time_{0.5};
};

// Shows the status line on standard error, which must be a terminal. The destructor erases it.
class ProgressBar {
 public:
  ProgressBar() = default;
  ~ProgressBar() { clear(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(const Progress& progress);
  // Call before printing anything else.
  void clear();

 private:
  std::chrono::steady_clock::time_point start_time_ = std::chrono::steady_clock::now();
  ProgressFormatter formatter_;
  bool is_visible_ = false;
};

}  // namespace frond

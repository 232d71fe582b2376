#pragma once

#include <array>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "frond/device.hpp"

namespace frond::gui {

class DeviceCache;
using Clock = std::chrono::steady_clock;

// Highest priority first. Each priority keeps only its newest pending job.
enum class JobPriority : std::uint8_t {
  exporting,
  viewport,
  word_page,
  growth_stats,
  device_list,
  variation_thumbnails,
  library_thumbnails
};

struct JobError {
  enum class Kind : std::uint8_t { grammar, too_large, stopped, other };

  Kind kind = Kind::other;
  std::string message;
  SourcePosition position{};
};

// Converts the exception that is being handled. Call it only in a catch block.
JobError get_current_error();

struct Job {
  using Completion = std::function<void()>;

  // Runs on the worker thread, so it must own all data that it reads. Restarts if a job of higher priority
  // preempts it.
  std::function<Completion(DeviceCache&)> work;
  // Runs in Worker::run_completions, as the Completion does. Neither runs for a superseded job.
  std::function<void(const JobError&)> on_error;
};

// The only thread that uses the device.
class Worker {
 public:
  struct ActiveJob {
    JobPriority priority = JobPriority::viewport;
    Clock::time_point start_time;  // of the first job, if newer ones superseded it
    Progress progress{};
  };

  explicit Worker(std::string device_selector);
  ~Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  // A running job of the same priority is cancelled once it has run for `cancel_timeout`.
  void submit_job(JobPriority priority, Job job, Clock::duration cancel_timeout = {});
  // Fails all running and pending jobs with Kind::stopped, except the device_list job.
  void stop_jobs();
  // Applies to jobs that start after this call.
  void select_device(std::string selector);

  // Runs the completions of finished jobs on the calling thread. Returns true if there were any.
  bool run_completions();
  // Blocks until a completion is available or `timeout` expires.
  void wait_for_completion(Clock::duration timeout);
  [[nodiscard]] std::optional<ActiveJob> get_active_job() const;
  [[nodiscard]] bool is_idle() const;

 private:
  static constexpr std::size_t priority_count = static_cast<std::size_t>(JobPriority::library_thumbnails) + 1;

  void run_loop();
  void run_job(DeviceCache& cache, std::size_t priority, std::unique_lock<std::mutex>& lock);
  void poll_cancellation(const Progress& progress);
  [[nodiscard]] std::size_t find_first_pending() const;

  mutable std::mutex mutex_;
  std::condition_variable work_condition_;
  std::condition_variable completion_condition_;
  std::array<std::optional<Job>, priority_count> pending_jobs_;
  std::vector<Job::Completion> completions_;
  std::optional<ActiveJob> active_job_;
  Clock::time_point job_start_time_;
  Clock::time_point deadline_;  // of the running job
  std::string device_selector_;
  bool needs_new_device_ = true;
  bool is_stopping_ = false;
  bool is_shutting_down_ = false;
  std::thread thread_;
};

}  // namespace frond::gui

#include "app/gui/jobs/worker.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "app/gui/jobs/device_cache.hpp"

namespace frond::gui {
namespace {

// Not derived from std::exception, so that intermediate handlers do not treat it as an error.
struct JobInterruption {};

Job::Completion make_error_completion(const Job& job, JobError error) {
  return [fail = job.on_error, failure = std::move(error)] { fail(failure); };
}

Job::Completion make_stopped_completion(const Job& job) {
  return make_error_completion(job, {JobError::Kind::stopped, "stopped"});
}

}  // namespace

JobError get_current_error() try { throw; } catch (const SourceError& error) {
  const Diagnostic& diagnostic = error.get_diagnostic();
  return {JobError::Kind::grammar, diagnostic.message, diagnostic.position};
} catch (const TooLargeError& error) {
  return {JobError::Kind::too_large, error.what()};
} catch (const std::bad_alloc&) {
  return {JobError::Kind::other, "the host is out of memory"};
} catch (const std::exception& error) {
  return {JobError::Kind::other, error.what()};
}

Worker::Worker(std::string device_selector)
    : device_selector_(std::move(device_selector)), thread_([this] { run_loop(); }) {}

Worker::~Worker() {
  {
    const std::scoped_lock lock(mutex_);
    is_shutting_down_ = true;
  }
  work_condition_.notify_one();
  thread_.join();
}

void Worker::submit_job(JobPriority priority, Job job, Clock::duration cancel_timeout) {
  const std::scoped_lock lock(mutex_);
  pending_jobs_[static_cast<std::size_t>(priority)] = std::move(job);
  if (active_job_ && active_job_->priority == priority)
    deadline_ = std::min(deadline_, job_start_time_ + cancel_timeout);
  work_condition_.notify_one();
}

void Worker::stop_jobs() {
  const std::scoped_lock lock(mutex_);
  is_stopping_ = active_job_.has_value();
  for (std::optional<Job>& job : pending_jobs_) {
    // The device list is requested only once, and is fast.
    if (!job || &job == &pending_jobs_[static_cast<std::size_t>(JobPriority::device_list)]) continue;
    completions_.push_back(make_stopped_completion(*job));
    job.reset();
  }
}

void Worker::select_device(std::string selector) {
  const std::scoped_lock lock(mutex_);
  device_selector_ = std::move(selector);
  needs_new_device_ = true;
}

bool Worker::run_completions() {
  std::unique_lock lock(mutex_);
  const std::vector<Job::Completion> completions = std::exchange(completions_, {});
  lock.unlock();
  for (const Job::Completion& completion : completions) completion();
  return !completions.empty();
}

void Worker::wait_for_completion(Clock::duration timeout) {
  std::unique_lock lock(mutex_);
  completion_condition_.wait_for(lock, timeout, [this] { return !completions_.empty(); });
}

std::optional<Worker::ActiveJob> Worker::get_active_job() const {
  const std::scoped_lock lock(mutex_);
  return active_job_;
}

bool Worker::is_idle() const {
  const std::scoped_lock lock(mutex_);
  return !active_job_ && completions_.empty() && find_first_pending() == priority_count;
}

std::size_t Worker::find_first_pending() const {
  return static_cast<std::size_t>(std::ranges::find_if(pending_jobs_, &std::optional<Job>::has_value) -
                                  pending_jobs_.begin());
}

void Worker::poll_cancellation(const Progress& progress) {
  const std::scoped_lock lock(mutex_);
  if (!active_job_) return;
  // A library call reports no activity until it starts one of its own.
  if (!progress.activity.empty()) active_job_->progress = progress;
  const bool is_preempted = find_first_pending() < static_cast<std::size_t>(active_job_->priority);
  if (is_shutting_down_ || is_stopping_ || is_preempted || Clock::now() >= deadline_) throw JobInterruption();
}

void Worker::run_loop() {
  DeviceCache cache([this](const Progress& progress) { poll_cancellation(progress); });
  std::unique_lock lock(mutex_);
  for (;;) {
    work_condition_.wait(lock, [this] { return is_shutting_down_ || find_first_pending() < priority_count; });
    if (is_shutting_down_) return;
    run_job(cache, find_first_pending(), lock);
  }
}

void Worker::run_job(DeviceCache& cache, std::size_t priority, std::unique_lock<std::mutex>& lock) {
  Job job = *std::exchange(pending_jobs_[priority], std::nullopt);
  job_start_time_ = Clock::now();
  const bool is_same_priority = active_job_ && active_job_->priority == static_cast<JobPriority>(priority);
  active_job_ = {static_cast<JobPriority>(priority),
                 is_same_priority ? active_job_->start_time : job_start_time_};
  deadline_ = Clock::time_point::max();
  const auto selector =
      std::exchange(needs_new_device_, false) ? std::optional(device_selector_) : std::nullopt;
  lock.unlock();

  Job::Completion completion;
  bool has_device_failed = false;
  try {
    if (selector) cache.reset_device(*selector);
    completion = job.work(cache);
  } catch (const JobInterruption&) {
    completion = nullptr;
  } catch (const DeviceError&) {
    has_device_failed = true;
    completion = make_error_completion(job, get_current_error());
  } catch (const std::exception&) {
    completion = make_error_completion(job, get_current_error());
  }

  lock.lock();
  // The command queue may be unusable after a DeviceError, so the next job reopens the device.
  needs_new_device_ |= has_device_failed;
  if (std::exchange(is_stopping_, false) && !completion) completion = make_stopped_completion(job);
  if (completion) {
    active_job_.reset();
    completions_.push_back(std::move(completion));
    completion_condition_.notify_one();
  } else if (!pending_jobs_[priority]) {
    pending_jobs_[priority] = std::move(job);
  }
}

}  // namespace frond::gui

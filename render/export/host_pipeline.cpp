#include "render/export/host_pipeline.hpp"

#include <sched.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "frond/errors.hpp"

namespace frond {
namespace {

// One slot per available core, plus one being filled and one being written.
std::size_t count_pipeline_slots() {
  // More workers would only wait for the single thread that reads from the device.
  constexpr int max_cores = 16;
  cpu_set_t cores;
  const int core_count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : max_cores;
  return static_cast<std::size_t>(std::min(core_count, max_cores)) + 2;
}

}  // namespace

PipelineWorkers::PipelineWorkers(std::vector<Stage> stages)
    : stages_(std::move(stages)), next_batch_indices_(stages_.size()), slots_(count_pipeline_slots()) {}

PipelineWorkers::~PipelineWorkers() {
  request_stop(nullptr);
  for (Slot& slot : slots_) {
    if (slot.thread.joinable()) slot.thread.join();
  }
}

std::size_t PipelineWorkers::acquire_slot() {
  wait_until_free(get_slot(submitted_count_));
  return submitted_count_ % slots_.size();
}

void PipelineWorkers::submit_batch() {
  Slot& slot = get_slot(submitted_count_);
  try {
    if (!slot.thread.joinable())
      slot.thread = std::thread(&PipelineWorkers::run_worker, this, submitted_count_);
  } catch (const std::system_error& error) {
    throw Error(error.what());
  }
  ++submitted_count_;
  update_and_notify(slot.worker_condition, [&] { slot.is_busy = true; });
}

void PipelineWorkers::finish() {
  for (const Slot& slot : slots_) wait_until_free(slot);
}

void PipelineWorkers::update_and_notify(std::condition_variable& condition,
                                        const std::function<void()>& update) {
  {
    const std::scoped_lock lock(mutex_);
    update();
  }
  condition.notify_one();
}

bool PipelineWorkers::wait_until(std::condition_variable& condition, const std::function<bool()>& predicate) {
  std::unique_lock lock(mutex_);
  condition.wait(lock, [&] { return is_stopped_ || predicate(); });
  return !is_stopped_;
}

void PipelineWorkers::wait_until_free(const Slot& slot) {
  if (!wait_until(caller_condition_, [&] { return !slot.is_busy; })) std::rethrow_exception(error_);
}

void PipelineWorkers::request_stop(const std::exception_ptr& error) {
  update_and_notify(caller_condition_, [&] {
    if (!std::exchange(is_stopped_, true)) error_ = error;
  });
  for (Slot& slot : slots_) slot.worker_condition.notify_one();
}

void PipelineWorkers::run_worker(std::uint64_t batch_index) try {
  Slot& slot = get_slot(batch_index);
  for (; wait_until(slot.worker_condition, [&] { return slot.is_busy; }); batch_index += slots_.size()) {
    for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
      const bool is_sequential = stages_[stage].order == StageOrder::sequential;
      if (is_sequential &&
          !wait_until(slot.worker_condition, [&] { return next_batch_indices_[stage] == batch_index; }))
        return;
      stages_[stage].run(batch_index % slots_.size());
      if (is_sequential)
        update_and_notify(get_slot(batch_index + 1).worker_condition, [&] { ++next_batch_indices_[stage]; });
    }
    update_and_notify(caller_condition_, [&] { slot.is_busy = false; });
  }
} catch (...) {
  request_stop(std::current_exception());
}

}  // namespace frond

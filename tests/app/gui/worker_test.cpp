#include "app/gui/jobs/worker.hpp"

#include <gmock/gmock.h>

#include <atomic>

#include "app/gui/jobs/device_cache.hpp"
#include "kernels/runtime/device_context.hpp"

namespace frond::gui {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

class WorkerTest : public testing::Test {
 public:
  // If `is_blocking`, the job runs until `is_released` is set or it is cancelled.
  Job make_job(const std::string& name, bool is_blocking = false) {
    const auto work = [=, this](DeviceCache& cache) -> Job::Completion {
      ++start_count;
      for (; is_blocking && !is_released; std::this_thread::sleep_for(1ms))
        cache.report_progress({"waiting", 0.5});
      return [=, this] { results.push_back(name); };
    };
    return {work, [=, this](const JobError& failure) { results.push_back(name + ": " + failure.message); }};
  }
  void wait_for_starts(int count) const {
    while (start_count < count) std::this_thread::sleep_for(1ms);
  }
  const std::vector<std::string>& wait_for_results() {
    for (; !worker.is_idle(); worker.run_completions()) worker.wait_for_completion(10ms);
    return results;
  }

  std::atomic<int> start_count = 0;
  std::atomic<bool> is_released = false;
  std::vector<std::string> results;
  Worker worker{""};
};

TEST_F(WorkerTest, NewJobCancelsOlderJob) {
  worker.submit_job(JobPriority::viewport, make_job("old", true));
  wait_for_starts(1);
  worker.submit_job(JobPriority::viewport, make_job("new"));
  EXPECT_THAT(wait_for_results(), ElementsAre("new"));
}

TEST_F(WorkerTest, CancelTimeoutLetsRunningJobFinishAndRunsOnlyLatestQueuedJob) {
  worker.submit_job(JobPriority::viewport, make_job("old", true));
  wait_for_starts(1);
  for (const char* name : {"skipped", "new"}) worker.submit_job(JobPriority::viewport, make_job(name), 1h);
  std::this_thread::sleep_for(20ms);
  is_released = true;
  EXPECT_THAT(wait_for_results(), ElementsAre("old", "new"));
}

TEST_F(WorkerTest, PreemptedJobRestarts) {
  worker.submit_job(JobPriority::library_thumbnails, make_job("thumbnail", true));
  wait_for_starts(1);
  worker.submit_job(JobPriority::viewport, make_job("picture"));
  wait_for_starts(3);
  is_released = true;
  EXPECT_THAT(wait_for_results(), ElementsAre("picture", "thumbnail"));
}

TEST_F(WorkerTest, ReportsProgressAndCancelsJobs) {
  worker.submit_job(JobPriority::exporting, make_job("export", true));
  worker.submit_job(JobPriority::viewport, make_job("picture"));
  worker.submit_job(JobPriority::device_list, make_job("devices"));
  while (worker.get_active_job().value_or(Worker::ActiveJob{}).progress.fraction != 0.5)
    std::this_thread::sleep_for(1ms);
  worker.stop_jobs();
  EXPECT_THAT(wait_for_results(),
              testing::UnorderedElementsAre("export: stopped", "picture: stopped", "devices"));
}

TEST_F(WorkerTest, RecreatesDeviceAfterDeviceError) {
  const auto get_constant_size = [](DeviceCache& cache, std::vector<int> (*make_values)()) {
    return cache.get_device().get_context()->get_constant_buffer("mark", make_values).size();
  };
  Job failing_job = make_job("first");
  failing_job.work = [=](DeviceCache& cache) -> Job::Completion {
    get_constant_size(cache, [] { return std::vector{1}; });
    throw DeviceError("lost");
  };
  Job next_job = make_job("second");
  next_job.work = [=, this](DeviceCache& cache) -> Job::Completion {
    return [this, size = get_constant_size(cache, [] {
                    return std::vector{1, 2};
                  })] { results.push_back(std::to_string(size)); };
  };
  worker.submit_job(JobPriority::viewport, failing_job);
  worker.submit_job(JobPriority::word_page, next_job);
  EXPECT_THAT(wait_for_results(), ElementsAre("first: lost", "2"));
}

}  // namespace
}  // namespace frond::gui

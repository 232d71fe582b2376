#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <initializer_list>
#include <mutex>
#include <thread>
#include <vector>

#include "kernels/geometry/readback.hpp"

namespace frond {

enum class StageOrder : bool { parallel, sequential };

// The worker threads of a HostPipeline. Batches are numbered in submission order and assigned to slots
// round-robin. Each slot has its own thread.
// oneTBB's flow graph is no faster, can crash under `ulimit -v`, and fails under ThreadSanitizer.
class PipelineWorkers {
 public:
  struct Stage {
    StageOrder order;
    std::function<void(std::size_t slot_index)> run;
  };

  explicit PipelineWorkers(std::vector<Stage> stages);
  ~PipelineWorkers();

  [[nodiscard]] std::size_t get_slot_count() const { return slots_.size(); }
  std::size_t acquire_slot();
  void submit_batch();
  void finish();

 private:
  struct Slot {
    bool is_busy = false;
    std::condition_variable worker_condition;
    std::thread thread;
  };

  Slot& get_slot(std::uint64_t batch_index) { return slots_[batch_index % slots_.size()]; }
  void update_and_notify(std::condition_variable& condition, const std::function<void()>& update);
  // Returns false if a stop was requested.
  bool wait_until(std::condition_variable& condition, const std::function<bool()>& predicate);
  void wait_until_free(const Slot& slot);
  void request_stop(const std::exception_ptr& error);
  void run_worker(std::uint64_t batch_index);

  std::vector<Stage> stages_;
  std::vector<std::uint64_t> next_batch_indices_;  // by stage, the next batch to enter it
  std::vector<Slot> slots_;
  std::uint64_t submitted_count_ = 0;
  std::mutex mutex_;
  std::condition_variable caller_condition_;
  bool is_stopped_ = false;
  std::exception_ptr error_;
};

// Runs each batch through the same stages on host threads, while the caller fills the next. A `parallel`
// stage processes several batches at once; a `sequential` stage processes one at a time, in submission order.
// Batches are reused, so memory is bounded. An exception from a stage is rethrown by acquire_batch() or
// finish(). Without finish(), the destructor discards batches in progress.
template <class Batch>
class HostPipeline {
 public:
  struct Stage {
    StageOrder order;
    std::function<void(Batch&)> run;
  };

  HostPipeline(std::initializer_list<Stage> stages) : workers_(bind_stages(stages)) {
    batches_.resize(workers_.get_slot_count());
  }

  // Returns the batch to fill, with the contents from its previous use. Blocks until one is free.
  Batch& acquire_batch() { return batches_[workers_.acquire_slot()]; }
  // Submits the batch that acquire_batch() returned.
  void submit_batch() { workers_.submit_batch(); }
  // Blocks until all batches are complete.
  void finish() { workers_.finish(); }

 private:
  std::vector<PipelineWorkers::Stage> bind_stages(std::initializer_list<Stage> stages) {
    std::vector<PipelineWorkers::Stage> bound_stages;
    for (const Stage& stage : stages)
      bound_stages.push_back(
          {stage.order, [this, run = stage.run](std::size_t slot_index) { run(batches_[slot_index]); }});
    return bound_stages;
  }

  std::vector<Batch> batches_;
  PipelineWorkers workers_;  // declared last, so that its threads are joined first
};

// Reads `primitives` into the `primitives` member of successive batches of `pipeline`. Blocks until all
// batches are complete.
template <class Batch>
void stream_primitives(DeviceContext& device, const PrimitiveStream& primitives, std::size_t block_size,
                       HostPipeline<Batch>& pipeline) {
  read_primitive_blocks(
      device, primitives, block_size,
      [&]() -> PrimitiveBlock& { return pipeline.acquire_batch().primitives; },
      [&] { pipeline.submit_batch(); });
  pipeline.finish();
}

}  // namespace frond

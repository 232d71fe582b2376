#include "kernels/runtime/device_context.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <map>
#include <utility>

#include "kernels/runtime/buffer_pool.hpp"
#include "kernels/runtime/compiler.hpp"
#include "kernels/runtime/host_memory.hpp"
#include "kernels/runtime/opencl.hpp"

namespace frond {

struct DeviceContext::Runtime {
  struct Launch {
    const char* name;
    Stage stage;
    cl::Event event;
  };

  // Kernel arguments persist between launches, and setting them is much of a launch's cost.
  struct CompiledKernel {
    CompiledKernel(const cl::Program& program, const char* name) : kernel(program, name) {}

    cl::Kernel kernel;
    std::bitset<64> null_arguments;
  };

  Runtime(DeviceInfo device_info, const LaunchConfig& config, std::optional<std::uint64_t> max_buffer_total)
      : info(std::move(device_info)),
        launch_config(config),
        device(get_device_handle(info)),
        context(device),
        queue(context, device, CL_QUEUE_PROFILING_ENABLE),
        pool(std::make_shared<BufferPool>(context, info, max_buffer_total)),
        compiler(context, device, launch_config) {}
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  // Queued uploads still point into this object. A destructor cannot report a failure.
  ~Runtime() { clFinish(queue()); }

  static std::shared_ptr<Runtime> open_device(DeviceInfo info, const LaunchConfig& launch_config) try {
    std::optional<std::uint64_t> limit =
        info.kind == DeviceKind::cpu ? get_host_buffer_limit() : std::nullopt;
    // The pool may round each buffer up to twice its size where there is no limit.
    if (limit && *limit / 2 >= info.memory_bytes) limit.reset();
    info.memory_bytes = std::min(info.memory_bytes, limit.value_or(info.memory_bytes));
    info.max_buffer_bytes = std::min(info.max_buffer_bytes, info.memory_bytes);
    return std::make_shared<Runtime>(info, launch_config, limit);
  } catch (const cl::Error& error) {
    throw_opencl_error("opening " + info.name, error);
  }

  CompiledKernel& get_kernel(const Kernel& kernel) {
    const std::string name = kernel.program.name + kernel.program.defines;
    auto program = programs.find(name);
    if (program == programs.end()) program = programs.emplace(name, compiler.build(kernel.program)).first;
    const std::pair<cl_program, std::string_view> key(program->second(), kernel.name);
    return kernels.try_emplace(key, program->second, kernel.name).first->second;
  }

  void wait() {
    queue.finish();
    pending_uploads.clear();
  }

  void collect_times() try {
    wait();
    for (const Launch& launch : std::exchange(launches, {})) {
      const cl_ulong nanoseconds = launch.event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                   launch.event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
      const double milliseconds = static_cast<double>(nanoseconds) * 1e-6;
      times.at(to_index(launch.stage)) += milliseconds;
      if (milliseconds > longest.milliseconds) longest = {launch.name, milliseconds};
    }
  } catch (const cl::Error& error) {
    throw_opencl_error("reading stage times", error);
  }

  DeviceInfo info;
  LaunchConfig launch_config;
  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;
  std::shared_ptr<BufferPool> pool;
  Compiler compiler;
  std::map<std::string, cl::Program> programs;
  std::map<std::pair<cl_program, std::string_view>, CompiledKernel> kernels;
  std::vector<std::shared_ptr<const void>> pending_uploads;  // the driver reads them asynchronously
  std::vector<Launch> launches;
  cl::Event last_marker;
  bool has_launched = false;  // since the last report or read
  StageTimes times{};
  LaunchTime longest;
};

DeviceContext::DeviceContext(const DeviceInfo& info, const LaunchConfig& launch_config)
    : runtime_(Runtime::open_device(info, launch_config)) {}

DeviceContext::DeviceContext(std::function<DeviceInfo()> select_device)
    : opening_(std::async(std::launch::deferred, [select = std::move(select_device)] {
        const DeviceInfo info = select();
        return Runtime::open_device(info, choose_launch_config(info));
      })) {}

void DeviceContext::prepare_in_background() {
  if (!is_open() && !preparation_.valid())
    preparation_ = std::async([opening = opening_] { opening.wait(); });
}

DeviceContext::Runtime& DeviceContext::get_runtime() const {
  if (!is_open()) runtime_ = opening_.get();
  return *runtime_;
}

const DeviceInfo& DeviceContext::get_info() const { return get_runtime().info; }

const LaunchConfig& DeviceContext::get_launch_config() const { return get_runtime().launch_config; }

std::shared_ptr<Allocation> DeviceContext::allocate_bytes(std::uint64_t size) try {
  return get_runtime().pool->acquire(size);
} catch (const cl::Error& error) {
  throw_opencl_error(fmt::format("allocating {} bytes", size), error);
}

void DeviceContext::write_bytes(const Allocation& allocation, std::span<const std::byte> bytes,
                                std::shared_ptr<const void> owner) try {
  if (bytes.empty()) return;
  get_runtime().pending_uploads.push_back(std::move(owner));
  get_runtime().queue.enqueueWriteBuffer(allocation.memory, CL_FALSE, 0, bytes.size(), bytes.data());
} catch (const cl::Error& error) {
  throw_opencl_error("writing to the device", error);
}

void DeviceContext::clear_bytes(const Allocation& allocation, std::uint64_t size) try {
  // Filling 32-bit words is faster, and the padding holds the last one.
  const std::uint64_t words = divide_up(size, sizeof(cl_uint));
  if (words > 0)
    get_runtime().queue.enqueueFillBuffer(allocation.memory, cl_uint{0}, 0, words * sizeof(cl_uint));
} catch (const cl::Error& error) {
  throw_opencl_error("clearing device memory", error);
}

void DeviceContext::copy_bytes(const Allocation& source, std::uint64_t offset, std::uint64_t size,
                               const Allocation& target, std::uint64_t target_offset) try {
  get_runtime().queue.enqueueCopyBuffer(source.memory, target.memory, offset, target_offset, size);
} catch (const cl::Error& error) {
  throw_opencl_error("copying device memory", error);
}

std::size_t DeviceContext::get_program_count() const { return get_runtime().programs.size(); }

void DeviceContext::read_bytes(const Allocation& allocation, std::uint64_t offset,
                               std::span<std::byte> bytes) try {
  get_runtime().queue.enqueueReadBuffer(allocation.memory, CL_TRUE, offset, bytes.size(), bytes.data());
  get_runtime().pending_uploads.clear();
  get_runtime().has_launched = false;
} catch (const cl::Error& error) {
  throw_opencl_error("reading from the device", error);
}

void DeviceContext::launch(const Kernel& kernel, std::uint64_t group_count, const Arguments& arguments) try {
  if (group_count == 0) return;
  poll_cancellation();
  auto& [compiled, null_arguments] = get_runtime().get_kernel(kernel);
  for (cl_uint index = 0; index < arguments.size(); ++index) {
    const Argument& argument = arguments[index];
    const bool is_null = argument.value_.empty() && argument.allocation_ == nullptr;
    if (!argument.value_.empty()) {
      compiled.setArg(index, argument.value_.size(), argument.value_.data());
    } else if (!is_null) {
      compiled.setArg(index, argument.allocation_->memory);
    } else if (!null_arguments.test(index)) {
      compiled.setArg(index, cl::Buffer());
    }
    null_arguments.set(index, is_null);
  }
  const LaunchConfig& launch_config = get_launch_config();
  // A smaller launch would take no less time.
  const std::uint64_t min_groups =
      std::min(std::uint64_t{8} * get_info().compute_units, launch_config.max_launch_groups);
  const std::uint64_t max_groups =
      std::max(launch_config.max_launch_groups / kernel.relative_cost, min_groups);
  for (std::uint64_t first = 0; first < group_count; first += max_groups) {
    if (first > 0) report_progress(progress_);
    get_runtime().has_launched = true;
    cl::Event event;
    get_runtime().queue.enqueueNDRangeKernel(
        compiled, first * launch_config.group_size,
        std::min(group_count - first, max_groups) * launch_config.group_size, launch_config.group_size,
        nullptr, is_profiling_ ? &event : nullptr);
    if (is_profiling_) get_runtime().launches.push_back({kernel.name, kernel.stage, std::move(event)});
  }

  // Bounds the events that accumulate if the caller never takes the times.
  constexpr std::size_t max_events = 4096;
  if (get_runtime().launches.size() >= max_events) get_runtime().collect_times();
} catch (const cl::Error& error) {
  throw_opencl_error(
      fmt::format("launching {} in the {} stage", kernel.name, stage_names.at(to_index(kernel.stage))),
      error);
}

void DeviceContext::report_progress(Progress progress) try {
  progress_ = progress;
  if (!on_progress_) return;
  // Queued work cannot be cancelled, so the host stays at most one report ahead of the device.
  if (is_open() && std::exchange(runtime_->has_launched, false)) {
    cl::Event marker;
    get_runtime().queue.enqueueMarkerWithWaitList(nullptr, &marker);
    std::swap(marker, get_runtime().last_marker);
    if (marker() != nullptr) marker.wait();
  }
  on_progress_(progress_);
} catch (const cl::Error& error) {
  throw_opencl_error("waiting for the device", error);
}

void DeviceContext::finish() try { get_runtime().wait(); } catch (const cl::Error& error) {
  throw_opencl_error("waiting for the device", error);
}

StageTimes DeviceContext::take_stage_times() {
  get_runtime().collect_times();
  return std::exchange(get_runtime().times, {});
}

LaunchTime DeviceContext::take_longest_launch() {
  get_runtime().collect_times();
  return std::exchange(get_runtime().longest, {});
}

Device::Device(const DeviceInfo& info) : context_(std::make_shared<DeviceContext>(info)) {}

Device::Device(std::function<DeviceInfo()> select_device)
    : context_(std::make_shared<DeviceContext>(std::move(select_device))) {}

void Device::set_pass_placement(PassPlacement placement) const {
  context_->set_max_host_steps(placement == PassPlacement::device ? std::optional<std::uint64_t>(0)
                                                                  : std::nullopt);
}

const DeviceInfo& Device::get_info() const { return context_->get_info(); }

void Device::set_profiling(bool is_enabled) const { context_->set_profiling(is_enabled); }

StageTimes Device::take_stage_times() const { return context_->take_stage_times(); }

}  // namespace frond

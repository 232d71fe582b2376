#pragma once

#include <any>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "frond/device.hpp"
#include "kernels/runtime/buffer.hpp"
#include "kernels/runtime/launch_config.hpp"

namespace frond {

struct SourceFile {
  std::string_view name;
  std::string_view text;
};

// Compiled on first use, and cached by name and defines.
struct Program {
  std::string name;
  std::vector<SourceFile> sources;  // concatenated in this order
  std::string defines{};            // compiler options
};

struct Kernel {
  const Program& program;
  const char* name;
  Stage stage;
  // A work-group's duration relative to a typical one. Launches are split that much finer.
  std::uint32_t relative_cost = 1;
};

// A kernel argument: a buffer, or plain data that outlives the launch call.
class Argument {
 public:
  template <class T>
  Argument(const Buffer<T>& buffer) : allocation_(buffer.get_allocation()) {}

  template <class T>
    requires std::is_trivially_copyable_v<T>
  Argument(const T& value) : value_(std::as_bytes(std::span(&value, 1))) {}

 private:
  friend class DeviceContext;
  const Allocation* allocation_ = nullptr;
  std::span<const std::byte> value_;
};

using Arguments = std::vector<Argument>;

inline Arguments concatenate(Arguments first, const Arguments& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

struct LaunchTime {
  std::string_view kernel;
  double milliseconds = 0;
};

// An OpenCL context with one device and one in-order queue. Every call is checked, and throws DeviceError on
// failure. Not thread-safe.
class DeviceContext {
 public:
  explicit DeviceContext(const DeviceInfo& info) : DeviceContext(info, choose_launch_config(info)) {}
  DeviceContext(const DeviceInfo& info, const LaunchConfig& launch_config);
  // Calls `select_device` and opens its result on first need, which is any call that uses the device.
  explicit DeviceContext(std::function<DeviceInfo()> select_device);

  [[nodiscard]] bool is_open() const { return runtime_ != nullptr; }
  // Does the work of opening on another thread. `is_open` stays false until the first need.
  void prepare_in_background();

  [[nodiscard]] const DeviceInfo& get_info() const;
  [[nodiscard]] const LaunchConfig& get_launch_config() const;

  // Overrides LaunchConfig::max_host_steps, whether or not the device is open.
  void set_max_host_steps(std::optional<std::uint64_t> step_count) { max_host_steps_ = step_count; }
  // None if that depends on a device that is not yet open.
  [[nodiscard]] std::optional<std::uint64_t> get_max_host_steps() const {
    return max_host_steps_ || !is_open() ? max_host_steps_ : get_launch_config().max_host_steps;
  }

  // The contents are undefined, since released buffers are reused.
  template <class T>
  Buffer<T> allocate(std::uint64_t size) {
    return {allocate_bytes(size * sizeof(T)), size};
  }

  // Asynchronous.
  template <class T>
  Buffer<T> upload(std::vector<T> values) {
    Buffer<T> buffer = allocate<T>(values.size());
    const auto owner = std::make_shared<const std::vector<T>>(std::move(values));
    write_bytes(*buffer.get_allocation(), std::as_bytes(std::span(*owner)), owner);
    return buffer;
  }

  // Uploads the result of `make` on the first request for `name`, and caches the buffer.
  template <class T>
  Buffer<T> get_constant_buffer(const std::string& name, std::vector<T> (*make)()) {
    std::any& cached = constants_[name];
    if (!cached.has_value()) cached = upload(make());
    return std::any_cast<Buffer<T>>(cached);
  }

  // Copies `count` elements from `first` in `source` to `target_offset` in `target`. Asynchronous.
  template <class T>
  void copy(const Buffer<T>& source, std::uint64_t first, std::uint64_t count, const Buffer<T>& target,
            std::uint64_t target_offset) {
    if (count > 0)
      copy_bytes(*source.get_allocation(), first * sizeof(T), count * sizeof(T), *target.get_allocation(),
                 target_offset * sizeof(T));
  }

  // Fills `values` from element `first` on. Blocks.
  template <class T>
  void read(const Buffer<T>& buffer, std::uint64_t first, std::span<T> values) {
    if (!values.empty())
      read_bytes(*buffer.get_allocation(), first * sizeof(T), std::as_writable_bytes(values));
  }

  template <class T>
  T read_one(const Buffer<T>& buffer, std::uint64_t index) {
    T value{};
    read(buffer, index, std::span(&value, 1));
    return value;
  }

  template <class T>
  std::vector<T> read_all(const Buffer<T>& buffer) {
    std::vector<T> values(buffer.size());
    read(buffer, 0, std::span(values));
    return values;
  }

  // Launches `group_count` work-groups of LaunchConfig::group_size work-items. Asynchronous.
  void launch(const Kernel& kernel, std::uint64_t group_count, const Arguments& arguments);

  // Launches one work-group per tile of `size` elements. Asynchronous.
  void launch_tiles(const Kernel& kernel, std::uint64_t size, const Arguments& arguments) {
    launch(kernel, divide_up(size, get_launch_config().get_tile_size()), arguments);
  }

  // Launches at least `item_count` work-items. Asynchronous.
  void launch_items(const Kernel& kernel, std::uint64_t item_count, const Arguments& arguments) {
    launch(kernel, divide_up(item_count, get_launch_config().group_size), arguments);
  }

  // Asynchronous.
  template <class T>
  Buffer<T> allocate_zeros(std::uint64_t size) {
    Buffer<T> buffer = allocate<T>(size);
    clear_bytes(*buffer.get_allocation(), size * sizeof(T));
    return buffer;
  }

  void finish();

  // Calls the progress callback, once the device has reached the previous report. Long host loops call this
  // too, so that they can be cancelled.
  void report_progress(Progress progress);

  // Calls the progress callback with the last report, so that it can cancel.
  void poll_cancellation() const {
    if (on_progress_) on_progress_(progress_);
  }

  // The number of programs built or loaded so far.
  [[nodiscard]] std::size_t get_program_count() const;

  // Off by default, since a profiling event costs a GPU as much as a small launch.
  void set_profiling(bool is_enabled) { is_profiling_ = is_enabled; }
  [[nodiscard]] bool is_profiling() const { return is_profiling_; }

  // The device time of the launches profiled since the last call. Blocks.
  StageTimes take_stage_times();
  // The longest launch profiled since the last call. Blocks.
  LaunchTime take_longest_launch();

 private:
  std::shared_ptr<Allocation> allocate_bytes(std::uint64_t size);
  void write_bytes(const Allocation& allocation, std::span<const std::byte> bytes,
                   std::shared_ptr<const void> owner);
  void clear_bytes(const Allocation& allocation, std::uint64_t size);
  void copy_bytes(const Allocation& source, std::uint64_t offset, std::uint64_t size,
                  const Allocation& target, std::uint64_t target_offset);
  void read_bytes(const Allocation& allocation, std::uint64_t offset, std::span<std::byte> bytes);

  friend class ProgressScope;
  struct Runtime;
  [[nodiscard]] Runtime& get_runtime() const;

  std::optional<std::uint64_t> max_host_steps_;
  bool is_profiling_ = false;
  ProgressCallback on_progress_;
  Progress progress_;
  std::shared_future<std::shared_ptr<Runtime>> opening_;
  std::future<void> preparation_;
  mutable std::shared_ptr<Runtime> runtime_;
  std::map<std::string, std::any> constants_;
};

// Sends the device's progress to `on_progress` during its lifetime. If that is empty, an enclosing scope
// stays in effect.
class ProgressScope {
 public:
  ProgressScope(DeviceContext& device, const ProgressCallback& on_progress)
      : device_(device), enclosing_callback_(device.on_progress_) {
    if (!on_progress) return;
    device.on_progress_ = on_progress;
    device.progress_ = {};
  }
  ~ProgressScope() { device_.on_progress_ = std::move(enclosing_callback_); }
  ProgressScope(const ProgressScope&) = delete;
  ProgressScope& operator=(const ProgressScope&) = delete;

 private:
  DeviceContext& device_;
  ProgressCallback enclosing_callback_;
};

}  // namespace frond

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frond/errors.hpp"

namespace frond {

// In order of preference. `unknown` marks a platform or device for which a query failed.
enum class DeviceKind : std::uint8_t { gpu, unknown, accelerator, cpu };

struct DeviceInfo {
  std::size_t index = 0;  // among the devices of all platforms
  std::string name;
  std::string platform;
  DeviceKind kind = DeviceKind::cpu;
  bool shares_host_memory = false;
  std::uint32_t compute_units = 0;
  std::size_t max_group_size = 0;
  std::uint64_t local_memory_bytes = 0;
  std::uint64_t memory_bytes = 0;
  std::uint64_t max_buffer_bytes = 0;
  std::string unusable_reason{};  // empty if the kernels can run here; otherwise the limits above may be 0

  [[nodiscard]] bool is_usable() const { return unusable_reason.empty(); }
};

// The environment variables that make the PoCL driver use frond's kernel cache and compile each kernel only
// once. A variable without a value should be unset. The library works without them, and never changes the
// environment: a program may apply them before it calls list_devices, while no other thread reads the
// environment.
std::map<std::string, std::optional<std::string>> get_driver_environment();

// The OpenCL devices of every platform, usable or not. A platform that cannot list its devices is one
// unusable entry. Throws DeviceError, with what to install or which call failed, if no device can be queried.
std::vector<DeviceInfo> list_devices();

// `selector` is an index, "gpu", "cpu", part of a name, or empty. Among the usable devices that match, it
// prefers a discrete GPU. Throws DeviceError if there is none.
DeviceInfo choose_device(std::span<const DeviceInfo> devices, std::string_view selector);

// One message for each unusable device that matches `selector` and outranks the result of choose_device.
std::vector<std::string> describe_skipped_devices(std::span<const DeviceInfo> devices,
                                                  std::string_view selector);

struct Progress {
  std::string_view activity;       // a literal, such as "drawing"
  std::optional<double> fraction;  // from 0 to 1, if known
};

// Called frequently, on the calling thread, during the call that it is passed to. It cancels that call by
// throwing; the device remains usable.
using ProgressCallback = std::function<void(const Progress&)>;

// The groups of kernels that profiling distinguishes.
enum class Stage : std::uint8_t { count, scan, scatter, turtle, histogram, measure, raster };

inline constexpr std::array<std::string_view, 7> stage_names{"count",  "scan",    "scatter", "turtle",
                                                             "census", "measure", "raster"};

// Milliseconds of device time, indexed by to_index(Stage).
using StageTimes = std::array<double, stage_names.size()>;

constexpr std::size_t to_index(Stage stage) { return static_cast<std::size_t>(stage); }

// Where passes of rules run. `automatic` runs them on the calling thread while the word is short, unless the
// grammar is D0L.
enum class PassPlacement : bool { automatic, device };

// The passes of one derivation, by where they ran.
struct PassCounts {
  std::uint64_t host = 0;
  std::uint64_t device = 0;
};

class DeviceContext;

// A shared handle to a device. It stays open while any copy, or any Scene made with it, exists. Only
// one thread at a time may use a device and its scenes.
class Device {
 public:
  // Throws DeviceError.
  explicit Device(const DeviceInfo& info);
  // Calls `select_device`, possibly on another thread, and opens its result only when a call needs the
  // device. That call throws any DeviceError. Writing a short word does not need it.
  explicit Device(std::function<DeviceInfo()> select_device);
  // For frond's own tools, which configure the context themselves.
  explicit Device(std::shared_ptr<DeviceContext> context) : context_(std::move(context)) {}

  [[nodiscard]] const DeviceInfo& get_info() const;

  void set_pass_placement(PassPlacement placement) const;

  // Profiling is off by default, since it slows short launches.
  void set_profiling(bool is_enabled) const;
  // The device time of the launches profiled since the last call.
  [[nodiscard]] StageTimes take_stage_times() const;

  [[nodiscard]] const std::shared_ptr<DeviceContext>& get_context() const { return context_; }

 private:
  std::shared_ptr<DeviceContext> context_;
};

}  // namespace frond

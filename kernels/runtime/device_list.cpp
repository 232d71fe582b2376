#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <future>
#include <iterator>
#include <sstream>
#include <utility>

#include "kernels/runtime/kernel_cache.hpp"
#include "kernels/runtime/opencl.hpp"
#include "kernels/runtime/signal_guard.hpp"

namespace frond {
namespace {

struct EnumeratedDevice {
  DeviceInfo info;
  cl::Device handle;  // null for a platform that cannot list its devices
};

DeviceKind get_device_kind(cl_device_type type) {
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return DeviceKind::gpu;
  return (type & CL_DEVICE_TYPE_CPU) != 0 ? DeviceKind::cpu : DeviceKind::accelerator;
}

// `version` is "OpenCL [C ]MAJOR.MINOR[ VENDOR TEXT]". Any other format passes, and the build then decides.
bool is_below_opencl_1_2(const std::string& version) {
  std::istringstream stream(version.substr(std::min(version.find_first_of("0123456789"), version.size())));
  std::pair<int, int> number;
  char separator = 0;
  return stream >> number.first >> separator >> number.second && separator == '.' && number < std::pair(1, 2);
}

// Empty if the kernels can be built for `device`.
std::string find_unusable_reason(const cl::Device& device) {
  // OpenCL 1.0 has no query for the language version, so the API version comes first.
  if (const std::string version = device.getInfo<CL_DEVICE_VERSION>(); is_below_opencl_1_2(version))
    return fmt::format("its driver reports '{}', and frond requires OpenCL 1.2", version);
  if (device.getInfo<CL_DEVICE_AVAILABLE>() == CL_FALSE) return "its driver reports it as unavailable";
  if (device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == CL_FALSE)
    return "its driver has no OpenCL C compiler";
  if (const std::string version = device.getInfo<CL_DEVICE_OPENCL_C_VERSION>(); is_below_opencl_1_2(version))
    return fmt::format("its driver reports '{}', and frond requires OpenCL C 1.2", version);
  if (device.getInfo<CL_DEVICE_PROFILE>() == "EMBEDDED_PROFILE" &&
      device.getInfo<CL_DEVICE_EXTENSIONS>().find("cles_khr_int64") == std::string::npos)
    return "its driver has no 64-bit integers (cles_khr_int64)";
  return "";
}

// A failed query makes the device unusable, and leaves `info.kind` unknown.
void query_device(const cl::Device& device, DeviceInfo& info) try {
  info.name = device.getInfo<CL_DEVICE_NAME>();
  const DeviceKind kind = get_device_kind(device.getInfo<CL_DEVICE_TYPE>());
  info.unusable_reason = find_unusable_reason(device);
  if (info.is_usable()) {
    info.shares_host_memory = device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() != CL_FALSE;
    info.compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
    info.max_group_size = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
    info.local_memory_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
    info.memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
    info.max_buffer_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
  }
  info.kind = kind;
} catch (const cl::Error& error) {
  info.unusable_reason = describe_opencl_error(error);
}

// Appends the devices of `platform`, or one unusable entry if listing them fails. Returns the platform's
// name.
std::string append_platform_devices(const cl::Platform& platform, std::vector<EnumeratedDevice>& devices) {
  DeviceInfo info{.name = "unknown device", .platform = "unknown platform", .kind = DeviceKind::unknown};
  std::vector<cl::Device> handles;
  try {
    info.platform = platform.getInfo<CL_PLATFORM_NAME>();
    platform.getDevices(CL_DEVICE_TYPE_ALL, &handles);
  } catch (const cl::Error& error) {
    info.unusable_reason = describe_opencl_error(error);
    handles = std::vector<cl::Device>(1);
  }
  for (cl::Device& handle : handles) {
    info.index = devices.size();
    EnumeratedDevice& device = devices.emplace_back(EnumeratedDevice{info, std::move(handle)});
    if (info.is_usable()) query_device(device.handle, device.info);
  }
  return info.platform;
}

std::vector<cl::Platform> list_platforms() {
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error& error) {
    if (error.err() != CL_PLATFORM_NOT_FOUND_KHR) throw_opencl_error("listing devices", error);
  }
  if (platforms.empty()) {
    throw DeviceError(
        "no OpenCL driver is installed\n"
        "note: install your GPU's OpenCL driver, or PoCL to run on the CPU (Debian: pocl-opencl-icd)");
  }
  return platforms;
}

[[noreturn]] void throw_empty_platforms_error(const std::vector<std::string>& platform_names) {
  std::string message =
      fmt::format("no installed OpenCL driver ({}) offers a device", fmt::join(platform_names, ", "));
  if (std::ranges::count(platform_names, "rusticl") > 0)
    message += "\nnote: rusticl offers only the drivers in RUSTICL_ENABLE: radeonsi for AMD, iris for Intel";
  // PoCL offers no device if it cannot write its cache.
  message += std::ranges::count(platform_names, "Portable Computing Language") > 0
                 ? diagnose_kernel_cache()
                 : "\nnote: PoCL runs frond on the CPU (Debian: pocl-opencl-icd)";
  throw DeviceError(message);
}

std::vector<EnumeratedDevice> query_platforms() {
  const SignalDispositionGuard signal_guard;
  // The cache is repaired while the drivers load, which takes longer.
  std::future<void> repair = std::async(std::launch::async, repair_kernel_cache);
  std::vector<EnumeratedDevice> devices;
  std::vector<std::string> platform_names;
  for (const cl::Platform& platform : list_platforms())
    platform_names.push_back(append_platform_devices(platform, devices));
  if (devices.empty()) throw_empty_platforms_error(platform_names);

  if (std::ranges::all_of(devices,
                          [](const auto& device) { return device.info.kind == DeviceKind::unknown; })) {
    std::vector<std::string> errors;
    errors.reserve(devices.size());
    for (const EnumeratedDevice& device : devices)
      errors.push_back(fmt::format("{}: {}", device.info.platform, device.info.unusable_reason));
    throw DeviceError(fmt::format("OpenCL failed while listing devices: {}", fmt::join(errors, "; ")));
  }
  repair.wait();
  return devices;
}

// The first result is kept, so that DeviceInfo::index is stable even if a platform fails intermittently.
const std::vector<EnumeratedDevice>& enumerate_devices() {
  // Never destroyed: a driver may shut down before static destructors run.
  static const auto* const devices = new std::vector<EnumeratedDevice>(query_platforms());
  return *devices;
}

std::string describe_unusable_device(const DeviceInfo& device) {
  return fmt::format("device {}, {} ({}), is unusable: {}", device.index, device.name, device.platform,
                     device.unusable_reason);
}

std::string to_lower_case(std::string_view text) {
  std::string lower;
  for (const char character : text)
    lower += static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
  return lower;
}

bool matches_selector(const DeviceInfo& device, const std::string& selector) {
  if (selector == "gpu") return device.kind == DeviceKind::gpu;
  if (selector == "cpu") return device.kind == DeviceKind::cpu;
  // One or two digits are an index; more are part of a name, as in "4090".
  if (!selector.empty() && selector.size() <= 2 &&
      selector.find_first_not_of("0123456789") == std::string::npos) {
    return device.index == std::stoul(selector);
  }
  return to_lower_case(device.name + " " + device.platform).find(selector) != std::string::npos;
}

std::vector<DeviceInfo> find_matching_devices(std::span<const DeviceInfo> devices,
                                              std::string_view selector) {
  std::vector<DeviceInfo> matches;
  std::ranges::copy_if(devices, std::back_inserter(matches),
                       [lower = to_lower_case(selector)](const DeviceInfo& device) {
                         return matches_selector(device, lower);
                       });
  return matches;
}

// Lower is better. A card with its own memory beats a GPU that is built into the processor.
std::pair<DeviceKind, bool> get_rank(const DeviceInfo& device) {
  return {device.kind, device.shares_host_memory};
}

[[noreturn]] void throw_no_device_error(std::span<const DeviceInfo> devices, std::string_view selector) {
  std::string message = "no OpenCL device is usable";
  if (!selector.empty()) {
    message = fmt::format("no {}OpenCL device matches '{}'",
                          find_matching_devices(devices, selector).empty() ? "" : "usable ", selector);
  }
  for (const DeviceInfo& device : devices) {
    message += "\nnote: " + (device.is_usable() ? fmt::format("device {} is {}", device.index, device.name)
                                                : describe_unusable_device(device));
  }
  if (std::ranges::none_of(devices, &DeviceInfo::is_usable))
    message += "\nnote: PoCL runs frond on the CPU (Debian: pocl-opencl-icd)";
  throw DeviceError(message);
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices;
  for (const EnumeratedDevice& device : enumerate_devices()) devices.push_back(device.info);
  return devices;
}

DeviceInfo choose_device(std::span<const DeviceInfo> devices, std::string_view selector) {
  std::vector<DeviceInfo> matches = find_matching_devices(devices, selector);
  std::erase_if(matches, std::not_fn(&DeviceInfo::is_usable));
  if (matches.empty()) throw_no_device_error(devices, selector);
  return std::ranges::min(matches, {}, get_rank);
}

std::vector<std::string> describe_skipped_devices(std::span<const DeviceInfo> devices,
                                                  std::string_view selector) {
  const DeviceInfo chosen = choose_device(devices, selector);
  std::vector<std::string> messages;
  for (const DeviceInfo& device : find_matching_devices(devices, selector)) {
    if (get_rank(device) < get_rank(chosen))
      messages.push_back(fmt::format("{}; using {}", describe_unusable_device(device), chosen.name));
  }
  return messages;
}

cl::Device get_device_handle(const DeviceInfo& info) {
  const EnumeratedDevice& device = enumerate_devices().at(info.index);
  if (!device.info.is_usable()) throw DeviceError(describe_unusable_device(device.info));
  return device.handle;
}

}  // namespace frond

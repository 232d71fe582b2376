#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "app/cli/command_context.hpp"
#include "app/cli/commands.hpp"
#include "app/common/driver_environment.hpp"
#include "language/source/number_format.hpp"

namespace frond {
namespace {

constexpr std::string_view gpu_driver_help = R"(
No usable GPU is listed. A GPU needs its own driver for OpenCL 1.2 or later:
  NVIDIA  nvidia-opencl-icd; or, if the driver is there, write libnvidia-opencl.so.1
          into /etc/OpenCL/vendors/nvidia.icd
  AMD     rusticl from Mesa 23.1 or later (mesa-opencl-icd on Debian 13), with
          RUSTICL_ENABLE=radeonsi in the environment; or ROCm's OpenCL runtime, if it
          supports the card. Clover, the only AMD driver in Debian 12's Mesa, is too old
  Intel   Intel's compute runtime (intel-opencl-icd on Debian 12); or rusticl, with
          RUSTICL_ENABLE=iris
)";

void print_device(const DeviceInfo& device, bool is_selected) {
  constexpr std::array<std::string_view, 4> kind_names{"GPU", "unknown type", "accelerator", "CPU"};
  const std::string details =
      device.is_usable()
          ? fmt::format("{}; {} of memory, at most {} in one buffer",
                        format_with_noun(format_count(device.compute_units), "compute unit"),
                        format_bytes(device.memory_bytes), format_bytes(device.max_buffer_bytes))
          : "unusable: " + device.unusable_reason;
  fmt::print("{} {}  {} ({}, {})\n     {}\n", is_selected ? '*' : ' ', device.index, device.name,
             kind_names.at(static_cast<std::size_t>(device.kind)), device.platform, details);
}

}  // namespace

int run_devices(const CommandRequest& request) {
  apply_driver_environment();
  const std::vector<DeviceInfo> devices = list_devices();
  // The list and driver help matter most when no device is usable, so that error is thrown after them.
  std::optional<std::size_t> selected_index;
  if (std::ranges::any_of(devices, &DeviceInfo::is_usable))
    selected_index = choose_device(devices, request.device_selector).index;
  for (const DeviceInfo& device : devices) print_device(device, device.index == selected_index);

  const auto is_usable_gpu = [](const DeviceInfo& device) {
    return device.kind == DeviceKind::gpu && device.is_usable();
  };
  if (std::ranges::none_of(devices, is_usable_gpu)) fmt::print("{}", gpu_driver_help);
  if (!selected_index) throw DeviceError("no OpenCL device is usable");
  return 0;
}

}  // namespace frond

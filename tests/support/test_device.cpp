#include "tests/support/test_device.hpp"

#include <map>

#include "app/common/driver_environment.hpp"

namespace frond {

const Device& get_test_device_handle(LaunchConfigVariant variant) {
  // Never destroyed: the driver may shut down before static destructors run.
  static auto* const devices = new std::map<LaunchConfigVariant, Device>;
  if (devices->contains(variant)) return devices->at(variant);
  static const DeviceInfo info = [] {
    apply_driver_environment();
    return choose_device(list_devices(), "");
  }();
  LaunchConfig launch_config = choose_launch_config(info);
  if (variant.group_size != 0) {
    launch_config = {.group_size = variant.group_size,
                     .run_length = variant.run_length,
                     .max_run_length = 4 * variant.run_length,
                     .staged_run_length = variant.run_length,
                     .saturating_groups = 3,
                     .max_span_stores = 4,
                     .min_chunk = variant.chunk_size,
                     .max_chunk = variant.chunk_size};
  }
  launch_config.fuse_generations = variant.fuse_generations;
  // With the default limit, the host would derive almost every test word.
  launch_config.max_host_steps = variant.max_host_steps;
  if (variant.slice_symbols > 0) {
    launch_config.slice_symbols = variant.slice_symbols;
    launch_config.min_instanced_symbols = 0;
    launch_config.max_launch_groups = 3;
    launch_config.band_samples = launch_config.cached_samples = 20 * variant.slice_symbols;
  }
  if (variant.max_serial_steps > 0) {
    launch_config.max_serial_steps = variant.max_serial_steps;
    launch_config.max_launch_edges = 1023;
  }
  return devices->try_emplace(variant, std::make_shared<DeviceContext>(info, launch_config)).first->second;
}

DeviceContext& get_test_device(LaunchConfigVariant variant) {
  return *get_test_device_handle(variant).get_context();
}

DeviceInfo make_small_device_info() {
  DeviceInfo info = get_test_device().get_info();
  info.memory_bytes = 4 << 20;
  info.max_buffer_bytes = 1 << 20;
  return info;
}

}  // namespace frond

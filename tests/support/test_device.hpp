#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <ostream>
#include <string>
#include <tuple>

#include "kernels/runtime/device_context.hpp"

namespace frond {

// Overrides for the LaunchConfig of a test device. A `group_size` of 0 keeps the device's defaults.
struct LaunchConfigVariant {
  std::uint32_t group_size = 0;
  std::uint32_t run_length = 0;
  std::uint32_t chunk_size = 0;
  bool fuse_generations = true;
  std::uint32_t slice_symbols = 0;     // if nonzero, launches and bands are tiny too
  std::uint32_t max_serial_steps = 0;  // if nonzero, polygon edge batches are small too
  std::uint32_t max_host_steps = 0;    // if 0, every pass runs on the device

  // NOLINTNEXTLINE(readability-implicit-bool-conversion): the compiler writes the comparison.
  auto operator<=>(const LaunchConfigVariant&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const LaunchConfigVariant& variant) {
    return out << "Group" << variant.group_size << "Run" << variant.run_length
               << (variant.fuse_generations ? "Fused" : "Unfused")
               << (variant.slice_symbols > 0 ? "Sliced" : "")
               << (variant.max_serial_steps > 0 ? "Bounded" : "")
               << (variant.max_host_steps > 0 ? "Host" + std::to_string(variant.max_host_steps) : "");
  }
};

// Returns the preferred device, configured by `variant` and shared by all tests. A variant with a nonzero
// `group_size` or `slice_symbols` uses instancing at any word size.
const Device& get_test_device_handle(LaunchConfigVariant variant = {});
DeviceContext& get_test_device(LaunchConfigVariant variant = {});

// The preferred device, limited to 4 MiB of memory and 1 MiB per buffer.
DeviceInfo make_small_device_info();

class LaunchConfigTest : public testing::TestWithParam<LaunchConfigVariant> {
 protected:
  static DeviceContext& get_device() { return get_test_device(GetParam()); }
};

// A tile size of 8 reaches many scan levels with short words; group size 64 with run length 8 is the GPU
// configuration.
inline auto get_all_launch_variants() {
  return testing::Values(LaunchConfigVariant{}, LaunchConfigVariant{.fuse_generations = false},
                         LaunchConfigVariant{4, 2, 32, true}, LaunchConfigVariant{4, 2, 32, false},
                         LaunchConfigVariant{32, 3, 64, true}, LaunchConfigVariant{64, 8, 512, true});
}

// A subset for tests that need several programs, because each program is compiled for each variant.
inline auto get_basic_launch_variants() {
  return testing::Values(LaunchConfigVariant{}, LaunchConfigVariant{4, 2, 32},
                         LaunchConfigVariant{64, 8, 512});
}

// The host runs every pass of a test word.
inline constexpr LaunchConfigVariant host_variant{.max_host_steps = 1'000'000'000};

// The basic variants, the host, and a hand-over to the device at a few hundred symbols.
inline auto get_production_launch_variants() {
  return testing::Values(LaunchConfigVariant{}, LaunchConfigVariant{4, 2, 32},
                         LaunchConfigVariant{64, 8, 512}, host_variant,
                         LaunchConfigVariant{.max_host_steps = 600});
}

// Test name generator for a parameter that is a tuple of a LaunchConfigVariant and one other value.
inline constexpr auto format_combined_test_name = [](const auto& test_info) {
  return testing::PrintToString(std::get<0>(test_info.param)) +
         testing::PrintToString(std::get<1>(test_info.param));
};

}  // namespace frond

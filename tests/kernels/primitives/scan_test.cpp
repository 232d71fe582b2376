#include "kernels/primitives/scan.hpp"

#include <numeric>
#include <random>

#include "tests/support/test_device.hpp"

namespace frond {
namespace {

using ScanTest = LaunchConfigTest;
INSTANTIATE_TEST_SUITE_P(LaunchConfigs, ScanTest, get_all_launch_variants(),
                         testing::PrintToStringParamName());

void expect_exclusive_scan(DeviceContext& device, std::uint64_t row_size, std::uint64_t row_count) {
  std::mt19937_64 rng(row_size);
  std::vector<std::uint64_t> values(row_size * row_count);
  for (std::uint64_t& value : values) value = rng();
  const Buffer<std::uint64_t> buffer = device.upload(values);
  scan_exclusive(device, buffer, row_count, Stage::scan);

  for (std::uint64_t row = 0; row < row_count; ++row) {
    const auto row_values = std::span(values).subspan(row * row_size, row_size);
    std::exclusive_scan(row_values.begin(), row_values.end(), row_values.begin(), std::uint64_t{0});
  }
  EXPECT_TRUE(device.read_all(buffer) == values) << row_count << " rows of " << row_size;
}

TEST_P(ScanTest, Computes64BitPrefixSumsAtLevelBoundaries) {
  const LaunchConfig& launch_config = get_device().get_launch_config();
  std::vector<std::uint64_t> boundaries{std::uint64_t{2} * launch_config.max_run_length *
                                        launch_config.group_size};
  for (std::uint64_t size = 1; size <= 1 << 20; size *= launch_config.get_tile_size())
    boundaries.push_back(size);
  for (const std::uint64_t boundary : boundaries) {
    for (const std::uint64_t size : {boundary - 1, boundary, boundary + 1}) {
      expect_exclusive_scan(get_device(), size, 1);
      expect_exclusive_scan(get_device(), size, 3);
    }
  }
}

}  // namespace
}  // namespace frond

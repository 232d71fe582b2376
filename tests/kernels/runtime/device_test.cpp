#include <gmock/gmock.h>

#include "kernels/derive/derivation.hpp"
#include "kernels/scene/geometry_stream.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/test_grammars.hpp"

namespace frond {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<DeviceInfo> make_laptop_device_list() {
  return {{.index = 0,
           .name = "pthread-haswell",
           .platform = "Portable Computing Language",
           .kind = DeviceKind::cpu},
          {.index = 1,
           .name = "Iris Xe",
           .platform = "Intel",
           .kind = DeviceKind::gpu,
           .shares_host_memory = true},
          {.index = 2, .name = "GeForce RTX 4090", .platform = "NVIDIA CUDA", .kind = DeviceKind::gpu}};
}

TEST(DeviceSelectionTest, PrefersDiscreteGpuThenIntegratedGpuThenCpu) {
  const std::vector<DeviceInfo> devices = make_laptop_device_list();
  EXPECT_EQ(choose_device(devices, "").index, 2U);
  EXPECT_EQ(choose_device(std::span(devices).first(2), "").index, 1U);
  EXPECT_EQ(choose_device(std::span(devices).first(1), "").index, 0U);
}

TEST(DeviceSelectionTest, SelectsByIndexKindOrNameSubstring) {
  const std::vector<DeviceInfo> devices = make_laptop_device_list();
  EXPECT_EQ(choose_device(devices, "1").index, 1U);
  EXPECT_EQ(choose_device(devices, "CPU").index, 0U);
  EXPECT_EQ(choose_device(devices, "gpu").index, 2U);
  EXPECT_EQ(choose_device(devices, "iris").index, 1U);
  EXPECT_EQ(choose_device(devices, "4090").index, 2U);
  EXPECT_THAT([&] { choose_device(devices, "4"); },
              ThrowsMessage<DeviceError>(AllOf(HasSubstr("'4'"), HasSubstr("device 1 is Iris Xe"))));
}

TEST(DeviceErrorTest, IncludesBuildLog) {
  const Program invalid_program{"broken", {{"broken.cl", "kernel void broken() { undeclared_name = 1; }"}}};
  const auto launch = [&] { get_test_device().launch({invalid_program, "broken", Stage::count}, 1, {}); };
  EXPECT_THAT(launch, ThrowsMessage<DeviceError>(
                          AllOf(HasSubstr("the broken kernels"), HasSubstr("undeclared_name"))));
}

TEST(DeviceErrorTest, IncludesStageAndOpenClFunction) {
  const Program program{"unary", {{"unary.cl", "kernel void unary(global int* out) { *out = 1; }"}}};
  const auto launch = [&] { get_test_device().launch({program, "unary", Stage::scatter}, 1, {}); };
  EXPECT_THAT(launch, ThrowsMessage<DeviceError>(
                          AllOf(HasSubstr("scatter stage"), HasSubstr("clEnqueueNDRangeKernel"))));
}

TEST(StageTimesTest, RecordsExecutedStagesAndResetsOnRead) {
  DeviceContext device(get_test_device().get_info());
  device.set_profiling(true);
  generate_geometry(device, make_plant_grammar(), {{4}, {25}});
  const StageTimes times = device.take_stage_times();
  for (const Stage stage : {Stage::count, Stage::scan, Stage::scatter, Stage::turtle}) {
    EXPECT_GT(times.at(to_index(stage)), 0) << stage_names.at(to_index(stage));
  }
  EXPECT_EQ(times.at(to_index(Stage::raster)), 0);
  device.set_profiling(false);
  generate_geometry(device, make_plant_grammar(), {{4}, {25}});
  EXPECT_EQ(device.take_stage_times(), StageTimes{});
}

TEST(KernelLaunchTest, SplitsByRelativeCostAndRunsEveryGroup) {
  const Program program{"note offsets", {{"offsets.cl", R"(
    kernel void note_offsets(global uint* offsets) {
      if (get_local_id(0) == 0) offsets[get_global_id(0) / GROUP_SIZE] = get_global_offset(0) / GROUP_SIZE;
    })"}}};
  DeviceContext device(get_test_device().get_info());
  device.set_profiling(true);
  const auto group_count = static_cast<std::uint32_t>(device.get_launch_config().max_launch_groups);
  const auto offsets = device.allocate_zeros<std::uint32_t>(group_count);
  device.launch({program, "note_offsets", Stage::count, 4}, group_count, {offsets});
  std::vector<std::uint32_t> expected(group_count);
  for (std::uint32_t group = 0; group < group_count; ++group)
    expected[group] = group - group % (group_count / 4);
  EXPECT_EQ(device.read_all(offsets), expected);
  EXPECT_EQ(device.take_longest_launch().kernel, "note_offsets");
  EXPECT_EQ(device.take_longest_launch().milliseconds, 0);
}

TEST(DeviceMemoryLimitTest, RejectsOversizedWordAndReportsLargestGenerationThatFits) {
  const DeviceInfo info = make_small_device_info();
  LaunchConfig launch_config = choose_launch_config(info);
  launch_config.min_instanced_symbols = 0;
  DeviceContext device(info, launch_config);
  device.set_profiling(true);

  EXPECT_THAT(
      [&] { Derivation(device, make_pythagoras_grammar()).derive_word({26}); },
      ThrowsMessage<TooLargeError>(AllOf(HasSubstr("1,073,741,822 symbols"), HasSubstr("needs 1.0 GiB"),
                                         HasSubstr("generation 16 is the largest that fits"))));
  EXPECT_THAT(
      [&] {
        generate_geometry(device, make_pythagoras_grammar(), {{max_generations}, {45}});
      },
      ThrowsMessage<TooLargeError>(
          AllOf(HasSubstr("over 10^19 symbols"), HasSubstr("generation 13 is the largest"))));
  EXPECT_EQ(device.take_stage_times(), StageTimes{});
  EXPECT_EQ(Derivation(device, make_pythagoras_grammar()).derive_word({16}).size(), 720'894U);
  EXPECT_EQ(generate_geometry(device, make_pythagoras_grammar(), {{13}, {45}}).segments.size(), 61'440U);
}

}  // namespace
}  // namespace frond

#include <gmock/gmock.h>

#include <numeric>
#include <stdexcept>
#include <tuple>

#include "app/common/driver_environment.hpp"
#include "frond/frond.hpp"

namespace frond {
namespace {

bool records_stage_times(const Device& device, const Model& model) {
  std::ignore = device.take_stage_times();
  draw_figure(device, model);
  const StageTimes stage_ms = device.take_stage_times();
  return std::accumulate(stage_ms.begin(), stage_ms.end(), 0.0) > 0;
}

TEST(Profile, RestoresProfilingSettingOnReturnAndOnCancellation) {
  apply_driver_environment();
  const Device device(choose_device(list_devices(), ""));
  const Model model = read_model({"line", "axiom: F\nF -> F+F\ngenerations: 3", std::nullopt});
  const auto cancel = [](const Progress&) { throw std::domain_error("cancelled"); };
  for (const bool is_enabled : {false, true}) {
    device.set_profiling(is_enabled);
    profile_model(device, model, 1);
    EXPECT_EQ(records_stage_times(device, model), is_enabled);
    EXPECT_THROW(profile_model(device, model, 1, cancel), std::domain_error);
    EXPECT_EQ(records_stage_times(device, model), is_enabled);
  }
}

}  // namespace
}  // namespace frond

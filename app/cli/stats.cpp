#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "app/cli/command_context.hpp"
#include "app/cli/commands.hpp"
#include "frond/scene.hpp"

namespace frond {
namespace {

using Json = nlohmann::ordered_json;

// Adding zero turns -0 into 0.
double round_to_precision(double value, double scale) { return std::round(value * scale) / scale + 0.0; }

template <class TimeGetter>
double compute_median_time(const std::vector<ProfileRun>& runs, const TimeGetter& get_time) {
  std::vector<double> times(runs.size());
  std::ranges::transform(runs, times.begin(), get_time);
  std::ranges::sort(times);
  return round_to_precision((times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2, 1e4);
}

Json build_report(const Device& device, const Model& model, const std::vector<ProfileRun>& runs) {
  const ProfileRun& run = runs.back();
  std::uint64_t symbol_count = 0;
  for (const auto& [name, count] : run.symbol_counts) symbol_count += count;
  Json timings;
  for (const Stage stage :
       {Stage::count, Stage::scan, Stage::scatter, Stage::turtle, Stage::histogram, Stage::measure}) {
    timings[std::string(stage_names.at(to_index(stage)))] = compute_median_time(
        runs, [&](const ProfileRun& other) { return other.stage_ms.at(to_index(stage)); });
  }
  const auto point_to_json = [](Point point) {
    return Json{round_to_precision(point.x, 1e6), round_to_precision(point.y, 1e6),
                round_to_precision(point.z, 1e6)};
  };
  return {
      {"device", device.get_info().name},
      {"generations", model.generations},
      {"symbols", symbol_count},
      {"census", run.symbol_counts},
      {"segments", static_cast<std::uint64_t>(run.measures.lines)},
      {"shapes", static_cast<std::uint64_t>(run.measures.primitive_count - run.measures.lines)},
      {"length", round_to_precision(run.measures.total_length, 1e4)},
      {"bounds",
       {{"min", point_to_json(run.measures.bounds.min)}, {"max", point_to_json(run.measures.bounds.max)}}},
      {"passes", {{"host", run.passes.host}, {"device", run.passes.device}}},
      {"timings_ms", timings},
      {"wall_ms",
       {{"derive", compute_median_time(runs, &ProfileRun::derive_ms)},
        {"draw", compute_median_time(runs, &ProfileRun::draw_ms)}}}};
}

void print_report(const Json& report) {
  for (const auto& [name, value] : report.items()) {
    std::string text = value.is_string() ? value.get<std::string>() : value.dump();
    if (value.is_object()) {
      text.clear();
      for (const auto& [field_name, field_value] : value.items()) {
        text += fmt::format("{}{} {}", text.empty() ? "" : "   ", field_name, field_value.dump());
      }
    }
    fmt::print("{:<12} {}\n", name, text);
  }
}

}  // namespace

int run_stats(const CommandRequest& request) {
  CommandContext context(request);
  const std::vector<ProfileRun> runs =
      profile_model(context.device, context.model, request.repeat_count, context.on_progress);
  const Json report = build_report(context.device, context.model, runs);
  context.progress_bar.clear();
  if (request.json) {
    fmt::print("{}\n", report.dump());
  } else {
    print_report(report);
  }
  return 0;
}

}  // namespace frond

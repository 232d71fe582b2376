// Benchmarks frond-gui: latency from a keystroke to the new image, frame rate during a drag, and idle CPU
// usage. Needs a display of at least 1400x1000, for example from xvfb-run.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cxxopts.hpp>
#include <nlohmann/json.hpp>
#include <span>
#include <stdexcept>
#include <thread>

#include "app/common/error_reporting.hpp"
#include "app/common/options.hpp"
#include "library/io/output_file.hpp"
#include "tests/app/gui/window_driver.hpp"
#include "tests/support/process.hpp"

namespace frond {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Json = nlohmann::ordered_json;

constexpr double keystroke_goal_ms = 100;
constexpr double drag_goal_fps = 30;
constexpr double idle_goal_percent = 1;

double to_milliseconds(Clock::duration duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

double compute_median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

const char* format_verdict(bool is_met) { return is_met ? "" : "  MISSED"; }

void require_frame(WindowDriver& window, const std::function<bool(const ReportedFrame&)>& condition) {
  if (!window.wait_for_frame(condition))
    throw std::runtime_error("timeout while waiting for the expected frame");
}

// The caret can then reach the axiom with Ctrl+Home.
std::string move_axiom_to_first_line(std::string text) {
  const std::size_t start = text.find("\naxiom: ") + 1;
  const std::string line = text.substr(start, text.find('\n', start) + 1 - start);
  return line + text.erase(start, line.size());
}

// A '+' before the axiom rotates the whole drawing, so that every stage runs again. Backspace removes it.
Json time_keystrokes(WindowDriver& window, const std::filesystem::path& file, const std::string& name) {
  constexpr int warmup_count = 2;
  constexpr int sample_count = 6;
  const std::string text = move_axiom_to_first_line(load_bundled_source(name).bytes);
  write_file(file, text);
  require_frame(window, [&](const ReportedFrame& frame) { return frame.text == text; });
  window.click("editor");
  window->press_keys("ctrl+Home");
  for (std::size_t column = 0; column < std::string_view("axiom: ").size(); ++column)
    window->press_keys("Right");

  std::map<std::string, std::vector<double>> samples;
  for (int keystroke = 0; keystroke < warmup_count + sample_count; ++keystroke) {
    const std::size_t previous_frame_count = window.read_frames().size();
    const std::uint64_t render_count = window.read_frames().back().render_count;
    const Clock::time_point start = Clock::now();
    window->press_keys(keystroke % 2 == 0 ? "plus" : "BackSpace");
    const auto is_new = [&](const ReportedFrame& frame) { return frame.render_count > render_count; };
    require_frame(window, is_new);
    if (keystroke < warmup_count) continue;
    const auto frames = std::span(window.read_frames()).subspan(previous_frame_count);
    const ReportedFrame& first_frame = *std::ranges::find_if(frames, is_new);
    const ReportedFrame& last_frame =
        *std::ranges::find(frames, frames.back().render_count, &ReportedFrame::render_count);
    samples["picture_ms"].push_back(to_milliseconds(first_frame.time - start));
    samples["grow_ms"].push_back(first_frame.derive_milliseconds);
    samples["paint_ms"].push_back(first_frame.render_milliseconds);
    samples["size_share"].push_back(static_cast<double>(first_frame.rendered_width) /
                                    last_frame.rendered_width);
    samples["polished_ms"].push_back(to_milliseconds(last_frame.time - start));
  }
  Json row{{"grammar", name}};
  for (const auto& [key, values] : samples) row[key] = compute_median(values);
  row["met"] = row["picture_ms"] <= keystroke_goal_ms;
  const auto get_number = [&](const char* key) { return row[key].get<double>(); };
  fmt::print("{:<22}{:>9.1f}{:>8.1f}{:>8.1f}{:>7.0f}%{:>10.0f}{}\n", name, get_number("picture_ms"),
             get_number("grow_ms"), get_number("paint_ms"), 100 * get_number("size_share"),
             get_number("polished_ms"), format_verdict(row["met"]));
  return row;
}

Json time_drag(WindowDriver& window, const std::filesystem::path& file) {
  constexpr Clock::duration drag_duration = 4s;
  const std::string dragon_grammar = "generations: 20\nangle: 90\naxiom: FX\nX -> X+YF+\nY -> -FX-Y\n";
  write_file(file, dragon_grammar);
  require_frame(window, [&](const ReportedFrame& frame) { return frame.text == dragon_grammar; });
  const ControlRect canvas = window.find_control("canvas");
  const PixelPosition centre = canvas.get_position();
  window->move_pointer(centre);
  window->set_button_state(1, true);
  const ReportedFrame initial_frame = window.read_frames().back();
  const std::size_t previous_frame_count = window.read_frames().size();
  const Clock::time_point start = Clock::now();
  for (double angle = 0; Clock::now() - start < drag_duration; angle += 0.08) {
    window->move_pointer({centre.x + static_cast<int>(25 * std::sin(angle)),
                          centre.y + static_cast<int>(25 * std::cos(angle))});
    std::this_thread::sleep_for(8ms);  // a typical mouse polling interval
  }
  window->set_button_state(1, false);
  require_frame(window, [](const ReportedFrame&) { return true; });

  std::vector<double> resolution_scales;
  std::uint64_t render_count = initial_frame.render_count;
  for (const ReportedFrame& frame : std::span(window.read_frames()).subspan(previous_frame_count)) {
    if (frame.time - start <= drag_duration &&
        std::exchange(render_count, frame.render_count) != frame.render_count)
      resolution_scales.push_back(static_cast<double>(frame.rendered_width) / canvas.size.width);
  }
  const double frame_rate =
      static_cast<double>(resolution_scales.size()) * 1000 / to_milliseconds(drag_duration);
  const double median_scale = resolution_scales.empty() ? 0 : compute_median(resolution_scales);
  fmt::print("\nDrag of {:.0f} segments on {}x{}: {:.1f} frames per second, at {:.0f}% of the size{}\n",
             initial_frame.segment_count, canvas.size.width, canvas.size.height, frame_rate,
             100 * median_scale, format_verdict(frame_rate >= drag_goal_fps));
  return {{"segments", initial_frame.segment_count},
          {"pictures_per_second", frame_rate},
          {"size_share", median_scale},
          {"met", frame_rate >= drag_goal_fps}};
}

Json measure_idle_cpu(const WindowDriver& window) {
  constexpr Clock::duration idle_duration = 5s;
  std::this_thread::sleep_for(3s);
  const auto initial_cpu_time = window.get_cpu_time();
  std::this_thread::sleep_for(idle_duration);
  const double percent =
      100 * to_milliseconds(window.get_cpu_time() - initial_cpu_time) / to_milliseconds(idle_duration);
  fmt::print("Idle: {:.2f}% of a core{}\n", percent, format_verdict(percent < idle_goal_percent));
  return {{"percent_of_a_core", percent}, {"met", percent < idle_goal_percent}};
}

int run_window_benchmark(int argument_count, const char* const* arguments) {
  cxxopts::Options options("window_bench", "Times frond-gui. Exits with 1 if it misses a goal.");
  options.custom_help("[BUNDLED_NAME...] [OPTION...]");
  options.add_options()("json", "Output file for the results",
                        cxxopts::value<std::string>()->default_value("-"),
                        "FILE")("h,help", "Show this help");
  const cxxopts::ParseResult parsed = options.parse(argument_count, arguments);
  if (parsed.count("help") > 0) {
    fmt::print("{}", options.help());
    return 0;
  }
  const std::vector<std::string> names =
      parsed.unmatched().empty() ? list_bundled_names() : parsed.unmatched();
  for (const std::string& name : names) {
    if (!std::ranges::binary_search(list_bundled_names(), name))
      throw UsageError(fmt::format("'{}' is not a bundled grammar", name));
  }

  const TemporaryDirectory directory;
  const std::filesystem::path file = directory.get_path() / "timed.lsys";
  write_file(file, "axiom: F\n");
  WindowDriver window(directory.get_path(), "timed.lsys");
  require_frame(window, [](const ReportedFrame& frame) { return !frame.device.empty(); });
  Json results{{"device", window.read_frames().back().device}};
  fmt::print("{}\nMilliseconds from a keystroke, as medians\n{:<22}{:>9}{:>8}{:>8}{:>8}{:>10}\n",
             window.read_frames().back().device, "", "picture", "grow", "paint", "size", "polished");
  for (const std::string& name : names) results["keystrokes"].push_back(time_keystrokes(window, file, name));
  results["drag"] = time_drag(window, file);
  results["idle"] = measure_idle_cpu(window);

  OutputFile output(parsed["json"].as<std::string>());
  output.write(results.dump() + '\n');
  output.commit();
  const auto is_met = [](const Json& result) { return result["met"].get<bool>(); };
  return std::ranges::all_of(results["keystrokes"], is_met) && is_met(results["drag"]) &&
                 is_met(results["idle"])
             ? 0
             : 1;
}

}  // namespace
}  // namespace frond

int main(int argc, char** argv) {
  return frond::run_reporting_errors("window_bench", [&] { return frond::run_window_benchmark(argc, argv); });
}

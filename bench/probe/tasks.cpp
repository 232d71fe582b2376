#include "bench/probe/tasks.hpp"

#include <algorithm>
#include <array>
#include <ctime>
#include <map>
#include <stdexcept>

#include "bench/probe/zoom.hpp"
#include "bench/stopwatch.hpp"
#include "frond/export.hpp"
#include "kernels/geometry/geometry_stats.hpp"
#include "language/analysis/grammar_traits.hpp"
#include "library/scene/scene.hpp"
#include "render/export/svg/svg.hpp"
#include "render/raster/raster.hpp"

namespace frond::probe {
namespace {

struct Task {
  const Device& handle;
  const Json& request;
  DeviceContext& device = *handle.get_context();

  [[nodiscard]] Model load_model() const {
    Overrides overrides;
    overrides.generations = request.at("generations").get<Generation>();
    return read_model({"the grammar", request.at("text").get<std::string>(), {}}, overrides);
  }

  [[nodiscard]] Scene draw_viewport_scene(const Model& model) const {
    return draw_figure(handle, model, {.cache_policy = CachePolicy::multiple_views});
  }

  // Reports the median of up to nine runs. The first run compiles kernels and allocates memory, so it counts
  // only if it exceeds 1 s and the request sets "is_built". On a GPU, that run also times each launch.
  [[nodiscard]] Json measure_time(const std::function<void()>& action) const {
    const auto run_once = [&] {
      const std::clock_t start = std::clock();
      const double milliseconds = measure_milliseconds([&] {
        action();
        device.finish();
      });
      return std::pair(milliseconds, 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    };
    device.set_profiling(device.get_info().kind != DeviceKind::cpu);
    const auto first_run = run_once();
    device.set_profiling(false);
    const LaunchTime longest_launch = device.take_longest_launch();
    std::vector<std::pair<double, double>> runs;
    if (first_run.first > 1000 && request.value("is_built", false)) runs.push_back(first_run);
    double elapsed_ms = runs.empty() ? 0 : first_run.first;
    while (elapsed_ms < 100 && runs.size() < 9) elapsed_ms += runs.emplace_back(run_once()).first;
    std::ranges::sort(runs);
    const auto [milliseconds, cpu_milliseconds] = runs[(runs.size() - 1) / 2];
    return {{"ms", milliseconds},
            {"cpu_ms", cpu_milliseconds},
            {"first_ms", first_run.first},
            {"longest_launch", longest_launch.kernel},
            {"longest_launch_ms", longest_launch.milliseconds}};
  }
};

// Derives until the word has "min_symbols" symbols, or else to the last generation.
Json count_symbols(const Task& task) {
  const Model model = task.load_model();
  const Grammar& grammar = *model.grammar;
  const bool has_target = task.request.contains("min_symbols");
  const std::uint64_t target_symbols = task.request.value("min_symbols", saturated_count);
  Generation generation = 0;
  std::uint64_t symbol_count = grammar.axiom.size();
  std::uint64_t summed_symbols = symbol_count;
  const auto advance_generations = [&](const std::function<std::uint64_t()>& get_next_size) {
    for (; generation < model.generations && (!has_target || symbol_count < target_symbols); ++generation) {
      symbol_count = get_next_size();
      summed_symbols = saturating_add(summed_symbols, symbol_count);
    }
  };
  if (has_growth_matrix(grammar) && grammar.decomposition.empty()) {
    const std::size_t alphabet_size = grammar.alphabet.size();
    const GrowthMatrix growth_matrix(collect_successors(grammar.productions, alphabet_size), alphabet_size);
    SymbolHistogram histogram = compute_symbol_histogram(grammar.axiom, alphabet_size);
    advance_generations([&] { return frond::count_symbols(histogram = growth_matrix.apply_to(histogram)); });
  } else {
    Derivation derivation(task.device, grammar);
    advance_generations([&] {
      return derivation.derive_word({.generation = generation + 1, .is_incremental = true}).size();
    });
  }
  return {{"generations", generation}, {"symbols", symbol_count}, {"work", summed_symbols}};
}

Json time_word(const Task& task) {
  const Model model = task.load_model();
  return task.measure_time([&] { Derivation(task.device, *model.grammar).derive_word({model.generations}); });
}

Json time_segments(const Task& task) {
  const Model model = task.load_model();
  std::uint64_t primitive_count = 0;
  const auto action = [&] {
    primitive_count =
        generate_geometry(task.device, *model.grammar, get_geometry_options(model)).segments.size();
  };
  Json reply = task.measure_time(action);
  reply["segments"] = primitive_count;
  if (task.request.value("profiles", false)) {
    task.device.take_stage_times();
    task.device.set_profiling(true);
    action();
    task.device.set_profiling(false);
    reply["turtle_ms"] = task.device.take_stage_times().at(to_index(Stage::turtle));
  }
  return reply;
}

Json time_export(const Task& task) {
  ExportOptions options;
  options.max_segments = saturated_count;
  const auto path = task.request.at("path").get<std::string>();
  return task.measure_time([&] { export_model(task.handle, task.load_model(), options, path); });
}

Json time_frame(const Task& task) {
  Image image;
  return task.measure_time([&] {
    const Model model = task.load_model();
    const Scene scene = task.draw_viewport_scene(model);
    render_scene(scene, fit_model_camera(model, scene), model.render_settings, image);
  });
}

// Times `update_camera` and a frame of a cached scene.
Json time_cached_frame(const Task& task, void (*update_camera)(Camera&)) {
  const Model model = task.load_model();
  const Scene scene = task.draw_viewport_scene(model);
  Camera camera = fit_model_camera(model, scene);
  Image image;
  return task.measure_time([&] {
    update_camera(camera);
    render_scene(scene, camera, model.render_settings, image);
  });
}

Json time_camera_move(const Task& task) {
  return time_cached_frame(task, [](Camera& camera) { camera.pan_by_pixels({1.3, 0.7}); });
}

Json time_camera_orbit(const Task& task) {
  return time_cached_frame(task, [](Camera& camera) { camera.orbit.azimuth += 1.3; });
}

// Times `action` on segments that are already on the device, all in view.
Json time_with_segments(const Task& task,
                        const std::function<void(const PrimitiveStream&, const RenderParameters&)>& action) {
  const Model model = task.load_model();
  const PrimitiveBuffers primitives =
      generate_geometry(task.device, *model.grammar, get_geometry_options(model));
  const GeometryStats stats = compute_geometry_stats(task.device, primitives);
  Camera camera = fit_camera(stats.bounds, window_size);
  camera.orbit = {0, 0};  // makes world space the view space, which write_svg requires
  const RenderParameters render_parameters =
      make_render_parameters(primitives, stats, model.render_settings, camera);
  Json reply = task.measure_time([&] { action(primitives, render_parameters); });
  reply["segments"] = primitives.segments.size();
  reply["step_pixels"] =
      render_parameters.mean_segment_length * render_parameters.camera.get_pixels_per_unit();
  return reply;
}

Json time_raster(const Task& task) {
  Image image;
  return time_with_segments(
      task, [&](const PrimitiveStream& primitives, const RenderParameters& render_parameters) {
        rasterise_image(task.device, primitives, render_parameters, image);
      });
}

Json time_svg_writer(const Task& task) {
  std::uint64_t byte_count = 0;
  Json reply = time_with_segments(
      task, [&](const PrimitiveStream& primitives, const RenderParameters& render_parameters) {
        byte_count = 0;
        write_svg(task.device, primitives, render_parameters, {},
                  [&](std::string_view bytes) { byte_count += bytes.size(); });
      });
  reply["bytes"] = byte_count;
  return reply;
}

// The slowest frame at zooms of 1, 1e3, ... 1e12. Each is rendered once, after compute_zoom_views has
// compiled the kernels.
Json time_zoom(const Task& task) {
  constexpr std::array targets{ZoomTarget{1, {0.5, 0.5}}, ZoomTarget{1, {0.2, 0.8}},
                               ZoomTarget{0.3, {0.5, 0}}, ZoomTarget{0.3, {1, 0.6}}};
  const Model model = task.load_model();
  const Scene scene = task.draw_viewport_scene(model);
  const Camera fitted_camera = fit_model_camera(model, scene);
  std::vector<std::pair<int, View>> sample_views{{0, fitted_camera.view}};
  for (const ZoomTarget target : targets) {
    const std::vector<View> views = compute_zoom_views(model, scene, target, 12);
    for (int power = 3; power <= 12; power += 3)
      sample_views.emplace_back(power, views.at(static_cast<std::size_t>(power - 1)));
  }
  Image image;
  Camera warmup_camera = fitted_camera;
  warmup_camera.view.width *= 1.01;
  render_scene(scene, warmup_camera, model.render_settings, image);

  Json frames;
  double max_milliseconds = 0;
  for (const auto& [power, view] : sample_views) {
    const Camera camera{window_size, view, fitted_camera.orbit};
    RenderResult result;
    const double milliseconds =
        measure_milliseconds([&] { result = render_scene(scene, camera, model.render_settings, image); });
    if (!has_foreground_pixels(image, result.background))
      throw std::runtime_error("the frame is blank in view " + format_view(view));
    frames.push_back({{"zoom_power", power},
                      {"view", format_view(view)},
                      {"ms", milliseconds},
                      {"is_coarser", result.is_degraded}});
    max_milliseconds = std::max(max_milliseconds, milliseconds);
  }
  return {{"ms", max_milliseconds}, {"frames", frames}};
}

// Peak write bandwidth: the faster of a store-only kernel and the driver's buffer fill.
Json measure_write_bandwidth(const Task& task) {
  static const Program program{"fill", {{"fill.cl", R"(
    kernel void fill(global uint4* output) {
      output += get_group_id(0) * GROUP_SIZE * RUN_LENGTH + get_local_id(0);
      for (uint store = 0; store < RUN_LENGTH; ++store) output[store * GROUP_SIZE] = store;
    })"}}};
  DeviceContext& device = task.device;
  const std::uint64_t group_bytes = std::uint64_t{16} * device.get_launch_config().get_tile_size();
  const std::uint64_t group_count =
      std::min(device.get_info().max_buffer_bytes / 2, std::uint64_t{2} << 30) / group_bytes;
  const std::uint64_t bytes = group_count * group_bytes;
  const Json kernel_timing = task.measure_time([&] {
    device.launch({program, "fill", Stage::scatter}, group_count, {device.allocate<std::byte>(bytes)});
  });
  const Json driver_timing = task.measure_time([&] { device.allocate_zeros<std::byte>(bytes); });
  return {{"bytes_per_ms", static_cast<double>(bytes) /
                               std::min(kernel_timing.at("ms"), driver_timing.at("ms")).get<double>()}};
}

}  // namespace

Json run_task(const Device& device, const Json& request) {
  static const std::map<std::string, Json (*)(const Task&)> tasks{{"count", count_symbols},
                                                                  {"word", time_word},
                                                                  {"segments", time_segments},
                                                                  {"export", time_export},
                                                                  {"frame", time_frame},
                                                                  {"move", time_camera_move},
                                                                  {"orbit", time_camera_orbit},
                                                                  {"raster", time_raster},
                                                                  {"svg-writer", time_svg_writer},
                                                                  {"zoom", time_zoom},
                                                                  {"ceiling", measure_write_bandwidth}};
  return tasks.at(request.at("task").get<std::string>())({device, request});
}

}  // namespace frond::probe

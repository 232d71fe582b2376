#include "app/gui/viewport/frame_renderer.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "app/gui/jobs/worker.hpp"
#include "app/gui/viewport/partial_interpretation.hpp"

namespace frond::gui {
namespace {

double get_elapsed_milliseconds(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

// Replaces the background pixels of `partial_image` by `full_image` at 1/6 opacity.
void composite_over_faded(Image& partial_image, const Image& full_image, Colour background_colour) {
  const auto fade = [](int background, int foreground) {
    return static_cast<std::uint8_t>(background + (foreground - background) / 6);
  };
  std::ranges::transform(
      partial_image.pixels, full_image.pixels, partial_image.pixels.begin(), [&](Colour top, Colour bottom) {
        if (top != background_colour) return top;
        return Colour{fade(background_colour.red, bottom.red), fade(background_colour.green, bottom.green),
                      fade(background_colour.blue, bottom.blue)};
      });
}

// Returns the result for the complete scene.
RenderResult render_turtle_step(DeviceCache& cache, DeviceCache::CachedScene& cached,
                                std::uint64_t turtle_step, const Camera& camera,
                                const RenderSettings& settings, FrameResult& frame) {
  const PartialInterpretation partial = interpret_word_prefix(cache, cached, turtle_step, camera.orbit);
  if (!cached.full_image || cached.full_image->camera != camera || cached.full_image->settings != settings) {
    DeviceCache::CachedImage rendered{camera, settings};
    rendered.result =
        render_scene(cached.scene, camera, settings, rendered.image, cache.get_progress_callback());
    cached.full_image = std::move(rendered);
  }
  render_scene(partial.scene, camera, settings, frame.image, cache.get_progress_callback());
  composite_over_faded(frame.image, cached.full_image->image, cached.full_image->result.background);
  frame.turtle_step_count = partial.word_size;
  frame.pose = partial.pose;
  return cached.full_image->result;
}

}  // namespace

FrameResult render_frame(DeviceCache& cache, const FrameRequest& request) {
  const Clock::time_point start = Clock::now();
  const Device& device = cache.get_device();
  const ProgressCallback& on_progress = cache.get_progress_callback();
  device.set_profiling(request.is_profiled);
  cache.report_progress({"growing", {}});
  RenderSettings settings = request.derivation.model->render_settings;
  settings.orbit = request.camera.orbit;
  FrameResult frame{.camera = request.camera, .device_name = device.get_info().name};
  if (request.fits_view) {
    const DerivationRequest final_generation_request{request.derivation.model, std::nullopt,
                                                     request.derivation.is_unlimited};
    frame.camera = fit_camera(cache.get_scene(final_generation_request).scene, settings, request.camera.size,
                              on_progress);
  }
  DeviceCache::CachedScene& cached = cache.get_scene(request.derivation);
  const Scene& scene = cached.scene;
  const Bounds view_bounds = compute_view_bounds(scene, frame.camera, on_progress);
  frame.derive_milliseconds = get_elapsed_milliseconds(start);

  cache.report_progress({"painting", {}});
  Camera camera = frame.camera;
  camera.size = {std::max(camera.size.width / request.downscale_factor, 1U),
                 std::max(camera.size.height / request.downscale_factor, 1U)};
  const bool uses_fewer_samples = request.allows_fewer_samples && device.get_info().kind == DeviceKind::cpu &&
                                  (scene.has_styles || scene.is_3d);
  if (uses_fewer_samples) settings.samples_per_axis = 2;
  RenderResult result = request.turtle_step
                            ? render_turtle_step(cache, cached, *request.turtle_step, camera, settings, frame)
                            : render_scene(scene, camera, settings, frame.image, on_progress);
  frame.render_milliseconds = get_elapsed_milliseconds(start) - frame.derive_milliseconds;
  std::ranges::transform(cached.stage_times, device.take_stage_times(), frame.stage_times.begin(),
                         std::plus());
  device.set_profiling(false);

  frame.background_colour = result.background;
  frame.palette = std::move(result.palette);
  frame.is_coarser = result.is_degraded;
  frame.is_preview = uses_fewer_samples || request.downscale_factor > 1;
  frame.generation = scene.generation;
  frame.notes = cached.model.notes;
  frame.notes.insert(frame.notes.end(), cached.generation_notes.begin(), cached.generation_notes.end());
  frame.symbol_count = scene.symbol_count;
  frame.stats = scene.measures;
  frame.is_3d = scene.is_3d;
  frame.is_cropped = scene.measures.primitive_count > 0 && !frame.camera.contains_bounds(view_bounds);
  frame.view_width_limit = compute_min_view_width(scene, view_bounds);
  frame.fitted_view_width = fit_camera(scene, settings, request.camera.size, on_progress).view.width;
  return frame;
}

}  // namespace frond::gui

#include "app/gui/viewport/viewport_controller.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace frond::gui {
namespace {

using namespace std::chrono_literals;

// A preview is rendered again at full quality after this long without changes.
constexpr Clock::duration full_quality_delay = 180ms;

// If a frame takes longer than these budgets, a downscaled preview is rendered first.
constexpr double drag_budget_milliseconds = 28;
constexpr double edit_budget_milliseconds = 55;

std::uint32_t compute_downscale_factor(double milliseconds, double budget_milliseconds) {
  return static_cast<std::uint32_t>(
      std::clamp(std::ceil(std::sqrt(milliseconds / budget_milliseconds)), 1.0, 4.0));
}

}  // namespace

void ViewportController::invalidate(ChangeKind change) {
  pending_change_ = std::max(pending_change_, change);
}

void ViewportController::clear() {
  request_.derivation = rendered_derivation_ = {};
  request_.turtle_step.reset();
  error_.reset();
  last_generation_ = 0;
  first_valid_id_ = (last_completed_id_ = last_submitted_id_) + 1;
  needs_full_quality_ = false;
  preview_milliseconds_ = 0;
  frame_ = {};
  ++frame_count_;
}

void ViewportController::open_model(std::shared_ptr<const Model> model) {
  clear();
  update_model(std::move(model), false);
}

void ViewportController::update_model(std::shared_ptr<const Model> model, bool is_dragged) {
  DerivationRequest& derivation = request_.derivation;
  apply_camera_settings(model->render_settings,
                        derivation.model ? &derivation.model->render_settings : nullptr);
  if (!model->has_unresolved_generations && model->generations != last_generation_) {
    last_generation_ = model->generations;
    derivation.generation.reset();
    derivation.is_unlimited = false;
  }
  derivation.model = std::move(model);
  error_.reset();
  request_.fits_view = is_fitted_;
  invalidate(is_dragged ? ChangeKind::drag : ChangeKind::derivation);
}

void ViewportController::apply_camera_settings(const RenderSettings& render_settings,
                                               const RenderSettings* previous_settings) {
  if (previous_settings == nullptr || render_settings.orbit != previous_settings->orbit)
    request_.camera.orbit = render_settings.orbit;
  if (previous_settings != nullptr && render_settings.view == previous_settings->view) return;
  is_fitted_ = !render_settings.view;
  has_stored_view_ = render_settings.view.has_value();
  if (render_settings.view) request_.camera.view = *render_settings.view;
}

bool ViewportController::can_retry() const {
  return error_ && (error_->kind != JobError::Kind::too_large || !request_.derivation.is_unlimited);
}

void ViewportController::retry() {
  if (error_ && error_->kind == JobError::Kind::too_large) request_.derivation.is_unlimited = true;
  error_.reset();
  request_.fits_view = is_fitted_;
  invalidate(ChangeKind::derivation);
}

void ViewportController::set_profiling(bool is_enabled) {
  if (std::exchange(request_.is_profiled, is_enabled) || !is_enabled) return;
  needs_scene_rebuild_ = true;  // cached work cannot be profiled
  invalidate(ChangeKind::camera);
}

void ViewportController::resize(ImageSize size) {
  size = {std::clamp(size.width, 1U, max_image_side), std::clamp(size.height, 1U, max_image_side)};
  Camera& camera = request_.camera;
  if (size == camera.size) return;
  // A larger canvas shows more of the drawing, at the same scale.
  if (!frame_.image.pixels.empty()) camera.view.width = size.width / camera.get_pixels_per_unit();
  camera.size = size;
  request_.fits_view = is_fitted_;
  invalidate(ChangeKind::camera);
}

void ViewportController::disable_auto_fit() {
  is_fitted_ = request_.fits_view = has_stored_view_ = false;
  invalidate(ChangeKind::camera);
}

void ViewportController::pan_camera(Point delta_pixels) {
  if (frame_.image.pixels.empty()) return;
  request_.camera.pan_by_pixels(delta_pixels);
  disable_auto_fit();
}

void ViewportController::zoom_about(Point pixel, double factor) {
  if (frame_.image.pixels.empty()) return;
  constexpr double max_zoom_out = 100;
  const double width = request_.camera.view.width;
  const double requested_width = std::clamp(width / factor, std::min(frame_.view_width_limit, width),
                                            std::max(max_zoom_out * frame_.fitted_view_width, width));
  if (requested_width == width) return;
  request_.camera.zoom_about_pixel(pixel, width / requested_width);
  disable_auto_fit();
}

void ViewportController::orbit_camera(Point delta_pixels) {
  constexpr double degrees_per_pixel = 0.5;
  Orbit& orbit = request_.camera.orbit;
  // The near side of the drawing follows the pointer, so the camera moves in the opposite direction.
  orbit.azimuth = std::remainder(orbit.azimuth - degrees_per_pixel * delta_pixels.x, 360);
  orbit.elevation = std::clamp(orbit.elevation + degrees_per_pixel * delta_pixels.y, -90.0, 90.0);
  invalidate(ChangeKind::camera);
}

void ViewportController::fit_view() {
  is_fitted_ = request_.fits_view = true;
  has_stored_view_ = false;
  invalidate(ChangeKind::camera);
}

void ViewportController::show_generation(Generation generation) {
  request_.derivation.generation = generation < last_generation_ ? std::optional(generation) : std::nullopt;
  if (request_.turtle_step) request_.turtle_step = 0;
  error_.reset();
  invalidate(ChangeKind::drag);
}

void ViewportController::show_turtle_step(std::optional<std::uint64_t> turtle_step) {
  request_.turtle_step = turtle_step;
  error_.reset();
  invalidate(ChangeKind::camera);
}

void ViewportController::update(Clock::time_point now) {
  const ChangeKind change = std::exchange(pending_change_, ChangeKind::none);
  FrameRequest request = request_;
  request.derivation = get_derivation_request();
  if (error_) request.turtle_step.reset();
  if (!request.derivation.model) {
    needs_full_quality_ = false;
    return;
  }
  if (change != ChangeKind::none) {
    last_change_time_ = now;
    request.allows_fewer_samples = true;
    request.downscale_factor = compute_downscale_factor(
        preview_milliseconds_,
        change == ChangeKind::derivation ? edit_budget_milliseconds : drag_budget_milliseconds);
    // If every pointer movement cancelled the running job, no frame would ever complete.
    Clock::duration cancel_timeout = change == ChangeKind::camera ? Clock::duration(24h) : 400ms;
    if (std::exchange(is_rendering_full_quality_, false) || change == ChangeKind::derivation)
      cancel_timeout = {};
    submit_request(request, cancel_timeout);
  } else if (needs_full_quality_ && last_completed_id_ == last_submitted_id_ &&
             now - last_change_time_ >= full_quality_delay) {
    is_rendering_full_quality_ = true;
    submit_request(request, {});
  }
}

void ViewportController::submit_request(const FrameRequest& request, Clock::duration cancel_timeout) {
  needs_full_quality_ = false;
  const std::uint64_t request_id = ++last_submitted_id_;
  const auto work = [this, request_id, request,
                     rebuilds_scene = needs_scene_rebuild_](DeviceCache& cache) -> Job::Completion {
    if (rebuilds_scene) cache.evict_scene();
    return [this, request_id, request, frame = std::make_shared<FrameResult>(render_frame(cache, request))] {
      handle_frame(request_id, request, std::move(*frame));
    };
  };
  worker_.submit_job(JobPriority::viewport,
                     {work, [this, request_id,
                             request](const JobError& error) { handle_error(request_id, request, error); }},
                     cancel_timeout);
}

void ViewportController::handle_frame(std::uint64_t request_id, const FrameRequest& request,
                                      FrameResult frame) {
  if (request_id < first_valid_id_) return;
  last_completed_id_ = std::max(last_completed_id_, request_id);
  rendered_derivation_ = request.derivation;
  needs_full_quality_ = frame.is_preview;
  if (request.is_profiled) needs_scene_rebuild_ = false;
  if (request.fits_view && request_.fits_view && frame.camera.size == request_.camera.size) {
    request_.camera.view = frame.camera.view;
    request_.fits_view = !is_up_to_date();
  }
  if (request.derivation == request_.derivation) {
    if (!request.derivation.generation) last_generation_ = frame.generation;
    if (request.turtle_step && request_.turtle_step)
      request_.turtle_step = std::min(*request_.turtle_step, frame.turtle_step_count);
  }
  if (request.downscale_factor == 1) {
    // Four times the samples take about three times as long. The estimate at most doubles per frame, to
    // ignore an outlier such as kernel compilation, but decreases immediately.
    const bool has_all_samples = !request.allows_fewer_samples && frame.is_3d;
    const double milliseconds = frame.render_milliseconds / (has_all_samples ? 3 : 1);
    preview_milliseconds_ =
        std::min(milliseconds, 2 * std::max(preview_milliseconds_, drag_budget_milliseconds / 2));
  }
  if (!request.allows_fewer_samples) frame.derive_milliseconds = frame_.derive_milliseconds;
  frame_ = std::move(frame);
  ++frame_count_;
}

void ViewportController::handle_error(std::uint64_t request_id, const FrameRequest& request,
                                      const JobError& error) {
  if (request_id < first_valid_id_) return;
  last_completed_id_ = std::max(last_completed_id_, request_id);
  needs_full_quality_ = false;
  if (request_id != last_submitted_id_ || request.derivation != get_derivation_request()) return;
  const bool is_first_error = !error_;
  if (is_first_error) error_ = error;
  // Render the last successful request with the current camera. If that fails too, it is not retried.
  const bool has_moved = !request_.fits_view && request_.camera.view != frame_.camera.view;
  if (is_first_error && rendered_derivation_ != request.derivation &&
      (has_moved || request_.camera.size != frame_.camera.size))
    invalidate(ChangeKind::camera);
}

}  // namespace frond::gui

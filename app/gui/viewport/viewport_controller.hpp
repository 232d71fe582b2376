#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "app/gui/jobs/worker.hpp"
#include "app/gui/viewport/frame_renderer.hpp"

namespace frond::gui {

// The camera and the frame request of the viewport, and the last rendered frame. Changes take effect at the
// next update().
class ViewportController {
 public:
  explicit ViewportController(Worker& worker) : worker_(worker) {}

  // Opens a different grammar, with the camera from its render settings.
  void open_model(std::shared_ptr<const Model> model);
  // Applies an edit of the same grammar. Keeps the camera unless the edit changed `orbit` or `view`.
  void update_model(std::shared_ptr<const Model> model, bool is_dragged);
  void clear();
  // Clears the error. After a too_large error, also removes the symbol budget.
  void retry();
  void set_profiling(bool is_enabled);

  void resize(ImageSize size);
  void pan_camera(Point delta_pixels);
  void zoom_about(Point pixel, double factor);
  // Orbits a 3D drawing for a pointer drag of `delta_pixels`.
  void orbit_camera(Point delta_pixels);
  // Enables auto-fit: the view tracks the drawing and the viewport size until the next pan or zoom.
  void fit_view();

  // Shows an earlier generation with the camera of the last generation.
  void show_generation(Generation generation);
  // Shows the turtle after `turtle_step` symbols, or the complete drawing for nullopt.
  void show_turtle_step(std::optional<std::uint64_t> turtle_step);

  void update(Clock::time_point now);

  [[nodiscard]] const Camera& get_camera() const { return request_.camera; }
  [[nodiscard]] Orbit get_orbit() const { return request_.camera.orbit; }
  [[nodiscard]] bool is_fitted() const { return is_fitted_; }
  // Whether the camera is the text's `view:`, and part of the drawing is outside it.
  [[nodiscard]] bool is_cropped_by_stored_view() const { return has_stored_view_ && frame_.is_cropped; }
  // The newest request or, while that has an error, the last one that rendered successfully.
  [[nodiscard]] const DerivationRequest& get_derivation_request() const {
    return error_ ? rendered_derivation_ : request_.derivation;
  }
  // False if the request exceeded device memory even without a symbol budget.
  [[nodiscard]] bool can_retry() const;
  [[nodiscard]] Generation get_last_generation() const { return last_generation_; }
  [[nodiscard]] Generation get_generation() const {
    return request_.derivation.generation.value_or(last_generation_);
  }
  [[nodiscard]] std::optional<std::uint64_t> get_turtle_step() const { return request_.turtle_step; }
  [[nodiscard]] const FrameResult& get_frame() const { return frame_; }
  [[nodiscard]] std::uint64_t get_frame_count() const { return frame_count_; }
  // Whether the frame, possibly a preview, reflects the latest change.
  [[nodiscard]] bool is_up_to_date() const {
    return pending_change_ == ChangeKind::none && last_completed_id_ == last_submitted_id_;
  }
  [[nodiscard]] bool is_idle() const { return is_up_to_date() && !needs_full_quality_; }
  [[nodiscard]] const std::optional<JobError>& get_error() const { return error_; }

 private:
  // In ascending order of how soon the change cancels the running job.
  enum class ChangeKind : std::uint8_t { none, camera, drag, derivation };

  void invalidate(ChangeKind change);
  void apply_camera_settings(const RenderSettings& render_settings, const RenderSettings* previous_settings);
  void disable_auto_fit();
  void submit_request(const FrameRequest& request, Clock::duration cancel_timeout);
  void handle_frame(std::uint64_t request_id, const FrameRequest& request, FrameResult frame);
  void handle_error(std::uint64_t request_id, const FrameRequest& request, const JobError& error);

  Worker& worker_;
  FrameRequest request_{.camera = {{1, 1}, {}}};
  DerivationRequest rendered_derivation_;
  bool is_fitted_ = true;
  bool has_stored_view_ = false;  // until the next pan, zoom or fit
  Generation last_generation_ = 0;
  std::optional<JobError> error_;

  ChangeKind pending_change_ = ChangeKind::none;
  Clock::time_point last_change_time_;
  std::uint64_t last_submitted_id_ = 0;
  std::uint64_t last_completed_id_ = 0;
  std::uint64_t first_valid_id_ = 0;  // lower ids belong to a previous grammar
  bool needs_full_quality_ = false;
  bool is_rendering_full_quality_ = false;
  bool needs_scene_rebuild_ = false;
  double preview_milliseconds_ = 0;  // estimated preview time at full resolution

  FrameResult frame_;
  std::uint64_t frame_count_ = 0;
};

}  // namespace frond::gui

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/gui/jobs/device_cache.hpp"

namespace frond::gui {

// All inputs of one rendered frame.
struct FrameRequest {
  DerivationRequest derivation{};
  Camera camera{};
  bool fits_view = false;                      // fit the final generation; ignore camera.view
  std::optional<std::uint64_t> turtle_step{};  // symbols interpreted; nullopt for all
  bool allows_fewer_samples = false;
  std::uint32_t downscale_factor = 1;  // divides the image's width and height
  bool is_profiled = false;
};

// The turtle's position and the end point of one step forward, in view space.
struct TurtlePose {
  Point position;
  Point next_position;
};

struct FrameResult {
  Image image{};
  Camera camera{};  // at full resolution
  Colour background_colour{255, 255, 255};
  std::vector<Colour> palette{};
  bool is_preview = false;  // downscaled, or with fewer samples
  bool is_coarser = false;  // the level of detail is coarser than a pixel
  double derive_milliseconds = 0;
  double render_milliseconds = 0;
  StageTimes stage_times{};
  std::string device_name{};

  Generation generation = 0;
  std::vector<std::string> notes{};
  std::uint64_t symbol_count = 0;
  GeometryStats stats{};
  bool is_3d = false;
  bool is_cropped = false;  // part of the drawing is outside `camera`
  double view_width_limit = min_view_width;
  double fitted_view_width = 1;

  std::uint64_t turtle_step_count = 0;  // the word's size, if turtle_step is set
  std::optional<TurtlePose> pose{};
};

FrameResult render_frame(DeviceCache& cache, const FrameRequest& request);

}  // namespace frond::gui

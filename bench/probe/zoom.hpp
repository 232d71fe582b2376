#pragma once

#include <vector>

#include "frond/scene.hpp"

namespace frond::probe {

inline constexpr ImageSize window_size{1920, 1080};

// A camera at the model's orbit that contains the scene's bounds.
Camera fit_model_camera(const Model& model, const Scene& scene, ImageSize size = window_size);

bool has_foreground_pixels(const Image& image, Colour background_colour);

struct ZoomTarget {
  double coverage = 1;         // of the surrounding pixels: 1 in a dense region, less at an edge
  Point preferred_position{};  // as fractions of the image size; breaks ties
};

// The views after 1, 2, ... `step_count` tenfold zooms from the fitted view, each centred on a foreground
// pixel of the previous one. Throws std::runtime_error if an image is blank.
std::vector<View> compute_zoom_views(const Model& model, const Scene& scene, ZoomTarget target,
                                     int step_count);

}  // namespace frond::probe

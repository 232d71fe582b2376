#include "bench/probe/zoom.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>

namespace frond::probe {
namespace {

std::optional<Point> find_target_pixel(const Image& image, Colour background_colour, ZoomTarget target) {
  constexpr std::size_t block_size = 8;
  const std::size_t width = image.size.width;
  const std::size_t height = image.size.height;
  const auto get_block_index = [&](std::size_t pixel) {
    return pixel / width / block_size * width + pixel % width / block_size;
  };
  std::vector<double> block_coverages(image.pixels.size());
  for (std::size_t pixel = 0; pixel < image.pixels.size(); ++pixel) {
    if (image.pixels[pixel] != background_colour)
      block_coverages[get_block_index(pixel)] += 1.0 / (block_size * block_size);
  }
  std::optional<Point> best_pixel;
  double min_cost = INFINITY;
  for (std::size_t pixel = 0; pixel < image.pixels.size(); ++pixel) {
    if (image.pixels[pixel] == background_colour) continue;
    const std::size_t row = pixel / width;
    const Point centre{static_cast<double>(pixel % width) + 0.5, static_cast<double>(row) + 0.5};
    const double cost =
        std::abs(block_coverages[get_block_index(pixel)] - target.coverage) +
        0.2 * std::hypot(centre.x / static_cast<double>(width) - target.preferred_position.x,
                         centre.y / static_cast<double>(height) - target.preferred_position.y);
    if (cost >= min_cost) continue;
    min_cost = cost;
    best_pixel = centre;
  }
  return best_pixel;
}

}  // namespace

Camera fit_model_camera(const Model& model, const Scene& scene, ImageSize size) {
  Camera camera{size, {}, model.render_settings.orbit};
  camera.view = fit_camera(compute_view_bounds(scene, camera), size).view;
  return camera;
}

bool has_foreground_pixels(const Image& image, Colour background_colour) {
  return std::ranges::any_of(image.pixels, [&](Colour pixel) { return pixel != background_colour; });
}

std::vector<View> compute_zoom_views(const Model& model, const Scene& scene, ZoomTarget target,
                                     int step_count) {
  // A low resolution is enough to find the target, and is faster.
  Camera camera = fit_model_camera(model, scene, {window_size.width / 5, window_size.height / 5});
  const Point image_centre{camera.size.width / 2.0, camera.size.height / 2.0};
  std::vector<View> views;
  Image image;
  for (int step = 0; step < step_count; ++step) {
    const RenderResult result = render_scene(scene, camera, model.render_settings, image);
    const std::optional<Point> pixel = find_target_pixel(image, result.background, target);
    if (!pixel)
      throw std::runtime_error(
          fmt::format("the image is blank at zoom 1e{}, in view {}", step, format_view(camera.view)));
    camera.zoom_about_pixel(*pixel, 10);
    camera.pan_by_pixels({image_centre.x - pixel->x, image_centre.y - pixel->y});
    views.push_back(camera.view);
  }
  return views;
}

}  // namespace frond::probe

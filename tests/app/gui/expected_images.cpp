#include "tests/app/gui/expected_images.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <vector>

#include "app/common/driver_environment.hpp"

namespace frond {
namespace {

constexpr Colour white{.red = 255, .green = 255, .blue = 255};

bool is_similar_colour(Colour left, Colour right) {
  constexpr int tolerance = 16;
  return std::max({std::abs(left.red - right.red), std::abs(left.green - right.green),
                   std::abs(left.blue - right.blue)}) <= tolerance;
}

PixelPosition to_pixel_position(std::size_t index, ImageSize size) {
  return {static_cast<int>(index % size.width), static_cast<int>(index / size.width)};
}

// As in frond-gui, this runs before any worker thread starts.
class DriverEnvironment : public testing::Environment {
 public:
  void SetUp() override { apply_driver_environment(); }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): gtest_main has no other hook.
const testing::Environment* const driver_environment =
    testing::AddGlobalTestEnvironment(new DriverEnvironment);

}  // namespace

const Device& get_default_test_device() {
  static const Device device(choose_device(list_devices(), ""));
  return device;
}

Source make_source(const std::string& text) { return {.name = "typed", .bytes = text, .path = {}}; }

Model parse_test_model(const std::string& text) { return read_model(make_source(text), {}); }

Overrides make_orbit_overrides(double azimuth, double elevation) {
  Overrides overrides;
  overrides.orbit = {azimuth, elevation};
  return overrides;
}

Camera make_fitted_camera(const Model& model, ImageSize size) {
  return fit_camera(draw_figure(get_default_test_device(), model), model.render_settings, size);
}

Image render_expected_image(const Model& model, Camera camera) {
  camera.orbit = model.render_settings.orbit;
  Image image;
  render_scene(draw_figure(get_default_test_device(), model), camera, model.render_settings, image);
  return image;
}

Image render_fitted_image(const Model& model, ImageSize size) {
  return render_expected_image(model, make_fitted_camera(model, size));
}

bool are_images_similar(const Image& left, const Image& right) {
  return left.size == right.size && std::ranges::equal(left.pixels, right.pixels, is_similar_colour);
}

Image translate_image(const Image& image, PixelPosition offset) {
  Image result{.size = image.size, .pixels = std::vector(image.pixels.size(), white)};
  for (std::size_t index = 0; index < image.pixels.size(); ++index) {
    const PixelPosition source_position = to_pixel_position(index, image.size);
    // A negative coordinate wraps around, so it also fails the range check.
    const auto x = static_cast<std::size_t>(std::ptrdiff_t{source_position.x} + offset.x);
    const auto y = static_cast<std::size_t>(std::ptrdiff_t{source_position.y} + offset.y);
    if (x < image.size.width && y < image.size.height)
      result.pixels[y * image.size.width + x] = image.pixels[index];
  }
  return result;
}

std::optional<Bounds> find_foreground_bounds(const Image& image) {
  std::optional<Bounds> bounds;
  for (std::size_t index = 0; index < image.pixels.size(); ++index) {
    if (is_similar_colour(image.pixels[index], white)) continue;
    const PixelPosition pixel = to_pixel_position(index, image.size);
    const Point centre{pixel.x + 0.5, pixel.y + 0.5};
    const Bounds previous_bounds = bounds.value_or(Bounds{centre, centre});
    bounds = Bounds{{std::min(previous_bounds.min.x, centre.x), std::min(previous_bounds.min.y, centre.y)},
                    {std::max(previous_bounds.max.x, centre.x), std::max(previous_bounds.max.y, centre.y)}};
  }
  return bounds;
}

}  // namespace frond

// Tests what a Scene keeps alive, and what it must not keep.

#include <gtest/gtest.h>

#include <memory>
#include <stdexcept>

#include "frond/frond.hpp"
#include "tests/support/image_coverage.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/test_grammars.hpp"

namespace frond {
namespace {

Model read_koch_model(Generation generation) {
  return read_test_model("angle: 60\naxiom: F\nF -> F+F--F+F", generation);
}

Image render_zoomed_image(const Scene& scene, double zoom, const ProgressCallback& on_progress = {}) {
  Camera camera = fit_camera(scene, {}, {80, 60});
  camera.zoom_about_pixel(camera.to_pixel({0, 0}), zoom);
  Image image;
  render_scene(scene, camera, {}, image, on_progress);
  return image;
}

TEST(SceneLifetimeTest, RendersAfterDeviceAndModelAreDestroyed) {
  // Generation 4 is cached, and builds its hierarchy only for the deep zoom. Generation 30 has no primitives.
  for (const Generation generation : {4U, 30U}) {
    SCOPED_TRACE(generation);
    std::weak_ptr<DeviceContext> context;
    Scene scene = [&] {
      const Device device(get_test_device().get_info());
      context = device.get_context();
      return draw_figure(device, read_koch_model(generation));
    }();
    const Scene expected_scene = draw_figure(get_test_device_handle(), read_koch_model(generation));
    for (const double zoom : {1.0, 1e6}) {
      const Image image = render_zoomed_image(scene, zoom);
      EXPECT_GT(count_covered_pixels(image), 10) << zoom;
      EXPECT_TRUE(image.pixels == render_zoomed_image(expected_scene, zoom).pixels) << zoom;
    }
    scene = {};
    EXPECT_TRUE(context.expired());
  }
}

TEST(ProgressCallbackTest, AppliesOnlyToItsOwnCall) {
  const Device& device = get_test_device_handle();
  const Model model = read_test_model("axiom: F\nF -> F+F : 1\nF -> F-F : 1", 8);
  int call_count = 0;
  const Scene scene = draw_figure(device, model, {}, [&](const Progress&) { ++call_count; });
  EXPECT_GT(call_count, 0);

  call_count = 0;
  int render_call_count = 0;
  render_zoomed_image(scene, 1, [&](const Progress&) { ++render_call_count; });
  EXPECT_GT(render_call_count, 0);

  render_call_count = 0;
  EXPECT_THROW(draw_figure(device, model, {}, [](const Progress&) { throw std::domain_error("cancelled"); }),
               std::domain_error);
  EXPECT_NO_THROW(render_zoomed_image(draw_figure(device, model), 1));
  EXPECT_EQ(call_count, 0);
  EXPECT_EQ(render_call_count, 0);
}

}  // namespace
}  // namespace frond

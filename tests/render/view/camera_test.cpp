#include "frond/camera.hpp"

#include <gtest/gtest.h>

namespace frond {
namespace {

TEST(CameraTest, FitsLimitingAxisAndCentresOtherAxis) {
  const Camera camera = fit_camera({{-1, 0}, {3, 46}}, {800, 500});
  EXPECT_NEAR(camera.to_pixel({1, 46}).y, 20, 1e-9);
  EXPECT_NEAR(camera.to_pixel({1, 0}).y, 480, 1e-9);
  EXPECT_NEAR(camera.to_pixel({-1, 0}).x, 380, 1e-9);
}

TEST(CameraTest, FitsZeroSizeBounds) { EXPECT_EQ(fit_camera({}, {1, 1}).get_pixels_per_unit(), 1); }

TEST(CameraTest, PansByPixelsAndZoomsAboutAnchorPixel) {
  Camera camera{{400, 300}, {{5, 7}, 20}};
  camera.pan_by_pixels({30, -10});
  EXPECT_NEAR(camera.to_pixel({5, 7}).x, 230, 1e-9);
  EXPECT_NEAR(camera.to_pixel({5, 7}).y, 140, 1e-9);

  const Point anchor = camera.to_world({50, 260});
  camera.zoom_about_pixel({50, 260}, 4);
  EXPECT_EQ(camera.view.width, 5);
  EXPECT_NEAR(camera.to_pixel(anchor).x, 50, 1e-9);
  EXPECT_NEAR(camera.to_pixel(anchor).y, 260, 1e-9);
}

TEST(CameraTest, DefaultImageSizeUsesClampedAspectRatioOfBounds) {
  EXPECT_EQ(compute_default_image_size({{0, 0}, {10, 5}}), (ImageSize{1200, 600}));
  EXPECT_EQ(compute_default_image_size({{0, 0}, {0, 5}}), (ImageSize{300, 1200}));
}

TEST(CameraTest, DetectsContainedAndIntersectingBounds) {
  const Camera camera{{200, 100}, {{0, 0}, 20}};
  EXPECT_TRUE(camera.contains_bounds({{-9, -4}, {9, 4}}));
  EXPECT_FALSE(camera.contains_bounds({{-9, -4}, {9, 6}}));
  EXPECT_TRUE(camera.intersects_bounds({{9, 4}, {30, 30}}));
  EXPECT_TRUE(camera.intersects_bounds({{-90, -90}, {90, 90}}));
  EXPECT_FALSE(camera.intersects_bounds({{-9, 6}, {9, 30}}));
  EXPECT_FALSE(camera.intersects_bounds({{-30, -4}, {-11, 4}}));
}

}  // namespace
}  // namespace frond

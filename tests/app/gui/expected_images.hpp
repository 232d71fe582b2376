#pragma once

#include <optional>
#include <string>

#include "frond/scene.hpp"
#include "tests/app/gui/x_window.hpp"

namespace frond {

// Returns the device that frond-gui selects by default.
const Device& get_default_test_device();

// Returns an in-memory source named "typed".
Source make_source(const std::string& text);

// A small 3D bush with line widths and polygons.
inline constexpr const char* bush_3d_grammar =
    "generations: 3\nangle: 30\naxiom: A\nA -> F[&!A]////[&!A]////[&'{+f-f-f+|+f-f}]\n";

Model parse_test_model(const std::string& text);

Overrides make_orbit_overrides(double azimuth, double elevation);

// Returns the camera that fits `model` into an image of `size`.
Camera make_fitted_camera(const Model& model, ImageSize size);

// Renders the image that the window is expected to show for `model`, at its orbit, and `camera`.
Image render_expected_image(const Model& model, Camera camera);

// Renders `model` with the camera from make_fitted_camera().
Image render_fitted_image(const Model& model, ImageSize size);

// Compares pixels with a tolerance for rounding at anti-aliased edges.
bool are_images_similar(const Image& left, const Image& right);

// Pixels that the translation uncovers are white.
Image translate_image(const Image& image, PixelPosition offset);

// Returns the bounding box of the non-white pixels, or nullopt if there are none.
std::optional<Bounds> find_foreground_bounds(const Image& image);

}  // namespace frond

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "frond/types.hpp"

namespace frond {

inline constexpr double min_view_width = 1e-100;
inline constexpr double max_view_width = 1e150;

// The visible region of view space, in turtle units. Its height follows from the image's aspect ratio.
struct View {
  Point centre;
  double width = 1;
  Point centre_low{};  // low part of the double-double centre, for deep zooms

  void translate_centre(Point offset);

  bool operator==(const View&) const = default;
};

// Parses "X,Y,WIDTH"; X and Y keep 31 digits. Throws ArgumentError.
View parse_view(std::string_view text);

// The inverse of parse_view. The centre is accurate to 1e-6 of the width.
std::string format_view(const View& view);

// The view direction of a 3D scene, in degrees. At (0, 0) the camera is on +z. Azimuth moves it towards +x,
// and elevation towards +y.
struct Orbit {
  double azimuth = 30;
  double elevation = 15;

  bool operator==(const Orbit&) const = default;
};

// An orthographic camera. `orbit` rotates a 3D scene about `pivot` into view space, where z points at the
// camera; for a 2D scene, view space is world space. `view` then maps view space to pixels, whose origin is
// the image's top left corner, with y down.
struct Camera {
  ImageSize size;
  View view;
  Orbit orbit{};
  std::optional<Point> pivot{};  // default: the centre of the scene's bounds

  [[nodiscard]] double get_pixels_per_unit() const { return size.width / view.width; }
  [[nodiscard]] Point to_pixel(Point point) const;
  [[nodiscard]] Point to_world(Point pixel) const;

  [[nodiscard]] bool intersects_bounds(const Bounds& bounds) const;
  [[nodiscard]] bool contains_bounds(const Bounds& bounds) const;

  // Translates the geometry on screen by `pixel_offset`.
  void pan_by_pixels(Point pixel_offset);
  // Magnifies by `factor`. The world point at `pixel` stays fixed.
  void zoom_about_pixel(Point pixel, double factor);

  bool operator==(const Camera&) const = default;
};

// Returns a camera that contains `bounds`, centred, with a margin.
Camera fit_camera(const Bounds& bounds, ImageSize size);

// The image size to use when none is requested. It follows the aspect ratio of `bounds`, up to 4:1.
ImageSize compute_default_image_size(const Bounds& bounds);

}  // namespace frond

#include "render/export/svg_grid.hpp"

#include <utility>

namespace frond {
namespace {

// libxml2 rejects an attribute over 10 MB.
constexpr std::size_t max_path_vertices = 200'000;
// In multiples of the image side. An arc of this radius is nearly straight, and coordinates fit 32 bits.
constexpr double max_relative_radius = 32;

// Sutherland-Hodgman clipping: keeps the points where `sign * (point[axis] - limit) >= 0`.
void clip_to_half_plane(Polygon& polygon, int axis, double limit, double sign) {
  const auto is_inside = [&](Vector vertex) { return sign * (vertex[axis] - limit) >= 0; };
  if (std::ranges::all_of(polygon, is_inside)) return;
  Polygon clipped;
  Vector previous = polygon.back();
  for (const Vector& vertex : polygon) {
    if (is_inside(vertex) != is_inside(previous)) {
      clipped.push_back(
          glm::mix(previous, vertex, (limit - previous[axis]) / (vertex[axis] - previous[axis])));
      clipped.back()[axis] = limit;
    }
    if (is_inside(vertex)) clipped.push_back(vertex);
    previous = vertex;
  }
  polygon = std::move(clipped);
}

}  // namespace

SvgGrid::SvgGrid(const RenderParameters& parameters, const std::optional<PageLayout>& page)
    : origin_(parameters.camera.to_world({0, 0})) {
  const Camera& camera = parameters.camera;
  // The mean segment fits in two digits, unless pixels need a finer grid. Viewers store coordinates as
  // floats.
  const double requested_scale =
      std::max(64 / parameters.mean_segment_length, 8 * camera.get_pixels_per_unit());
  const Vector image_pixels(camera.size.width, camera.size.height, 0);
  const Vector page_pixels = page ? Vector(page->width, page->height, 0) / page->pixel_size : image_pixels;
  const double max_scale = 1e7 * camera.get_pixels_per_unit() / std::max(page_pixels.x, page_pixels.y);
  scale_ = std::exp2(std::min(std::round(std::log2(requested_scale)), std::floor(std::log2(max_scale))));
  units_per_pixel_ = scale_ / camera.get_pixels_per_unit();
  // A line of relative width 1 is quantised exactly.
  const double eighths = std::round(8 * parameters.line_width);
  width_step_ = units_per_pixel_ * (eighths >= 1 && eighths < 1e9 ? parameters.line_width / eighths : 0.125);
  size_ = image_pixels * units_per_pixel_;
  page_size_ = page_pixels * units_per_pixel_;
  if (!page) return;
  // Prevents rounding from moving a point outside the page.
  size_ = glm::floor(glm::min(size_, page_size_));
  max_margin_ = std::min(get_inset().x, get_inset().y);
}

void SvgGrid::limit_radius(Line& line, double& radius) const {
  const double excess = radius - max_relative_radius * std::max(size_.x, size_.y);
  if (excess <= 0) return;
  const Vector xy_mask(1, 1, 0);
  const Vector direction = (line.to - line.from) * xy_mask;
  const Vector to_centre = (size_ / 2.0 - line.from) * xy_mask;
  const double projection =
      direction == Vector{} ? 0 : glm::dot(to_centre, direction) / glm::dot(direction, direction);
  const Vector centre_offset = to_centre - std::clamp(projection, 0.0, 1.0) * direction;
  const Vector shift = centre_offset * (excess / std::max(glm::length(centre_offset), excess));
  line = {line.from + shift, line.to + shift};
  radius -= excess;
}

std::vector<Polygon> SvgGrid::clip_polygon(Polygon polygon) const {
  const double margin = std::min(units_per_pixel_, max_margin_);
  for (const int axis : {0, 1}) {
    clip_to_half_plane(polygon, axis, -margin, 1);
    clip_to_half_plane(polygon, axis, size_[axis] + margin, -1);
  }
  std::vector<Polygon> strips;
  add_strips(std::move(polygon), 0, size_.y, strips);
  return strips;
}

void SvgGrid::add_strips(Polygon polygon, double top, double bottom, std::vector<Polygon>& strips) const {
  // Strips overlap to avoid visible seams.
  clip_to_half_plane(polygon, 1, top - units_per_pixel_, 1);
  clip_to_half_plane(polygon, 1, bottom + units_per_pixel_, -1);
  if (polygon.size() > max_path_vertices && bottom - top > 2 * units_per_pixel_) {
    const double middle = (top + bottom) / 2;
    add_strips(polygon, top, middle, strips);
    add_strips(std::move(polygon), middle, bottom, strips);
  } else if (polygon.size() >= 3) {
    strips.push_back(std::move(polygon));
  }
}

}  // namespace frond

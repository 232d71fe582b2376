#include "render/view/scene_view.hpp"

#include <algorithm>

#include "kernels/geometry/geometry_stats.hpp"
#include "kernels/geometry/view_transform.hpp"
#include "render/view/validation.hpp"

namespace frond {
namespace {

double compute_max_abs_xy(const Bounds& bounds) {
  return std::max({-bounds.min.x, -bounds.min.y, bounds.max.x, bounds.max.y});
}

}  // namespace

Bounds compute_view_bounds(const Scene& scene, const Camera& camera, const ProgressCallback& on_progress) {
  require_valid_scene(scene);
  require_valid_orbit(camera.orbit);
  if (!scene.is_3d) return scene.measures.bounds;
  const SceneGeometry& geometry = *scene.geometry;
  const Point pivot = camera.pivot.value_or(scene.measures.bounds.get_centre());
  auto& cached = geometry.cached_view_bounds;
  if (!cached || cached->orbit != camera.orbit || cached->pivot != pivot) {
    const ProgressScope progress(*geometry.device, on_progress);
    const GeometryStats stats = compute_geometry_stats(
        *geometry.device, geometry.primitives, make_view_transform(camera.orbit, pivot - geometry.origin));
    cached = {camera.orbit, pivot, stats.bounds.translate(geometry.origin)};
  }
  return cached->bounds;
}

RenderParameters make_render_parameters(const Scene& scene, const RenderSettings& settings,
                                        const Camera& camera) {
  return make_render_parameters(scene.geometry->primitives, scene.measures, settings, camera);
}

RenderParameters make_default_render_parameters(const Scene& scene, const RenderSettings& settings,
                                                const Bounds& view_bounds) {
  return make_render_parameters(scene, settings,
                                fit_camera(view_bounds, compute_default_image_size(view_bounds)));
}

Bounds compute_stroke_bounds(const Scene& scene, const RenderSettings& settings, const Bounds& view_bounds) {
  // The margin that fit_camera leaves is enough for a line of default width.
  constexpr double margin_pixels = 2;
  const RenderParameters parameters = make_default_render_parameters(scene, settings, view_bounds);
  const double radius_pixels = scene.measures.max_width * parameters.line_width / 2;
  const double padding =
      std::max(radius_pixels - margin_pixels, 0.0) / parameters.camera.get_pixels_per_unit();
  return {view_bounds.min - Point{padding, padding, padding},
          view_bounds.max + Point{padding, padding, padding}};
}

Camera fit_camera(const Scene& scene, const RenderSettings& settings, ImageSize size,
                  const ProgressCallback& on_progress) {
  require_valid_settings(settings);
  Camera camera{size, {}, settings.orbit};
  const Bounds view_bounds = compute_view_bounds(scene, camera, on_progress);
  camera.view = fit_camera(compute_stroke_bounds(scene, settings, view_bounds), size).view;
  return camera;
}

double get_precision_magnitude(const Scene& scene, const Bounds& view_bounds) {
  return std::max(compute_max_abs_xy(view_bounds.translate(-scene.geometry->origin)),
                  compute_max_abs_xy(view_bounds) * 0x1p-22);
}

double compute_min_view_width(const Scene& scene, const Bounds& view_bounds) {
  require_valid_scene(scene);
  const double max_coordinate = compute_max_abs_xy(view_bounds);
  if (max_coordinate == 0) return 1e-3;
  // An instance hierarchy has double-double coordinates, and primitives have floats.
  return std::max(scene.geometry->lod_obstacle
                      ? std::min(get_precision_magnitude(scene, view_bounds) * 1e-6, 1e-3)
                      : max_coordinate * 1e-24,
                  min_view_width);
}

}  // namespace frond

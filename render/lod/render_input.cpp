#include "render/lod/render_input.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <utility>
#include <vector>

#include "kernels/geometry/view_transform.hpp"
#include "kernels/instancing/expansion.hpp"
#include "render/lod/prototypes.hpp"
#include "render/lod/traversal.hpp"

namespace frond {
namespace {

// Colouring by position maps the position in the word to a palette index in this range.
constexpr double position_index_range = 1 << 22;
// A smaller image gets the budget of one with this many pixels.
constexpr double min_budget_pixels = 1e6;
constexpr double supersampling_cost_limit = 1e5;

Segment make_lod_segment(ComplexDouble start, ComplexDouble step) {
  return {static_cast<float>(start.real()), static_cast<float>(start.imag()), static_cast<float>(step.real()),
          static_cast<float>(step.imag())};
}

// Returns the pose that maps the segment from -y to +y onto the part of the instance's segment within
// `clip_radius` of the viewport centre.
Segment compute_clipped_pose(const VisibleInstance& instance, const InstanceNode& segment_node,
                             double clip_radius) {
  const ComplexDoubleDouble half_step = instance.rotation_scale * ComplexDoubleDouble(segment_node.end_point);
  if (segment_node.radius * instance.scale < clip_radius)
    return make_lod_segment(instance.centre.to_complex_double(), half_step.to_complex_double());
  const dd_real squared_length = sqr(half_step.x) + sqr(half_step.y);
  const dd_real nearest_fraction =
      -(instance.centre.x * half_step.x + instance.centre.y * half_step.y) / squared_length;
  const auto compute_endpoint = [&](double pixels) {
    return (instance.centre +
            half_step * std::clamp<dd_real>(nearest_fraction + pixels / sqrt(squared_length), -1, 1))
        .to_complex_double();
  };
  const ComplexDouble from = compute_endpoint(-clip_radius);
  const ComplexDouble to = compute_endpoint(clip_radius);
  return make_lod_segment((from + to) / 2.0, (to - from) / 2.0);
}

// The result of a traversal, as instances of prototypes.
struct LodGeometry {
  InstanceList instances;
  double cost = 0;                   // of rasterisation; an estimate in units of one thin stroke
  double max_relative_width = 0;     // of the visible lines
  double max_stroke_pixels = 0;      // an upper bound
  double simplification_pixels = 0;  // 0 if not simplified
  bool is_degraded = false;
};

layout::TurtleAttributes make_lod_attributes(const InstanceHierarchy& hierarchy,
                                             const RenderParameters& parameters, LodPrototype::Style style) {
  auto& [log_width, index] = style.style_delta;
  if (parameters.palette_mapping.mode == layout::palette_by_position)
    index = {style.first_line_index / hierarchy.nodes.back().line_count * position_index_range, false};
  layout::TurtleAttributes attributes{};
  (log_width.is_absolute ? attributes.width_offset : attributes.width_factor) =
      static_cast<float>(std::exp(log_width.value));
  attributes.palette_index =
      static_cast<std::int32_t>(std::clamp(index.value, -position_index_range, position_index_range));
  attributes.is_colour_absolute = index.is_absolute ? 1 : 0;
  return attributes;
}

// Returns the range of the segments that it appends to `instances`.
layout::SuccessorRange add_prototype(const InstanceHierarchy& hierarchy, const RenderParameters& parameters,
                                     const LodPrototype& prototype, InstanceList& instances) {
  const layout::SuccessorRange range{instances.prototype_segments.size(), prototype.strokes.size()};
  for (const auto& [from, to] : prototype.strokes)
    instances.prototype_segments.push_back(make_lod_segment(from, to - from));
  for (const LodPrototype::Style& style : prototype.styles)
    instances.prototype_attributes.push_back(make_lod_attributes(hierarchy, parameters, style));
  return range;
}

LodGeometry instantiate_prototypes(const InstanceHierarchy& hierarchy, const RenderParameters& parameters,
                                   const LodTraversal& traversal, LodTarget target = LodTarget::raster) {
  const double pixels_per_unit = parameters.camera.get_pixels_per_unit();
  const ImageSize size = parameters.camera.size;
  const bool has_styles =
      hierarchy.has_styles || parameters.palette_mapping.mode == layout::palette_by_position;
  LodPrototypeCache prototypes(hierarchy, pixels_per_unit, traversal.tolerance_pixels, has_styles, target);
  std::map<const LodPrototype*, layout::SuccessorRange> prototype_ranges;
  LodGeometry lod;
  const layout::SuccessorRange unit_step = add_prototype(
      hierarchy, parameters, {{{{0, -1}, {0, 1}}}, std::vector<LodPrototype::Style>(has_styles ? 1 : 0)},
      lod.instances);
  for (const VisibleInstance& instance : traversal.instances) {
    const InstanceNode& node = hierarchy.nodes[instance.node_index];
    const double width = compute_max_line_width(hierarchy, instance, parameters);
    lod.max_relative_width = std::max(lod.max_relative_width, width / parameters.line_width);
    lod.max_stroke_pixels = std::max(lod.max_stroke_pixels, 2 * node.radius * instance.scale);
    if (node.children.empty()) {
      lod.instances.poses.push_back(
          compute_clipped_pose(instance, node, std::hypot(size.width, size.height) / 2 + width));
      lod.instances.ranges.push_back(unit_step);
    } else {
      const LodPrototype& prototype =
          prototypes.get_prototype(instance.node_index, instance.scale / pixels_per_unit);
      const auto [entry, is_inserted] = prototype_ranges.try_emplace(&prototype);
      if (is_inserted) entry->second = add_prototype(hierarchy, parameters, prototype, lod.instances);
      lod.instances.poses.push_back(make_lod_segment(
          instance.centre.to_complex_double(),
          instance.rotation_scale.to_complex_double() * ComplexDouble(0, 1 / prototype.pixels_per_unit)));
      lod.instances.ranges.push_back(entry->second);
    }
    if (has_styles)
      lod.instances.attributes.push_back(
          make_lod_attributes(hierarchy, parameters, {instance.style, instance.first_line_index}));
    const double stroke_length = std::min(node.length / node.line_count, 2 * node.radius) * instance.scale;
    const double area =
        std::min(width * std::clamp(stroke_length, width, width + 128), 1.0 * size.width * size.height);
    const double stroke_cost =
        has_styles ? 4 + 2 * area : std::max({area / 8, std::min(stroke_length / width, 128.0), 1.0});
    lod.cost += static_cast<double>(lod.instances.ranges.back().length) * stroke_cost;
  }
  lod.simplification_pixels = prototypes.is_simplified() ? traversal.tolerance_pixels : 0;
  lod.is_degraded = traversal.is_degraded || prototypes.is_degraded();
  return lod;
}

// Converts `parameters` from turtle units to the pixel units of `lod`.
RenderInput make_render_input(DeviceContext& device, RenderParameters parameters, LodGeometry lod) {
  const Point half_extent{parameters.camera.size.width / 2.0, parameters.camera.size.height / 2.0};
  parameters.mean_segment_length =
      std::max(parameters.mean_segment_length * parameters.camera.get_pixels_per_unit(),
               lod.simplification_pixels / 2);
  parameters.max_segment_length = lod.max_stroke_pixels;
  parameters.is_simplified = lod.simplification_pixels > 0;
  parameters.max_relative_width = lod.max_relative_width;
  parameters.camera.view = {{}, 2 * half_extent.x};
  parameters.bounds = {{-half_extent.x, -half_extent.y}, half_extent};
  if (parameters.palette_mapping.mode == layout::palette_by_position)
    parameters.palette_mapping = {
        layout::palette_by_index, parameters.palette_mapping.palette_size,
        static_cast<float>(parameters.palette_mapping.palette_size / position_index_range)};
  return {stream_instances(device, std::move(lod.instances)), std::move(parameters), lod.is_degraded};
}

// Whether the rounding error of a 2D scene's primitives exceeds 1/32 of a pixel.
bool has_visible_rounding_error(const Scene& scene, const Camera& camera) {
  return get_precision_magnitude(scene, scene.measures.bounds) * camera.get_pixels_per_unit() > 0x1p18;
}

}  // namespace

RenderInput prepare_raster_input(const Scene& scene, const RenderParameters& parameters) {
  const SceneGeometry& geometry = *scene.geometry;
  if (!geometry.prefers_lod &&
      (geometry.lod_obstacle || !has_visible_rounding_error(scene, parameters.camera)))
    return {geometry.primitives, shift_origin(parameters, geometry.origin)};

  DeviceContext& device = *geometry.device;
  const InstanceHierarchy& hierarchy = geometry.get_hierarchy();
  const ImageSize size = parameters.camera.size;
  const double budget = device.get_launch_config().strokes_per_pixel *
                        std::max(1.0 * size.width * size.height, min_budget_pixels);
  // Line widths scale with the image size, so the tolerance can too.
  const double tolerance_pixels = std::max(std::max(size.width, size.height) / 2400.0, 1.0);
  LodTraversal traversal = traverse_lod(hierarchy, parameters, tolerance_pixels, no_limit);
  LodGeometry lod = instantiate_prototypes(hierarchy, parameters, traversal);
  // A stroke covers less than the lines that it replaces, which is most visible in a sparse image.
  if (lod.cost < supersampling_cost_limit) {
    traversal.tolerance_pixels /= 2;
    return make_render_input(device, parameters, instantiate_prototypes(hierarchy, parameters, traversal));
  }
  while (lod.cost > budget) {
    traversal = traverse_lod(
        hierarchy, parameters,
        traversal.tolerance_pixels * std::max(std::sqrt(lod.cost / budget), std::numbers::sqrt2), no_limit);
    traversal.is_degraded = true;
    lod = instantiate_prototypes(hierarchy, parameters, traversal);
  }
  return make_render_input(device, parameters, std::move(lod));
}

RenderInput prepare_vector_input(const Scene& scene, const RenderParameters& parameters, double detail,
                                 std::uint64_t max_lines) {
  const SceneGeometry& geometry = *scene.geometry;
  DeviceContext& device = *geometry.device;
  if (geometry.lod_obstacle || (detail == 0 && parameters.camera.contains_bounds(scene.measures.bounds) &&
                                !has_visible_rounding_error(scene, parameters.camera))) {
    RenderInput input{geometry.primitives, shift_origin(parameters, geometry.origin)};
    if (scene.is_3d)
      input.primitives =
          transform_to_view_space(device, input.primitives, input.parameters.get_view_transform());
    return input;
  }

  const InstanceHierarchy& hierarchy = geometry.get_hierarchy();
  const LodTraversal traversal = traverse_lod(hierarchy, parameters, detail, max_lines);
  return make_render_input(device, parameters,
                           instantiate_prototypes(hierarchy, parameters, traversal, LodTarget::vector));
}

}  // namespace frond

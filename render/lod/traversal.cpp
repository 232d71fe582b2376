#include "render/lod/traversal.hpp"

#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>
#include <ranges>
#include <span>
#include <utility>

#include "kernels/derive/selection/random.h"
#include "kernels/runtime/memory_estimate.hpp"
#include "render/lod/prototypes.hpp"

namespace frond {
namespace {

// Host work is minimal when the instance count is about the stroke count of a prototype.
constexpr double max_prototype_radius = 64;  // in multiples of the tolerance
constexpr double max_exact_prototype_lines = 1024;
// In pixels. Up to this distance from the viewport, doubles are accurate to 0.001 pixel.
constexpr double max_double_precision_radius = 1e11;
// This many instances of a node within its own radius cover almost all the background.
constexpr std::size_t max_instances_per_cell = 16;
constexpr std::size_t base_instance_budget = 1024;
// Above this count, prototypes of twice the radius cost less than more instances.
constexpr std::size_t dense_instance_count = 4096;
constexpr std::size_t max_visible_instances = 2'000'000;

ComplexDouble get_absolute_components(ComplexDouble vector) {
  return {std::abs(vector.real()), std::abs(vector.imag())};
}

// The half extent of the axis-aligned bounds of a box after `rotation_scale`.
ComplexDouble compute_rotated_half_extent(ComplexDouble half_extent, ComplexDouble rotation_scale) {
  rotation_scale = get_absolute_components(rotation_scale);
  return {half_extent.real() * rotation_scale.real() + half_extent.imag() * rotation_scale.imag(),
          half_extent.real() * rotation_scale.imag() + half_extent.imag() * rotation_scale.real()};
}

bool is_within_box(ComplexDouble point, ComplexDouble half_extent) {
  return std::abs(point.real()) <= half_extent.real() && std::abs(point.imag()) <= half_extent.imag();
}

// The largest cap on each of `counts` that keeps their sum within `budget`.
std::size_t compute_count_cap(std::vector<std::size_t> counts, std::size_t budget) {
  std::ranges::sort(counts);
  for (std::size_t left = counts.size(); const std::size_t count : counts) {
    if (count * left > budget) return budget / left;
    budget -= count;
    --left;
  }
  return counts.back();
}

class LodTraverser {
 public:
  LodTraverser(const InstanceHierarchy& hierarchy, const RenderParameters& parameters,
               double tolerance_pixels, std::uint64_t max_lines)
      : hierarchy_(hierarchy),
        parameters_(parameters),
        half_extent_(parameters.camera.size.width / 2.0, parameters.camera.size.height / 2.0),
        max_lines_(max_lines),
        traversal_{.instances = {}, .tolerance_pixels = tolerance_pixels} {}

  LodTraversal traverse_hierarchy() {
    const View& view = parameters_.camera.view;
    const double scale = parameters_.camera.get_pixels_per_unit();
    const ComplexDoubleDouble view_centre({view.centre.x, view.centre_low.x},
                                          {view.centre.y, view.centre_low.y});
    const VisibleInstance root{{.node_index = static_cast<std::uint32_t>(hierarchy_.nodes.size() - 1),
                                .centre = (hierarchy_.centre - view_centre) * scale,
                                .rotation_scale = ComplexDoubleDouble(scale),
                                .scale = scale,
                                .style = {}}};
    if (intersects_viewport(root)) traversal_.instances = {root};

    while (!std::ranges::all_of(traversal_.instances,
                                [&](const VisibleInstance& instance) { return is_terminal(instance); })) {
      expand_instances();
      if (traversal_.tolerance_pixels > 0) {
        remove_duplicates();
        decimate_dense_cells();
        is_dense_ |= traversal_.instances.size() > dense_instance_count;
      } else if (count_contained_lines() > static_cast<double>(max_lines_)) {
        throw TooManyPrimitivesError(max_lines_);
      }
    }
    return std::move(traversal_);
  }

 private:
  [[nodiscard]] const InstanceNode& get_node(const Instance& instance) const {
    return hierarchy_.nodes[instance.node_index];
  }
  [[nodiscard]] double get_radius(const Instance& instance) const {
    return get_node(instance).radius * instance.scale;
  }

  [[nodiscard]] bool is_terminal(const VisibleInstance& instance) const {
    const InstanceNode& node = get_node(instance);
    return node.children.empty() ||
           get_radius(instance) < (is_dense_ ? 2 : 1) * max_prototype_radius * traversal_.tolerance_pixels ||
           (get_radius(instance) < max_prototype_radius && node.line_count <= max_exact_prototype_lines);
  }

  void expand_instances() {
    next_instances_.clear();
    double line_count = 0;
    for (const VisibleInstance& instance : traversal_.instances) {
      const std::size_t first = next_instances_.size();
      is_terminal(instance) ? next_instances_.push_back(instance)
                            : append_children(instance, next_instances_);
      for (const VisibleInstance& child : std::span(next_instances_).subspan(first))
        line_count += get_node(child).line_count;
      if (next_instances_.size() <= max_visible_instances) continue;
      if (traversal_.tolerance_pixels > 0)
        return increase_tolerance([](const VisibleInstance&) { return true; });
      // At this instance count, assume that all their lines are visible.
      if (line_count > static_cast<double>(max_lines_)) throw TooManyPrimitivesError(max_lines_);
    }
    std::swap(next_instances_, traversal_.instances);
  }

  // Raises the tolerance until the instances for which `is_selected` holds are terminal.
  void increase_tolerance(const std::function<bool(const VisibleInstance&)>& is_selected) {
    for (const VisibleInstance& instance : traversal_.instances) {
      if (is_terminal(instance) || !is_selected(instance)) continue;
      traversal_.tolerance_pixels = 2 * get_radius(instance) / max_prototype_radius;
      traversal_.is_degraded = true;
    }
  }

  // Separating axis test of two boxes.
  [[nodiscard]] bool intersects_viewport(const Instance& instance) const {
    const ComplexDouble rotation_scale = instance.rotation_scale.to_complex_double();
    const ComplexDouble centre = instance.centre.to_complex_double();
    const double margin =
        compute_max_line_width(hierarchy_, instance, parameters_) / 2 + 1 + 1e-14 * get_radius(instance);
    const ComplexDouble half_extent = half_extent_ + ComplexDouble(margin, margin);
    if (!is_within_box(centre, half_extent + compute_rotated_half_extent(get_node(instance).half_extent,
                                                                         rotation_scale)))
      return false;
    const ComplexDouble inverse_rotation = std::conj(rotation_scale) / instance.scale;
    return instance.scale == 0 ||
           is_within_box(centre * inverse_rotation,
                         get_node(instance).half_extent * instance.scale +
                             compute_rotated_half_extent(half_extent, inverse_rotation));
  }

  void append_children(const VisibleInstance& parent, std::vector<VisibleInstance>& instances) const {
    const bool needs_extended_precision = get_radius(parent) > max_double_precision_radius;
    for (std::uint64_t index = 0; const Instance& child : get_node(parent).children) {
      const ComplexDoubleDouble centre = needs_extended_precision
                                             ? parent.centre + parent.rotation_scale * child.centre
                                             : ComplexDoubleDouble(parent.centre.to_complex_double() +
                                                                   parent.rotation_scale.to_complex_double() *
                                                                       child.centre.to_complex_double());
      VisibleInstance instance{
          {.node_index = child.node_index,
           .centre = centre,
           .rotation_scale = ComplexDoubleDouble(parent.rotation_scale.to_complex_double() *
                                                 child.rotation_scale.to_complex_double()),
           .scale = parent.scale * child.scale,
           .style = parent.style.compose_with(child.style),
           .first_line_index = parent.first_line_index + child.first_line_index},
          layout::compute_random_bits(parent.path_hash, index++)};
      if (!intersects_viewport(instance)) continue;
      if (needs_extended_precision) instance.rotation_scale = parent.rotation_scale * child.rotation_scale;
      instances.push_back(instance);
    }
  }

  // Of instances that would draw the same lines, keeps the last, which is on top.
  void remove_duplicates() {
    std::vector<VisibleInstance>& instances = traversal_.instances;
    tsl::robin_set<std::uint64_t> seen_keys(2 * instances.size());
    const double cells_per_pixel = 8 / traversal_.tolerance_pixels;
    const auto is_duplicate = [&](const VisibleInstance& instance) {
      std::uint64_t key = combine_hash(instance.node_index, std::rint(64 * instance.style.log_width.value));
      const double radius_cells = get_node(instance).radius * cells_per_pixel;
      if (get_radius(instance) < max_double_precision_radius) {
        for (const ComplexDouble cells : {instance.centre.to_complex_double() * cells_per_pixel,
                                          instance.rotation_scale.to_complex_double() * radius_cells})
          key = combine_hash(combine_hash(key, std::rint(cells.real())), std::rint(cells.imag()));
      } else {
        for (const dd_real& cells :
             {instance.centre.x * cells_per_pixel, instance.centre.y * cells_per_pixel,
              instance.rotation_scale.x * radius_cells, instance.rotation_scale.y * radius_cells}) {
          const dd_real rounded = nint(cells);
          key = combine_hash(combine_hash(key, rounded.x[0]), rounded.x[1]);
        }
      }
      return !seen_keys.insert(key).second;
    };
    instances.erase(instances.begin(),
                    std::remove_if(instances.rbegin(), instances.rend(), is_duplicate).base());
  }

  // Bins the instances of each node into cells of about their radius, and removes instances from the fullest
  // cells only.
  void decimate_dense_cells() {
    std::vector<VisibleInstance>& instances = traversal_.instances;
    if (instances.size() <= base_instance_budget) return;
    tsl::robin_map<std::uint64_t, std::uint32_t> cell_indices(instances.size() / 2);
    std::vector<std::uint32_t> instance_cells;
    std::vector<std::size_t> counts;
    instance_cells.reserve(instances.size());
    for (const VisibleInstance& instance : instances) {
      const double cell_size = std::ldexp(
          1.0, std::ilogb(std::max(get_radius(instance), traversal_.tolerance_pixels) * std::numbers::sqrt2));
      const ComplexDouble cell = instance.centre.to_complex_double() / cell_size;
      const std::uint64_t key =
          combine_hash(combine_hash(combine_hash(instance.node_index, cell_size), std::floor(cell.real())),
                       std::floor(cell.imag()));
      instance_cells.push_back(cell_indices.try_emplace(key, counts.size()).first->second);
      counts.resize(cell_indices.size());
      ++counts[instance_cells.back()];
    }
    increase_tolerance_if_scattered(counts.size());
    const std::size_t budget = base_instance_budget + max_instances_per_cell * counts.size();
    if (instances.size() <= budget) return;

    traversal_.is_degraded = true;
    const std::size_t count_cap = compute_count_cap(counts, budget);
    std::size_t index = 0;
    std::erase_if(instances, [&](const VisibleInstance& instance) {
      return (instance.path_hash >> 32) * counts[instance_cells[index++]] >= count_cap << 32;
    });
  }

  // Lines much wider than the viewport make instances far outside it visible.
  void increase_tolerance_if_scattered(std::size_t cell_count) {
    const double prototypes_in_viewport = 4 * half_extent_.real() * half_extent_.imag() /
                                          std::pow(max_prototype_radius * traversal_.tolerance_pixels, 2);
    if (static_cast<double>(cell_count) < 64 * (prototypes_in_viewport + base_instance_budget)) return;
    increase_tolerance([&](const VisibleInstance& instance) {
      return compute_max_line_width(hierarchy_, instance, parameters_) > get_radius(instance);
    });
  }

  // A lower bound on the visible line count.
  [[nodiscard]] double count_contained_lines() const {
    return std::transform_reduce(
        traversal_.instances.begin(), traversal_.instances.end(), 0.0, std::plus(),
        [&](const VisibleInstance& instance) {
          const ComplexDouble inner_half_extent =
              half_extent_ - compute_rotated_half_extent(get_node(instance).half_extent,
                                                         instance.rotation_scale.to_complex_double());
          return is_within_box(instance.centre.to_complex_double(), inner_half_extent)
                     ? get_node(instance).line_count
                     : 0;
        });
  }

  const InstanceHierarchy& hierarchy_;
  const RenderParameters& parameters_;
  ComplexDouble half_extent_;  // of the viewport
  std::uint64_t max_lines_;
  LodTraversal traversal_;
  std::vector<VisibleInstance> next_instances_;
  bool is_dense_ = false;
};

}  // namespace

double compute_max_line_width(const InstanceHierarchy& hierarchy, const Instance& instance,
                              const RenderParameters& parameters) {
  const double log_width =
      hierarchy.nodes[instance.node_index].max_log_width.evaluate_at(instance.style.log_width.value);
  return parameters.line_width * (log_width == 0 ? 1 : std::exp(log_width));
}

LodTraversal traverse_lod(const InstanceHierarchy& hierarchy, const RenderParameters& parameters,
                          double tolerance_pixels, std::uint64_t max_lines) {
  if (hierarchy.nodes.empty()) return {};
  return LodTraverser(hierarchy, parameters, tolerance_pixels, max_lines).traverse_hierarchy();
}

}  // namespace frond

#include "kernels/instancing/hierarchy_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "kernels/instancing/convex_hull.hpp"
#include "language/analysis/constant_modules.hpp"
#include "language/analysis/grammar_traits.hpp"

namespace frond {
namespace {

// An interned angle, so that each sine and most sums are computed once.
struct Angle {
  dd_real degrees;  // in [0, 360); sums are exact, so closed curves close at any depth
  ComplexDoubleDouble rotation;
  std::array<std::pair<const Angle*, Angle*>, 8> sums{};  // a direct-mapped cache: a turn, and the result
};

// An absolute turtle state, or the change that a module applies to one.
struct TurtleState {
  Angle* angle = nullptr;
  ComplexDoubleDouble position{};
  double scale = 1;
  StyleDelta style{};
  bool is_mirrored = false;
};

// The effect of a module with some generations remaining, for one initial value of `is_mirrored`.
struct ModuleEffect {
  TurtleState delta;
  std::optional<std::uint32_t> node_index{};
  ComplexDoubleDouble centre{};  // of the node, relative to the initial turtle state
};

// Indexed by module, then by the initial value of `is_mirrored`.
using ModuleEffectTable = std::vector<std::array<ModuleEffect, 2>>;

ComplexDoubleDouble compute_precise_rotation(const dd_real& degrees) {
  const int quarter_turns = to_int(degrees / 90 + 0.5);
  ComplexDoubleDouble rotation;
  sincos((degrees - 90 * quarter_turns) * dd_real::_pi / 180, rotation.y, rotation.x);
  for (int turn = 0; turn < quarter_turns; ++turn) rotation = {-rotation.y, rotation.x};
  return rotation;
}

class InstanceHierarchyBuilder {
 public:
  InstanceHierarchyBuilder(const Grammar& grammar, const TurtleOptions& options)
      : grammar_(grammar),
        options_(options),
        modules_(build_module_table(grammar)),
        packed_commands_(pack_turtle_commands(grammar, options)) {}

  InstanceHierarchy build_hierarchy(Generation generation, std::size_t palette_period) && {
    builds_nodes_ = true;
    hierarchy_.palette_period = palette_period;
    hierarchy_.has_styles = get_turtle_features(grammar_, options_.colouring).has_styles;
    return build_root(compose_effects(modules_.axiom, generation));
  }

  std::vector<RigidTransform2d> compute_transforms(const SymbolHistogram& histogram,
                                                   Generation generation_count) && {
    std::vector<ModuleId> roots;
    for (ModuleId module = 0; module < modules_.modules.size(); ++module) {
      if (histogram[modules_.modules[module].symbol] > 0) roots.push_back(module);
    }
    const ModuleEffectTable effects = compose_effects(roots, generation_count);
    std::vector<RigidTransform2d> transforms(histogram.size());
    for (const ModuleId module : roots) {
      const TurtleState& delta = effects[module][0].delta;
      // A signed angle, so that opposite turns cancel exactly.
      const dd_real degrees = dd_real::ieee_add(delta.angle->degrees, delta.angle->degrees > 180 ? -360 : 0);
      transforms[modules_.modules[module].symbol] = {
          is_bracket(get_command(module)) ? get_command(module) : Command::none,
          delta.position.to_complex_double(),
          to_heading(static_cast<long double>(degrees.x[0]) + degrees.x[1])};
    }
    return transforms;
  }

 private:
  // The effect of each of `roots` after `generation_count` generations and interpretation.
  ModuleEffectTable compose_effects(std::span<const ModuleId> roots, Generation generation_count) {
    std::vector<const ModuleSuccessors*> steps(generation_count, &modules_.successors);
    if (!grammar_.interpretation.empty())
      steps.insert(steps.end(), grammar_.interpretation_depth, &modules_.interpretation);

    const std::vector<std::vector<bool>> occurs = find_occurrences(roots, steps);
    ModuleEffectTable effects(modules_.modules.size());
    for (std::size_t module = 0; module < effects.size(); ++module)
      effects[module] = compute_command_effects(modules_.modules[module]);
    for (std::size_t step = steps.size(); step-- > 0;) {
      ModuleEffectTable previous_effects(effects.size());
      for (std::size_t module = 0; module < effects.size(); ++module) {
        if (occurs[step][module])
          previous_effects[module] = compute_successor_effects(module, (*steps[step])[module], effects);
      }
      effects = std::move(previous_effects);
    }
    return effects;
  }

  // For each step, the modules that occur in its input word. Others are skipped: a module that first occurs
  // late would expand enormously from an early step.
  [[nodiscard]] std::vector<std::vector<bool>> find_occurrences(
      std::span<const ModuleId> roots, std::span<const ModuleSuccessors* const> steps) const {
    std::vector occurs(steps.size() + 1, std::vector<bool>(modules_.modules.size()));
    for (const ModuleId module : roots) occurs[0][module] = true;
    for (std::size_t step = 0; step < steps.size(); ++step) {
      for (std::size_t module = 0; module < modules_.modules.size(); ++module) {
        if (!occurs[step][module]) continue;
        for (const ModuleId child : (*steps[step])[module]) occurs[step + 1][child] = true;
      }
    }
    return occurs;
  }

  std::array<ModuleEffect, 2> compute_command_effects(const ConstantModule& module) {
    const SymbolInfo& symbol_info = grammar_.alphabet[module.symbol];
    const layout::PackedTurtleCommand& packed_command = packed_commands_[module.symbol];
    const bool has_argument = packed_command.parameter_count > 0;
    const double sign = packed_command.is_reversed != 0 ? -1 : 1;
    const auto get_amount_or = [&](double fallback) {
      return has_argument ? module.argument : symbol_info.default_argument.value_or(fallback);
    };
    const double amount = has_argument ? sign * module.argument : packed_command.amount[0];

    ModuleEffect effect{{intern_angle(0)}};
    TurtleState& delta = effect.delta;
    delta.is_mirrored = symbol_info.command == Command::mirror;
    if (packed_command.kind == layout::kind_step) {
      delta.position = ComplexDoubleDouble(ComplexDouble(0, get_amount_or(1)));
      if (symbol_info.command == Command::draw && builds_nodes_) add_segment_node(get_amount_or(1), effect);
    } else if (packed_command.kind == layout::kind_turn) {
      delta.angle = intern_angle(std::fmod(
          sign * get_amount_or(symbol_info.command == Command::turn_around ? 180 : options_.angle_degrees),
          360));
    } else if (packed_command.kind == layout::kind_scale) {
      delta.scale = has_argument ? compute_step_factor(module.argument) : get_amount_or(grammar_.step_factor);
    } else if (packed_command.kind == layout::kind_width) {
      delta.style.log_width = {std::log(std::max(amount, 0.0)), has_argument};
    } else if (packed_command.kind == layout::kind_colour && has_argument) {
      delta.style.palette_index = {std::floor(amount), true};
    } else if (packed_command.kind == layout::kind_colour || packed_command.kind == layout::kind_add_colour) {
      delta.style.palette_index = {std::trunc(amount), false};
    }
    ModuleEffect mirrored = effect;
    if (packed_command.is_mirrored != 0) mirrored.delta.angle = intern_angle(-delta.angle->degrees);
    mirrored.delta.is_mirrored = !delta.is_mirrored;
    return {effect, mirrored};
  }

  void add_segment_node(double length, ModuleEffect& effect) {
    const ComplexDouble half_step(0, length / 2);
    effect.centre = ComplexDoubleDouble(half_step);
    effect.node_index = add_node({.children = {},
                                  .line_count = 1,
                                  .length = std::abs(length),
                                  .half_extent = {0, std::abs(length) / 2},
                                  .radius = std::abs(length) / 2,
                                  .start_point = -half_step,
                                  .end_point = half_step,
                                  .last_style = {},
                                  .max_log_width = {.relative = 0},
                                  .max_negated_log_width = {.relative = 0},
                                  .max_palette_index = {.relative = 0}},
                                 {{-half_step, half_step}});
  }

  std::array<ModuleEffect, 2> compute_successor_effects(std::size_t module,
                                                        std::span<const ModuleId> successor,
                                                        const ModuleEffectTable& effects) {
    if (successor.size() == 1) return effects[successor.front()];
    const bool has_own_bracket = is_bracket(get_command(static_cast<ModuleId>(module)));
    TurtleState start{intern_angle(0)};
    const ModuleEffect unmirrored = interpret_word(successor, has_own_bracket, start, effects);
    start.is_mirrored = true;
    return {unmirrored, has_command(grammar_, Command::mirror)
                            ? interpret_word(successor, has_own_bracket, start, effects)
                            : unmirrored};
  }

  // With `has_own_bracket`, the first module is a bracket that rewrites to itself. The enclosing word matches
  // it, so it is not pushed or popped here.
  ModuleEffect interpret_word(std::span<const ModuleId> word, bool has_own_bracket, TurtleState turtle,
                              const ModuleEffectTable& effects) {
    std::vector<TurtleState> stack;
    std::vector<Instance> children;
    for (const ModuleId module : word) {
      const Command bracket = std::exchange(has_own_bracket, false) ? Command::none : get_command(module);
      if (bracket == Command::push) stack.push_back(turtle);
      if (bracket == Command::pop) {
        turtle = stack.back();
        stack.pop_back();
      }
      const auto& [delta, node_index, centre] = effects[module][turtle.is_mirrored ? 1 : 0];
      auto& [cached_turn, cached_sum] = turtle.angle->sums[module % turtle.angle->sums.size()];
      if (std::exchange(cached_turn, delta.angle) != delta.angle)
        cached_sum = intern_angle(dd_real::ieee_add(turtle.angle->degrees, delta.angle->degrees));
      const ComplexDoubleDouble& rotation = std::exchange(turtle.angle, cached_sum)->rotation;
      if (!builds_nodes_) {
        // The device's poses have 48 bits, so a product of doubles is enough, and several times faster.
        turtle.position = turtle.position + ComplexDoubleDouble(rotation.to_complex_double() *
                                                                delta.position.to_complex_double());
        continue;
      }
      const ComplexDoubleDouble rotation_scale = rotation * turtle.scale;
      if (node_index)
        children.push_back({*node_index, turtle.position + rotation_scale * centre, rotation_scale,
                            std::abs(turtle.scale), turtle.style});
      if (delta.position.to_complex_double() != 0.0)
        turtle.position = turtle.position + rotation_scale * delta.position;
      turtle.scale *= delta.scale;
      // A factor times its inverse leaves a rounding error, which each generation would raise to a power.
      if (std::abs(turtle.scale - 1) < 2e-7) turtle.scale = 1;
      turtle.style = normalise_style(turtle.style.compose_with(delta.style));
      turtle.is_mirrored = delta.is_mirrored;
    }
    ModuleEffect effect{turtle};
    if (!children.empty()) effect.node_index = add_parent_node(std::move(children), effect.centre);
    return effect;
  }

  // `children` are relative to the initial turtle state. Writes the centre of their box to `centre`, and
  // returns the new node's index.
  std::uint32_t add_parent_node(std::vector<Instance> children, ComplexDoubleDouble& centre) {
    const ComplexDoubleDouble anchor = children.front().centre;
    std::vector<ComplexDouble> points;
    double max_error = 0;
    for (const Instance& child : children) {
      const ComplexDouble offset = (child.centre - anchor).to_complex_double();
      for (const ComplexDouble vertex : hulls_[child.node_index].vertices)
        points.push_back(offset + child.rotation_scale.to_complex_double() * vertex);
      max_error = std::max(max_error, child.scale * hulls_[child.node_index].max_error);
    }
    ConvexHull hull = compute_convex_hull(std::move(points));
    hull.max_error += max_error;
    const auto [left, right] =
        std::ranges::minmax(hull.vertices, {}, [](ComplexDouble vertex) { return vertex.real(); });
    const auto [bottom, top] =
        std::ranges::minmax(hull.vertices, {}, [](ComplexDouble vertex) { return vertex.imag(); });
    const ComplexDouble box_centre =
        ComplexDouble(left.real() + right.real(), bottom.imag() + top.imag()) / 2.0;
    centre = anchor + ComplexDoubleDouble(box_centre);

    InstanceNode node;
    for (ComplexDouble& vertex : hull.vertices)
      node.radius = std::max(node.radius, std::abs(vertex -= box_centre));
    hull.max_error += 1e-14 * node.radius;
    node.radius += hull.max_error;
    node.half_extent =
        ComplexDouble(right.real(), top.imag()) - box_centre + ComplexDouble(hull.max_error, hull.max_error);
    for (Instance& child : children) {
      child.centre = child.centre - centre;
      accumulate_child(child, node);
    }
    node.children = std::move(children);
    return add_node(std::move(node), std::move(hull));
  }

  void accumulate_child(Instance& child, InstanceNode& parent) const {
    const InstanceNode& node = hierarchy_.nodes[child.node_index];
    if (parent.line_count == 0)
      parent.start_point =
          child.centre.to_complex_double() + child.rotation_scale.to_complex_double() * node.start_point;
    parent.end_point =
        child.centre.to_complex_double() + child.rotation_scale.to_complex_double() * node.end_point;
    parent.last_style = normalise_style(child.style.compose_with(node.last_style));
    child.first_line_index = parent.line_count;
    parent.line_count += node.line_count;
    parent.length += child.scale * node.length;
    parent.max_log_width.merge_child(child.style.log_width, node.max_log_width);
    parent.max_negated_log_width.merge_child(
        {-child.style.log_width.value, child.style.log_width.is_absolute}, node.max_negated_log_width);
    parent.max_palette_index.merge_child(child.style.palette_index, node.max_palette_index);
  }

  InstanceHierarchy build_root(const ModuleEffectTable& effects) {
    const InitialTurtleState& start = grammar_.initial_state;
    const bool uses_turtle_colours = options_.colouring == Colouring::by_turtle;
    const TurtleState initial_state{
        .angle = intern_angle(std::fmod(start.heading_degrees, 360)),
        .scale = start.step_length,
        .style = {{std::log(start.width), true}, {uses_turtle_colours ? start.palette_index : 0.0, true}}};
    const ModuleEffect root_effect = interpret_word(modules_.axiom, false, initial_state, effects);
    if (!root_effect.node_index) return {};
    hierarchy_.centre = root_effect.centre;
    hierarchy_.half_extent =
        hierarchy_.nodes.back().half_extent - ComplexDouble(hulls_.back().max_error, hulls_.back().max_error);
    return std::move(hierarchy_);
  }

  [[nodiscard]] StyleDelta normalise_style(StyleDelta style) const {
    if (hierarchy_.palette_period > 0)
      style.palette_index.value = std::fmod(style.palette_index.value, hierarchy_.palette_period);
    if (std::abs(style.log_width.value) < 1e-6) style.log_width.value = 0;
    return style;
  }

  std::uint32_t add_node(InstanceNode node, ConvexHull hull) {
    hierarchy_.nodes.push_back(std::move(node));
    hulls_.push_back(std::move(hull));
    return static_cast<std::uint32_t>(hulls_.size() - 1);
  }

  // `degrees` must be in (-360, 720).
  Angle* intern_angle(dd_real degrees) {
    if (degrees < 0) degrees = dd_real::ieee_add(degrees, 360);
    if (degrees >= 360) degrees = dd_real::ieee_add(degrees, -360);
    const auto [entry, is_inserted] = angles_.try_emplace(degrees);
    if (is_inserted) entry->second = {degrees, compute_precise_rotation(degrees)};
    return &entry->second;
  }

  [[nodiscard]] Command get_command(ModuleId module) const {
    return grammar_.alphabet[modules_.modules[module].symbol].command;
  }

  const Grammar& grammar_;
  TurtleOptions options_;
  ConstantModuleTable modules_;
  std::vector<layout::PackedTurtleCommand> packed_commands_;
  bool builds_nodes_ = false;  // otherwise only the transforms are composed
  InstanceHierarchy hierarchy_;
  std::vector<ConvexHull> hulls_;
  std::map<dd_real, Angle> angles_;
};

}  // namespace

std::uint64_t count_hierarchy_instances(const Grammar& grammar, Generation generation) {
  std::uint64_t instance_count = grammar.axiom.size();
  for (const Production& production : grammar.productions)
    instance_count += production.successor.size() * generation;
  for (const Production& production : grammar.interpretation)
    instance_count += production.successor.size() * grammar.interpretation_depth;
  return instance_count;
}

std::optional<std::string> find_lod_obstacle(const Grammar& grammar, Generation generation) {
  using enum Command;
  const auto is_filled_shape = [](const SymbolInfo& symbol_info) {
    return symbol_info.command == open_polygon || symbol_info.command == close_polygon ||
           symbol_info.command == disc;
  };
  const auto has_unsupported_style = [](const SymbolInfo& symbol_info) {
    return symbol_info.command == add_width ||
           (is_colour_command(symbol_info.command) && symbol_info.parameter_count >= 3);
  };
  const TurtleFeatures features = get_turtle_features(grammar);
  if (!has_growth_matrix(grammar))
    return "it has weights, conditions, contexts, longer predecessors or a cut";
  if (!grammar.decomposition.empty()) return "it has decomposition rules";
  if (features.is_3d) return "it is in 3D";
  if (features.is_non_associative) return "it has tropism, or sets an absolute step length";
  if (features.has_two_headings) return "it has two headings";
  if (std::ranges::any_of(grammar.alphabet, is_filled_shape)) return "it has polygons or discs";
  if (std::ranges::any_of(grammar.alphabet, has_unsupported_style))
    return "it increments widths or sets RGB colours";
  if (!has_constant_arguments(grammar)) return "its parameters are not constants";
  if (!preserves_bracket_balance(grammar)) return "a rule splits a pair of brackets";

  constexpr std::uint64_t max_instances = 1'000'000;
  if (std::max(generation, grammar.interpretation_depth) > max_lod_generations)
    return fmt::format("it is past generation {}", max_lod_generations);
  if (count_hierarchy_instances(grammar, generation) > max_instances)
    return "its rules are too long for so many generations";
  return std::nullopt;
}

InstanceHierarchy build_instance_hierarchy(const Grammar& grammar, Generation generation,
                                           const TurtleOptions& options, std::size_t palette_period) {
  return InstanceHierarchyBuilder(grammar, options).build_hierarchy(generation, palette_period);
}

GeometryStats compute_hierarchy_stats(const InstanceHierarchy& hierarchy) {
  if (hierarchy.nodes.empty()) return {};
  const InstanceNode& root = hierarchy.nodes.back();
  const ComplexDouble min_corner =
      (hierarchy.centre - ComplexDoubleDouble(hierarchy.half_extent)).to_complex_double();
  const ComplexDouble max_corner =
      (hierarchy.centre + ComplexDoubleDouble(hierarchy.half_extent)).to_complex_double();
  return {.bounds = {{min_corner.real(), min_corner.imag()}, {max_corner.real(), max_corner.imag()}},
          .lines = root.line_count,
          .primitive_count = root.line_count,
          .total_length = root.length,
          .min_width = std::exp(-root.max_negated_log_width.evaluate_at(0)),
          .max_width = std::exp(root.max_log_width.evaluate_at(0)),
          .max_palette_index = std::max(root.max_palette_index.evaluate_at(0), 0.0)};
}

std::vector<RigidTransform2d> compute_symbol_transforms(const Grammar& grammar,
                                                        const SymbolHistogram& histogram,
                                                        Generation generation_count,
                                                        const TurtleOptions& options) {
  return InstanceHierarchyBuilder(grammar, options).compute_transforms(histogram, generation_count);
}

}  // namespace frond

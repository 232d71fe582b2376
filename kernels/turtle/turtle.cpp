#include "kernels/turtle/turtle.hpp"

#include <algorithm>

#include "kernels/primitives/double_float.hpp"
#include "kernels/roles/symbol_roles.hpp"
#include "kernels/runtime/programs.hpp"
#include "kernels/turtle/branch_walk.hpp"
#include "kernels/turtle/command_table.hpp"
#include "kernels/turtle/polygons.hpp"
#include "language/analysis/grammar_traits.hpp"
#include "language/analysis/growth_matrix.hpp"

namespace frond {
namespace {

std::vector<layout::float4> make_directions() {
  std::vector<layout::float4> directions;
  for (Heading index = 0; index < Heading{1} << layout::direction_bits; ++index) {
    const std::complex<double> rotation = to_rotation(index << (64 - layout::direction_bits));
    directions.push_back(pack_double_floats(-rotation.imag(), rotation.real()));
  }
  return directions;
}

Program get_turtle_program(TurtleFeatures features) {
  if (features.is_basic()) return get_core_program();
  const FeatureMacros macros{{"AMOUNTS", features.has_amounts},
                             {"ATTRIBUTES", features.has_attributes},
                             {"TWO_HEADINGS", features.has_two_headings},
                             {"NON_ASSOCIATIVE", features.is_non_associative}};
  if (features.is_non_associative) {
    return make_program("bending turtle",
                        {"double_float.cl", "heading.cl", "pose_3d.cl", "tropism.cl", "attributes.cl",
                         "turtle.cl", "branch_walk.cl"},
                        macros);
  }
  return make_program("turtle in " + std::string(features.is_3d ? "3D" : "2D"),
                      {"double_float.cl", "heading.cl", features.is_3d ? "pose_3d.cl" : "pose_2d.cl",
                       "attributes.cl", "turtle.cl", "output_staging.cl", "bracket_scan.cl"},
                      macros);
}

std::size_t get_turtle_state_bytes(TurtleFeatures features) {
  const std::size_t pose = features.needs_3d_pose() ? sizeof(layout::Pose3d) : sizeof(layout::Pose2d);
  return pose * (features.has_two_headings ? 2 : 1) +
         (features.has_attributes ? sizeof(layout::TurtleAttributes) : 0) +
         (features.is_non_associative ? sizeof(layout::float4) : 0);
}

std::vector<std::uint8_t> collect_roles(const std::vector<layout::PackedTurtleCommand>& commands) {
  std::vector<std::uint8_t> roles(commands.size());
  std::ranges::transform(commands, roles.begin(), &layout::PackedTurtleCommand::role);
  return roles;
}

// The SCAN_PARAMETERS of turtle.cl.
struct TurtleBindings {
  TurtleBindings(DeviceContext& device, const Grammar& grammar, const TurtleOptions& options,
                 const std::vector<layout::PackedTurtleCommand>& host_commands)
      : uniforms(make_turtle_uniforms(grammar, options)),
        commands(device.upload(host_commands)),
        roles(device.upload(collect_roles(host_commands))),
        directions(device.get_constant_buffer("directions", make_directions)) {}

  [[nodiscard]] BracketScanOperator get_scan_operator(TurtleFeatures features) const {
    return {get_turtle_program(features),
            get_turtle_state_bytes(features),
            Stage::turtle,
            roles,
            {uniforms, commands, directions, parameters, mirrored, polygons.vertex_slots, polygons.starts,
             primitives.segments, primitives.depths, primitives.styles, primitives.vertices}};
  }

  layout::TurtleUniforms uniforms;
  Buffer<layout::PackedTurtleCommand> commands;
  Buffer<std::uint8_t> roles;
  Buffer<layout::float4> directions;
  Buffer<float> parameters;
  Buffer<std::uint8_t> mirrored;
  PolygonLayout polygons;
  PrimitiveBuffers primitives;
};

// Indexed by position. A separate scan, since turns that ignore mirrors would make the turtle's operator
// non-associative.
Buffer<std::uint8_t> find_mirrored(DeviceContext& device, const Grammar& grammar, const Buffer<Symbol>& word,
                                   BracketCarry& carry) {
  const Buffer<std::uint8_t> roles =
      device.upload(make_command_roles(grammar, Command::mirror, layout::role_emits));
  auto mirrored = device.allocate<std::uint8_t>(word.size());
  static const Program program =
      make_program("mirror", {"mirror.cl", "output_staging.cl", "bracket_scan.cl"});
  scan_brackets(device, word, {program, sizeof(std::uint32_t), Stage::turtle, roles, {mirrored}},
                get_bracket_check(grammar), &carry);
  return mirrored;
}

}  // namespace

PrimitiveBuffers interpret_word(DeviceContext& device, const Grammar& grammar, const Word& word,
                                const SymbolHistogram& histogram, const TurtleOptions& options,
                                TurtleCarry* carry) {
  TurtleCarry local_carry;
  if (carry == nullptr) carry = &local_carry;
  const TurtleFeatures features = get_turtle_features(grammar, options.colouring);
  TurtleBindings turtle(device, grammar, options, pack_turtle_commands(grammar, options));
  turtle.parameters = word.parameters;
  if (has_command(grammar, Command::mirror))
    turtle.mirrored = find_mirrored(device, grammar, word.symbols, carry->mirror);
  turtle.polygons = compute_polygon_layout(device, grammar, word.symbols, histogram);

  PrimitiveBuffers& primitives = turtle.primitives;
  const std::uint64_t primitive_count = count_primitives(grammar, histogram);
  primitives.segments = device.allocate<Segment>(primitive_count);
  if (features.is_3d) primitives.depths = device.allocate<Depth>(primitive_count);
  if (features.has_styles) primitives.styles = device.allocate<Style>(primitive_count);
  if (!turtle.polygons.starts.empty())
    primitives.vertices = device.allocate<Vertex>(turtle.polygons.vertex_count);
  primitives.polygon_starts = turtle.polygons.starts;
  primitives.max_polygon_size = turtle.polygons.max_polygon_size;
  primitives.non_line_count = primitive_count - count_command(grammar, histogram, Command::draw);

  if (!features.is_non_associative) {
    scan_brackets(device, word.symbols, turtle.get_scan_operator(features), get_bracket_check(grammar),
                  &carry->turtle);
    return primitives;
  }
  walk_branches(device, word.symbols, turtle.get_scan_operator(features),
                count_command(grammar, histogram, Command::push), get_bracket_check(grammar), carry->turtle);
  return primitives;
}

Buffer<Segment> compute_poses(DeviceContext& device, const Grammar& grammar, const TurtleOptions& options,
                              const Buffer<Symbol>& word, std::span<const RigidTransform2d> transforms,
                              BracketCarry& carry) {
  TurtleBindings turtle(device, grammar, options, pack_turtle_commands(transforms));
  turtle.primitives.segments = device.allocate<Segment>(word.size());
  scan_brackets(device, word, turtle.get_scan_operator({}), BracketCheck::unnecessary, &carry);
  return turtle.primitives.segments;
}

void add_turtle_memory(MemoryEstimate& estimate, const LaunchConfig& launch_config, const Grammar& grammar,
                       const TurtleOptions& options, const SymbolHistogram& histogram) {
  const TurtleFeatures features = get_turtle_features(grammar, options.colouring);
  const std::uint64_t size = count_symbols(histogram);
  const std::uint64_t branch_count = count_command(grammar, histogram, Command::push);
  add_bracket_scan_memory(estimate, launch_config, size, get_turtle_state_bytes(features));
  if (features.is_non_associative)
    add_branch_walk_memory(estimate, size, branch_count, get_turtle_state_bytes(features));

  if (has_command(grammar, Command::mirror)) estimate.add_buffer(size, 1);

  const std::uint64_t primitive_count = count_primitives(grammar, histogram);
  estimate.add_buffer(primitive_count, sizeof(Segment));
  if (features.is_3d) estimate.add_buffer(primitive_count, sizeof(Depth));
  if (features.has_styles) estimate.add_buffer(primitive_count, sizeof(Style));
  if (count_command(grammar, histogram, Command::open_polygon) == 0) return;
  estimate.add_buffer(size, 2 * sizeof(std::uint32_t));
  estimate.add_buffer(compute_max_polygon_vertices(grammar, histogram), sizeof(Vertex));
}

void require_turtle_memory(const DeviceContext& device, const Grammar& grammar, const TurtleOptions& options,
                           std::uint32_t stride, const SymbolHistogram& histogram, Generation generation) {
  const std::uint64_t size = count_symbols(histogram);
  MemoryEstimate estimate;
  estimate.add_buffer(size, sizeof(Symbol));
  estimate.add_buffer(size, stride * sizeof(float));
  add_turtle_memory(estimate, device.get_launch_config(), grammar, options, histogram);
  if (!estimate.fits(device.get_info()))
    throw_word_memory_error(device.get_info(), generation, size, estimate);
}

}  // namespace frond

#include "kernels/turtle/command_table.hpp"

#include <algorithm>

#include "kernels/primitives/bracket_scan.hpp"
#include "kernels/primitives/double_float.hpp"
#include "kernels/roles/symbol_roles.hpp"
#include "language/analysis/grammar_traits.hpp"

namespace frond {
namespace {

layout::PackedTurtleCommand make_command(std::uint8_t kind, double amount = 0) {
  layout::PackedTurtleCommand packed{};
  packed.kind = kind;
  packed.role = layout::role_acts;
  packed.amount = pack_double_floats(amount, 0);
  return packed;
}

layout::PackedTurtleCommand make_rotation_command(std::uint8_t axis, Heading angle, bool is_reversed) {
  layout::PackedTurtleCommand packed = make_command(layout::kind_turn);
  packed.axis = axis;
  packed.turn = is_reversed ? 0 - angle : angle;
  const std::complex<double> half_angle = to_rotation(packed.turn / 2);
  packed.amount = pack_double_floats(-half_angle.imag(), half_angle.real());
  packed.is_reversed = is_reversed ? 1 : 0;
  packed.is_mirrored = axis == layout::axis_turn ? 1 : 0;
  return packed;
}

layout::PackedTurtleCommand make_emitting_command(std::uint8_t kind, std::uint8_t shape, double size) {
  layout::PackedTurtleCommand packed = make_command(kind, size);
  packed.role = kind == layout::kind_step ? layout::role_acts | layout::role_emits : layout::role_emits;
  packed.shape = shape;
  return packed;
}

layout::PackedTurtleCommand pack_turtle_command(const SymbolInfo& symbol_info, const Grammar& grammar,
                                                const TurtleOptions& options) {
  using namespace layout;
  const auto get_amount_or = [&](double default_amount) {
    return symbol_info.default_argument.value_or(default_amount);
  };
  const Heading angle = to_heading(get_amount_or(options.angle_degrees));
  PackedTurtleCommand packed{};
  switch (symbol_info.command) {
    case Command::draw:
      return make_emitting_command(kind_step, shape_line, get_amount_or(1));
    case Command::move:
      return make_command(kind_step, get_amount_or(1));
    case Command::turn_left:
      return make_rotation_command(axis_turn, angle, false);
    case Command::turn_right:
      return make_rotation_command(axis_turn, angle, true);
    case Command::turn_around:
      packed = make_rotation_command(axis_turn, to_heading(get_amount_or(180)), true);
      packed.is_mirrored = 0;
      return packed;
    case Command::pitch_up:
      return make_rotation_command(axis_pitch, angle, false);
    case Command::pitch_down:
      return make_rotation_command(axis_pitch, angle, true);
    case Command::roll_left:
      return make_rotation_command(axis_roll, angle, false);
    case Command::roll_right:
      return make_rotation_command(axis_roll, angle, true);
    case Command::roll_to_horizontal:
      packed = make_rotation_command(axis_roll, 0, false);
      packed.kind = kind_level;
      return packed;
    case Command::scale_step:
      return make_command(kind_scale, get_amount_or(grammar.step_factor));
    case Command::set_step:
      return make_command(kind_set_scale, get_amount_or(1));
    case Command::decrease_width:
      return make_command(kind_width, get_amount_or(grammar.width_factor));
    case Command::increase_width:
      return make_command(kind_width, 1 / get_amount_or(grammar.width_factor));
    case Command::add_width:
      return make_command(kind_add_width, get_amount_or(1));
    case Command::next_colour:
      return make_command(kind_colour, get_amount_or(1));
    case Command::previous_colour:
      return make_command(kind_colour, -get_amount_or(1));
    case Command::add_colour:
      return make_command(kind_add_colour, get_amount_or(1));
    case Command::subtract_colour:
      packed = make_command(kind_add_colour, -get_amount_or(1));
      packed.is_reversed = 1;
      return packed;
    case Command::set_elasticity:
      return make_command(kind_elasticity, get_amount_or(0));
    case Command::add_elasticity:
      return make_command(kind_add_elasticity, get_amount_or(0));
    case Command::vertex:
      return make_command(kind_vertex);
    case Command::disc:
      return make_emitting_command(kind_disc_or_sphere, shape_disc, get_amount_or(0));
    case Command::sphere:
      return make_emitting_command(kind_disc_or_sphere, shape_sphere, get_amount_or(0));
    case Command::close_polygon:
      return make_emitting_command(kind_polygon, shape_polygon, 0);
    case Command::push:
      return options.colouring == Colouring::by_depth ? make_command(kind_colour, 1) : packed;
    case Command::none:
    case Command::pop:
    case Command::mirror:
    case Command::open_polygon:
    case Command::cut:
      break;
  }
  return packed;
}

bool has_own_amount(const SymbolInfo& symbol_info) {
  const bool is_step_command = is_step(symbol_info.command);
  return symbol_info.command == Command::mirror ||
         (symbol_info.command != Command::none && symbol_info.parameter_count > 0) ||
         (is_step_command && symbol_info.default_argument);
}

}  // namespace

TurtleFeatures get_turtle_features(const Grammar& grammar, Colouring colouring) {
  using enum Command;
  const Tropism tropism = grammar.tropism.value_or(Tropism{});
  const bool varies_elasticity =
      grammar.tropism && has_any_command(grammar, {set_elasticity, add_elasticity});
  const bool has_tropism = tropism.elasticity != 0 || varies_elasticity;
  TurtleFeatures features;
  features.is_3d = has_3d_command(grammar) || tropism.direction[2] != 0;
  features.has_styles =
      has_any_command(grammar, {decrease_width, increase_width, add_width, close_polygon, disc, sphere}) ||
      sets_colours(grammar) || colouring == Colouring::by_depth || grammar.initial_state.width != 1 ||
      grammar.initial_state.palette_index != 0;
  features.has_attributes = features.has_styles || has_any_command(grammar, {scale_step, set_step}) ||
                            varies_elasticity || grammar.initial_state.step_length != 1;
  features.has_amounts = std::ranges::any_of(grammar.alphabet, has_own_amount);
  features.has_two_headings = std::ranges::any_of(grammar.alphabet, &SymbolInfo::uses_second_heading);
  features.is_non_associative = has_tropism || has_any_command(grammar, {roll_to_horizontal, set_step});
  return features;
}

std::vector<layout::PackedTurtleCommand> pack_turtle_commands(const Grammar& grammar,
                                                              const TurtleOptions& options) {
  std::vector<layout::PackedTurtleCommand> commands;
  for (const SymbolInfo& symbol_info : grammar.alphabet) {
    layout::PackedTurtleCommand& packed =
        commands.emplace_back(pack_turtle_command(symbol_info, grammar, options));
    packed.role |= get_bracket_role(symbol_info.command);
    packed.is_edge = symbol_info.is_edge ? 1 : 0;
    packed.uses_second_heading = symbol_info.uses_second_heading ? 1 : 0;
    const bool takes_amount =
        symbol_info.command != Command::turn_around && symbol_info.command != Command::push;
    packed.parameter_count = takes_amount ? symbol_info.parameter_count : 0;
  }
  return commands;
}

layout::TurtleUniforms make_turtle_uniforms(const Grammar& grammar, const TurtleOptions& options) {
  const Tropism tropism = grammar.tropism.value_or(Tropism{});
  const auto to_float = [](double value) { return static_cast<float>(value); };
  const layout::float4 step = pack_double_floats(grammar.initial_state.step_length, 0);
  layout::TurtleUniforms uniforms{};
  uniforms.tropism = {{to_float(tropism.direction[0]), to_float(tropism.direction[1]),
                       to_float(tropism.direction[2]), to_float(tropism.elasticity)}};
  uniforms.attributes.scale = step[0];
  uniforms.attributes.scale_low = step[2];
  uniforms.attributes.width_factor = to_float(grammar.initial_state.width);
  uniforms.attributes.elasticity = to_float(tropism.elasticity);
  uniforms.attributes.palette_index =
      options.colouring == Colouring::by_turtle ? grammar.initial_state.palette_index : 0;
  const Point position = -options.origin;
  const layout::float4 position_xy = pack_double_floats(position.x, position.y);
  const layout::float4 position_z = pack_double_floats(position.z, 0);
  uniforms.position = {{{position_xy[0], position_xy[1], position_z[0], 0}},
                       {{position_xy[2], position_xy[3], position_z[2], 0}}};
  uniforms.heading = to_heading(grammar.initial_state.heading_degrees);
  uniforms.stride = get_parameter_stride(grammar);
  uniforms.tropism_model = static_cast<std::uint32_t>(tropism.model);
  return uniforms;
}

std::vector<layout::PackedTurtleCommand> pack_turtle_commands(std::span<const RigidTransform2d> transforms) {
  std::vector<layout::PackedTurtleCommand> commands;
  for (const RigidTransform2d& transform : transforms) {
    layout::PackedTurtleCommand& packed = commands.emplace_back(make_command(layout::kind_transform));
    packed.amount = pack_double_floats(transform.translation.real(), transform.translation.imag());
    packed.turn = transform.rotation;
    packed.role = get_bracket_role(transform.bracket) | layout::role_emits;
    if (transform.translation != 0.0 || transform.rotation != 0) packed.role |= layout::role_acts;
  }
  return commands;
}

}  // namespace frond

#include "tests/reference/turtle.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <stdexcept>
#include <utility>

#include "language/analysis/grammar_traits.hpp"
#include "tests/reference/vector_math.hpp"

namespace frond::reference {
namespace {

bool has_3d_command_or_tropism(const Grammar& grammar) {
  constexpr std::array commands_3d{Command::pitch_up,   Command::pitch_down,         Command::roll_left,
                                   Command::roll_right, Command::roll_to_horizontal, Command::sphere};
  return std::ranges::any_of(commands_3d, [&](Command command) { return has_command(grammar, command); }) ||
         (grammar.tropism && grammar.tropism->direction[2] != 0);
}

struct Angle {
  double cosine = 1;
  double sine = 0;
};

Angle make_angle_from_radians(double radians) { return {std::cos(radians), std::sin(radians)}; }

Angle make_angle_from_degrees(double degrees) {
  return make_angle_from_radians((std::abs(degrees) < 360 ? degrees : std::fmod(degrees, 360)) *
                                 std::numbers::pi / 180);
}

// Rodrigues' rotation formula.
Point rotate_about_axis(Point unit_axis, Angle angle, Point vector) {
  return angle.cosine * vector + angle.sine * cross(unit_axis, vector) +
         (1 - angle.cosine) * dot(unit_axis, vector) * unit_axis;
}

// The state that brackets push and pop.
struct TurtleState {
  Point position{};
  Point heading{0, 1, 0};
  Point left{-1, 0, 0};
  Point up{0, 0, 1};
  Point second_heading{0, 1, 0};
  Point second_left{-1, 0, 0};
  Point last_drawn_heading{};
  Point last_drawn_up{0, 0, 1};
  bool is_mirrored = false;
  double elasticity = 0;
  double step_scale = 1;
  double width = 1;
  std::int32_t palette_index = 0;
  std::optional<Colour> rgb{};
};

class Turtle {
 public:
  Turtle(const Grammar& grammar, double angle_degrees, Colouring colouring)
      : grammar_(grammar), colouring_(colouring) {
    for (const SymbolInfo& symbol_info : grammar.alphabet)
      angles_.push_back(make_angle_from_degrees(symbol_info.default_argument.value_or(
          symbol_info.command == Command::turn_around ? 180 : angle_degrees)));
    geometry_.is_3d = has_3d_command_or_tropism(grammar);
    const InitialTurtleState& start = grammar.initial_state;
    rotate_axes(state_.heading, state_.left, make_angle_from_degrees(start.heading_degrees));
    state_.last_drawn_heading = state_.second_heading = state_.heading;
    state_.second_left = state_.left;
    state_.step_scale = start.step_length;
    state_.width = start.width;
    state_.palette_index = start.palette_index;
    if (grammar.tropism) state_.elasticity = grammar.tropism->elasticity;
  }

  void execute_symbol(Symbol symbol, std::span<const float> parameters) {
    const SymbolInfo& symbol_info = grammar_.alphabet[symbol];
    symbol_ = symbol;
    parameters_ = parameters;
    Point& heading = symbol_info.uses_second_heading ? state_.second_heading : state_.heading;
    Point& left = symbol_info.uses_second_heading ? state_.second_left : state_.left;
    switch (symbol_info.command) {
      case Command::draw:
      case Command::move:
        return step_forward(symbol_info, heading);
      case Command::turn_left:
      case Command::turn_right:
        return (symbol_info.command == Command::turn_left) == state_.is_mirrored ? rotate_axes(left, heading)
                                                                                 : rotate_axes(heading, left);
      case Command::mirror:
        state_.is_mirrored = !state_.is_mirrored;
        return;
      case Command::pitch_up:
        return rotate_axes(state_.heading, state_.up);
      case Command::pitch_down:
        return rotate_axes(state_.up, state_.heading);
      case Command::roll_left:
        return rotate_axes(state_.left, state_.up);
      case Command::roll_right:
        return rotate_axes(state_.up, state_.left);
      case Command::roll_to_horizontal:
        return roll_to_horizontal();
      case Command::turn_around:
        return rotate_axes(left, heading, angles_[symbol]);
      case Command::push:
        return state_stack_.push_back(state_);
      case Command::pop:
        state_ = state_stack_.at(state_stack_.size() - 1);
        return state_stack_.pop_back();
      case Command::scale_step:
        state_.step_scale *= !parameters_.empty() ? compute_step_factor(static_cast<float>(get_amount_or(1)))
                                                  : get_amount_or(grammar_.step_factor);
        return;
      case Command::set_step:
        state_.step_scale = get_amount_or(1);
        return;
      case Command::add_width:
        state_.width += get_amount_or(1);
        return;
      case Command::add_colour:
        state_.palette_index += static_cast<std::int32_t>(get_amount_or(1));
        return;
      case Command::subtract_colour:
        state_.palette_index -= static_cast<std::int32_t>(get_amount_or(1));
        return;
      case Command::set_elasticity:
        state_.elasticity = get_amount_or(0);
        return;
      case Command::add_elasticity:
        state_.elasticity += get_amount_or(0);
        return;
      case Command::decrease_width:
        state_.width =
            parameters.empty() ? state_.width * get_amount_or(grammar_.width_factor) : parameters[0];
        return;
      case Command::increase_width:
        state_.width =
            parameters.empty() ? state_.width / get_amount_or(grammar_.width_factor) : parameters[0];
        return;
      case Command::next_colour:
        return change_colour(1);
      case Command::previous_colour:
        return change_colour(-1);
      case Command::open_polygon:
        return polygon_starts_.push_back(open_vertices_.size());
      case Command::close_polygon:
        return close_polygon();
      case Command::vertex:
        return record_vertex(state_.position);
      case Command::disc:
        return add_disc_or_sphere(PrimitiveShape::disc, geometry_.is_3d ? state_.up : Point{});
      case Command::sphere:
        return add_disc_or_sphere(PrimitiveShape::sphere, {});
      case Command::none:
      case Command::cut:
        return;
    }
  }

  Geometry& get_geometry() { return geometry_; }
  [[nodiscard]] bool is_in_polygon() const { return !polygon_starts_.empty(); }

 private:
  [[nodiscard]] double get_amount_or(double fallback) const {
    return parameters_.empty() ? grammar_.alphabet[symbol_].default_argument.value_or(fallback)
                               : parameters_[0];
  }

  Primitive& add_primitive(PrimitiveShape shape, Point step) {
    const bool by_depth = colouring_ == Colouring::by_depth;
    return geometry_.primitives.emplace_back(Primitive{
        .shape = shape,
        .rgb = state_.rgb,
        .palette_index = by_depth ? static_cast<std::int32_t>(state_stack_.size()) : state_.palette_index,
        .start = state_.position,
        .step = step,
        .size = std::max(state_.width, 0.0)});
  }

  void step_forward(const SymbolInfo& symbol_info, const Point& heading) {
    const bool is_drawn = symbol_info.command == Command::draw;
    if (has_tropism_model(TropismModel::before_step)) {
      apply_tropism(1);
      transport_up_vector();
    }
    const Point start = state_.position;
    const Point step = get_amount_or(1) * state_.step_scale * heading;
    if (is_drawn) add_primitive(PrimitiveShape::line, step);
    state_.position = start + step;
    if (symbol_info.is_edge) record_vertex(start);
    if (is_drawn && has_tropism_model(TropismModel::abop))
      apply_tropism(std::numeric_limits<double>::infinity());
    if (has_tropism_model(TropismModel::pitch_and_turn)) apply_pitch_and_turn();
    if (!is_drawn || !grammar_.tropism) return;
    state_.last_drawn_heading = state_.heading;
    state_.last_drawn_up = state_.up;
  }

  void rotate_axes(Point& axis, Point& target_axis) const {
    rotate_axes(axis, target_axis,
                parameters_.empty() ? angles_[symbol_] : make_angle_from_degrees(parameters_[0]));
  }

  static void rotate_axes(Point& axis, Point& target_axis, Angle angle) {
    const Point rotated_axis = angle.cosine * axis + angle.sine * target_axis;
    target_axis = angle.cosine * target_axis - angle.sine * axis;
    axis = rotated_axis;
  }

  void roll_to_horizontal() {
    const Point left = cross({0, 1, 0}, state_.heading);
    if (norm(left) < 1e-4) return;
    state_.left = 1 / norm(left) * left;
    state_.up = cross(state_.heading, state_.left);
  }

  [[nodiscard]] bool has_tropism_model(TropismModel model) const {
    return state_.elasticity != 0 && grammar_.tropism && grammar_.tropism->model == model;
  }

  [[nodiscard]] Point get_tropism_vector() const {
    const auto [x, y, z] = grammar_.tropism->direction;
    return {x, y, z};
  }

  void apply_tropism(double max_radians) {
    const Point torque = cross(state_.heading, get_tropism_vector());
    const double torque_magnitude = norm(torque);
    if (torque_magnitude == 0) return;
    const Angle angle =
        make_angle_from_radians(std::clamp(state_.elasticity * torque_magnitude, -max_radians, max_radians));
    for (Point* vector : {&state_.heading, &state_.left, &state_.up})
      *vector = rotate_about_axis(1 / torque_magnitude * torque, angle, *vector);
  }

  void apply_pitch_and_turn() {
    for (Point* lateral_axis : {&state_.up, &state_.left}) {
      const double sine = std::clamp(state_.elasticity * dot(get_tropism_vector(), *lateral_axis), -1.0, 1.0);
      rotate_axes(state_.heading, *lateral_axis, {std::sqrt(1 - sine * sine), sine});
    }
  }

  // Applies the minimal rotation from `last_drawn_heading` to `heading`. For a vector perpendicular to the
  // heading, that equals a reflection along the bisector. It is undefined for opposite headings.
  void transport_up_vector() {
    const Point bisector = state_.last_drawn_heading + state_.heading;
    if (norm(bisector) < 1e-3) return;
    const Point up =
        state_.last_drawn_up - 2 * dot(state_.last_drawn_up, bisector) / dot(bisector, bisector) * bisector;
    const Point left = cross(up, state_.heading);
    state_.left = 1 / norm(left) * left;
    state_.up = cross(state_.heading, state_.left);
  }

  void change_colour(std::int32_t direction) {
    const auto get_channel = [&](std::size_t index) {
      return static_cast<std::uint8_t>(std::clamp(std::round(parameters_[index]), 0.0F, 255.0F));
    };
    if (parameters_.empty()) {
      state_.palette_index += direction * static_cast<std::int32_t>(get_amount_or(1));
    } else if (parameters_.size() >= 3) {
      state_.rgb = Colour{get_channel(0), get_channel(1), get_channel(2)};
    } else {
      state_.palette_index = static_cast<std::int32_t>(std::floor(parameters_[0]));
      state_.rgb.reset();
    }
  }

  void add_disc_or_sphere(PrimitiveShape shape, Point normal) {
    Primitive& primitive = add_primitive(shape, normal);
    primitive.size_is_absolute = !parameters_.empty() || get_amount_or(0) != 0;
    if (primitive.size_is_absolute) primitive.size = std::max(get_amount_or(0) * state_.step_scale, 0.0);
  }

  // `start` is the turtle's position before the current symbol.
  void record_vertex(Point start) {
    if (polygon_starts_.empty()) return;
    if (open_vertices_.size() == polygon_starts_.back()) open_vertices_.push_back(start);
    open_vertices_.push_back(state_.position);
  }

  void close_polygon() {
    const std::size_t start = polygon_starts_.at(polygon_starts_.size() - 1);
    polygon_starts_.pop_back();
    if (open_vertices_.size() == start) open_vertices_.push_back(state_.position);
    Primitive& primitive = add_primitive(PrimitiveShape::polygon, {});
    primitive.vertex_count = open_vertices_.size() - start;
    for (const Point vertex : std::span(open_vertices_).subspan(start)) geometry_.vertices.push_back(vertex);
    open_vertices_.resize(start);
  }

  const Grammar& grammar_;
  Colouring colouring_;
  std::vector<Angle> angles_;  // by symbol; used if it has no parameter
  Symbol symbol_ = 0;          // currently executing
  std::span<const float> parameters_;
  TurtleState state_;
  std::vector<TurtleState> state_stack_;
  std::vector<Point> open_vertices_;         // of all open polygons, innermost last
  std::vector<std::size_t> polygon_starts_;  // offsets into open_vertices_
  Geometry geometry_;
};

}  // namespace

Geometry run_turtle(const Grammar& grammar, const Word& word, double angle_degrees, Colouring colouring,
                    const GeometryCallback& on_batch) {
  constexpr std::size_t batch_symbols = 1024;
  Turtle turtle(grammar, angle_degrees, colouring);
  Geometry& geometry = turtle.get_geometry();
  for (std::size_t first = 0; first < word.size(); first += batch_symbols) {
    const std::size_t end = std::min(first + batch_symbols, word.size());
    for (std::size_t position = first; position < end; ++position)
      turtle.execute_symbol(word.symbols[position], word.get_parameters(grammar, position));
    if (!on_batch) continue;
    on_batch(geometry);
    geometry.primitives.clear();
    geometry.vertices.clear();
  }
  if (turtle.is_in_polygon()) throw std::out_of_range("a polygon is not closed");
  return std::move(geometry);
}

}  // namespace frond::reference

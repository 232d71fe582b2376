#include "language/cpfg/parser/view_parser.hpp"

#include <cmath>

#include "language/expression/constant_folding.hpp"
#include "language/source/source_span.hpp"

namespace frond::cpfg {
namespace {

double expect_number(Cursor& value) {
  const std::optional<double> number = value.consume_signed_number();
  if (!number) value.throw_expected_error("a number");
  return *number;
}

// Rejects "22,5" and "360/7", which cpfg would silently read as 22 and 360.
double parse_number_value(Cursor value) {
  const double number = expect_number(value);
  if (!value.consume(U"°")) value.consume_identifier();  // a unit
  value.expect_end();
  return number;
}

// Ignores a second number, which is the back-face colour.
std::int32_t parse_colour_index(Cursor value) {
  constexpr double max_index = 1 << 20;
  const Cursor start = value;
  const double number = expect_number(value);
  if (std::abs(number) > max_index) start.throw_expected_error("a colour's index");
  return static_cast<std::int32_t>(number);
}

Point expect_vector(Cursor& value) {
  Point vector{};
  for (double* coordinate : {&vector.x, &vector.y, &vector.z}) {
    *coordinate = expect_number(value);
    value.consume(U",");
  }
  return vector;
}

Point parse_vector_value(Cursor value) {
  const Point vector = expect_vector(value);
  value.expect_end();
  return vector;
}

bool parse_on_off(Cursor value) {
  if (value.consume_words(U"off")) return false;
  if (!value.consume_words(U"on")) value.throw_expected_error("'on' or 'off'");
  return true;
}

class ViewParser {
 public:
  explicit ViewParser(NoteList& notes) : notes_(notes) {}

  ViewSettings parse_lines(CharacterSpan text) {
    for (const CharacterSpan line : split_into_lines(text)) {
      line_ = Cursor(line);
      parse_angle_settings();
      parse_line_settings();
      parse_tropism_settings();
      parse_camera_settings();
    }
    return view_;
  }

 private:
  // Returns whether `line_` starts with `key` and a colon. If so, sets `value_` to the rest.
  bool match_key(std::u32string_view key) {
    Cursor value = line_;
    if (!value.consume_words(key)) return false;
    if (!value.consume(U":")) {
      if (!value.is_at_end() && !is_letter(value.peek())) value.throw_expected_error("':' after the key");
      return false;
    }
    value_ = value;
    return true;
  }

  // Like match_key, and records the named constant that the value of `setting` starts with.
  bool match_setting_key(std::u32string_view key, NumericSetting setting) {
    if (!match_key(key)) return false;
    view_.setting_trees[setting] = value_.peek_constant_tree();
    return true;
  }

  void set_undrawable(const std::string& feature) {
    if (!view_.undrawable_reason)
      view_.undrawable_reason = line_.get_location().make_diagnostic("frond cannot draw " + feature);
  }

  void parse_angle_settings() {
    if (match_setting_key(U"angle increment", NumericSetting::angle))
      view_.angle_degrees = parse_number_value(value_);
    if (match_key(U"angle factor")) {
      const double factor = parse_number_value(value_);
      if (factor == 0 || !fits_float(360 / factor)) value_.throw_expected_error("a number other than 0");
      view_.angle_degrees = 360 / factor;
      view_.setting_trees[NumericSetting::angle] =
          ExpressionCompiler()
              .fold_operands(op_divide, make_constant_expression(360),
                             make_constant_expression(factor, value_.peek_constant_tree()))
              .tree;
    }
  }

  void parse_line_settings() {
    if (match_setting_key(U"initial line width", NumericSetting::initial_width)) {
      view_.width = expect_number(value_);
      if (!value_.is_at_end() && !is_letter(value_.peek()))
        value_.throw_expected_error("'pixels', 'shaded' or nothing");
      view_.widths_are_pixels = value_.consume_words(U"p");
    }
    if (match_key(U"line style")) {
      if (value_.consume_words(U"pixel")) view_.widths_are_pixels = true;
      if (value_.consume_words(U"polygon") || value_.consume_words(U"cylinder"))
        view_.widths_are_pixels = false;
    }
    if (match_key(U"line width increment")) view_.width_increment = parse_number_value(value_);
    if (match_key(U"tapered lines")) view_.has_tapered_lines = parse_on_off(value_);
    if (match_setting_key(U"initial color", NumericSetting::initial_colour))
      view_.colour = parse_colour_index(value_);
    if (match_key(U"color increment")) view_.colour_increment = parse_colour_index(value_);
    if (match_setting_key(U"initial scale", NumericSetting::initial_step))
      view_.scale = parse_number_value(value_);
    if (match_key(U"interpretation past %")) view_.draws_past_cut = parse_on_off(value_);
    if (match_key(U"line"))
      notes_.add_note("lines are drawn plain, not as the surface on " + line_.get_location().format_line());
    if (match_key(U"background scene"))
      notes_.add_note("the background scene on " + line_.get_location().format_line() + " is not drawn");
  }

  void parse_tropism_settings() {
    if (match_key(U"tropism direction"))
      view_.tropism_direction = normalise_vector(parse_vector_value(value_));
    if (match_setting_key(U"initial elasticity", NumericSetting::elasticity))
      view_.elasticity = parse_number_value(value_);
    if (match_key(U"elasticity increment")) view_.elasticity_increment = parse_number_value(value_);
    if (match_key(U"tropism")) parse_tropism();
    if (match_key(U"torque")) set_undrawable("with 'torque:'");
  }

  void parse_tropism() {
    Point direction{};
    double elasticity = 0;
    while (!value_.is_at_end()) {
      if (value_.consume_words(U"t :")) {
        direction = normalise_vector(expect_vector(value_));
      } else if (value_.consume_words(U"e :")) {
        view_.tropism_elasticity_tree = value_.peek_constant_tree();
        elasticity = expect_number(value_);
      } else if (value_.consume_words(U"a :")) {
        if (expect_number(value_) != 0) set_undrawable("a tropism with an angle 'A:'");
      } else if (value_.consume_words(U"s :")) {
        expect_number(value_);  // the step of '@Ti' and '@Td', which are not drawn
      } else {
        value_.throw_expected_error("'T:', 'E:', 'A:' or 'S:'");
      }
    }
    const bool is_first_tropism = view_.tropism_sum == Point{};
    view_.tropism_sum = view_.tropism_sum +
                        Point{elasticity * direction.x, elasticity * direction.y, elasticity * direction.z};
    if (!is_first_tropism || compute_length(view_.tropism_sum) != elasticity)
      view_.tropism_elasticity_tree.clear();
  }

  void parse_camera_settings() {
    if (match_key(U"viewpoint")) view_.viewpoint = parse_vector_value(value_);
    if (match_key(U"view reference point")) view_.reference_point = parse_vector_value(value_);
    if (match_key(U"twist") && expect_number(value_) != 0)
      notes_.add_note("the camera does not twist as on " + line_.get_location().format_line());
  }

  NoteList& notes_;
  ViewSettings view_;
  Cursor line_{CharacterSpan()};
  Cursor value_{CharacterSpan()};
};

}  // namespace

double compute_length(const Point& vector) { return std::hypot(vector.x, vector.y, vector.z); }

Point normalise_vector(const Point& vector) {
  const double length = compute_length(vector);
  return length == 0 ? vector : Point{vector.x / length, vector.y / length, vector.z / length};
}

ViewSettings parse_view_file(CharacterSpan text, NoteList& notes) {
  return ViewParser(notes).parse_lines(text);
}

}  // namespace frond::cpfg

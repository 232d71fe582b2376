#include "language/lsys/parser/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string>
#include <vector>

#include "language/analysis/grammar_traits.hpp"
#include "language/lsys/syntax/key_values.hpp"
#include "language/lsys/syntax/numbers.hpp"
#include "language/lsys/syntax/percent_encoding.hpp"
#include "language/source/decimal.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::lsys {
namespace {

constexpr Generation max_rewrite_depth = 1000;
constexpr Generation default_decomposition_depth = 100;
constexpr std::size_t max_palette_size = 256;

void read_counts(const StatementTable& statements, const ExpressionScope& scope, Grammar& grammar) {
  const auto read_count = [&](Key key, NumericSetting target, Generation min_value,
                              Generation max_value) -> std::optional<Generation> {
    const Setting* setting = statements.find_setting(key);
    if (setting == nullptr) return std::nullopt;
    return static_cast<Generation>(
        read_integer(*setting, scope, min_value, max_value, &grammar.setting_trees[target]));
  };
  const Generation depth_limit = statements.is_literal ? max_model_depth : max_rewrite_depth;
  grammar.generations = read_count(Key::generations, NumericSetting::generations, 0, max_generations);
  grammar.interpretation_depth =
      read_count(Key::depth, NumericSetting::interpretation_depth, 1, depth_limit).value_or(1);
  if (statements.has_decompose_heading) {
    grammar.decomposition_depth =
        read_count(Key::decomposition_depth, NumericSetting::decomposition_depth, 1, depth_limit)
            .value_or(default_decomposition_depth);
  }
  if (const Setting* seed = statements.find_setting(Key::seed)) {
    grammar.seed = read_integer(*seed, scope, 0, std::numeric_limits<std::uint64_t>::max(),
                                &grammar.setting_trees[NumericSetting::seed]);
  }
}

void read_angles(const StatementTable& statements, const ExpressionScope& scope, Grammar& grammar) {
  if (const Setting* angle = statements.find_setting(Key::angle))
    grammar.angle_degrees = read_degrees(*angle, scope, &grammar.setting_trees[NumericSetting::angle]);
  if (const Setting* right_angle = statements.find_setting(Key::right_angle)) {
    const double degrees = read_degrees(
        *right_angle, scope, grammar.angle_degrees ? nullptr : &grammar.setting_trees[NumericSetting::angle]);
    if (!grammar.angle_degrees) grammar.angle_degrees = degrees;
    if (grammar.angle_degrees != degrees) {
      grammar.undrawable_reason = {right_angle->value.position,
                                   "cannot draw with different left and right angles"};
    }
  }
}

// Returns the "0,25" of "0 -1 0,25", where spaces separate the other numbers, or an empty span if there is
// none.
SourceSpan find_comma_fraction(const Setting& setting) {
  const std::vector<SourceSpan> parts = setting.value.strip_quotes().split(U" ");
  const auto fraction = std::ranges::find_if(parts, [](const SourceSpan& part) {
    const std::size_t comma_offset = part.text.find(U',');
    return comma_offset != npos && is_digit(part.peek(comma_offset + 1)) && parse_number(part.text);
  });
  return parts.size() < 2 || fraction == parts.end() ? SourceSpan{} : *fraction;
}

std::vector<double> read_numbers(const Setting& setting, const ExpressionScope& scope,
                                 std::initializer_list<NumericSetting> targets, std::string_view expected,
                                 SettingTrees& trees) {
  std::vector<double> numbers;
  const std::vector<SourceSpan> parts = setting.value.strip_quotes().split(U" ,");
  if (parts.size() != targets.size())
    setting.throw_value_error(expected, find_comma_fraction(setting).empty() ? "" : decimal_comma_error);
  for (const NumericSetting target : targets)
    numbers.push_back(read_number(setting, parts[numbers.size()], scope, expected, &trees[target]));
  return numbers;
}

void read_turtle_settings(const StatementTable& statements, const ExpressionScope& scope, Grammar& grammar) {
  // `step length` is validated but unused: the step is the turtle's unit of length.
  if (const Setting* step = statements.find_setting(Key::step)) read_positive_number(*step, scope);
  if (const Setting* factor = statements.find_setting(Key::step_factor))
    grammar.step_factor =
        read_positive_number(*factor, scope, &grammar.setting_trees[NumericSetting::step_factor]);
  if (const Setting* factor = statements.find_setting(Key::width_factor))
    grammar.width_factor =
        read_positive_number(*factor, scope, &grammar.setting_trees[NumericSetting::width_factor]);
  if (const Setting* tropism = statements.find_setting(Key::tropism)) {
    using enum NumericSetting;
    const auto numbers =
        read_numbers(*tropism, scope, {tropism_x, tropism_y, tropism_z, elasticity},
                     "a vector and an elasticity, as in '0 -1 0 0.2'", grammar.setting_trees);
    grammar.tropism = Tropism{{numbers[0], numbers[1], numbers[2]}, numbers[3]};
  }
}

void read_tropism_model(const Setting& setting, Grammar& grammar) {
  const auto tropism_model = find_value_by_name(setting.value, tropism_model_names);
  if (!tropism_model) setting.throw_value_error("'book', 'pitch-and-turn' or 'before-step'");
  if (!grammar.tropism) setting.name.throw_error("'bending' says how a tropism acts, and there is none");
  grammar.tropism->model = *tropism_model;
}

void read_initial_turtle_state(const StatementTable& statements, const ExpressionScope& scope,
                               Grammar& grammar) {
  InitialTurtleState& initial_state = grammar.initial_state;
  if (const Setting* heading = statements.find_setting(Key::initial_heading))
    initial_state.heading_degrees =
        read_degrees(*heading, scope, &grammar.setting_trees[NumericSetting::initial_heading]);
  if (const Setting* step = statements.find_setting(Key::initial_step))
    initial_state.step_length = read_number(*step, step->value, scope, "a number",
                                            &grammar.setting_trees[NumericSetting::initial_step]);
  if (const Setting* width = statements.find_setting(Key::initial_width))
    initial_state.width = read_number(*width, width->value, scope, "a number",
                                      &grammar.setting_trees[NumericSetting::initial_width]);
  if (const Setting* colour = statements.find_setting(Key::initial_colour)) {
    constexpr std::string_view expected = "an index into the palette";
    const double index = read_number(*colour, colour->value, scope, expected,
                                     &grammar.setting_trees[NumericSetting::initial_colour]);
    if (index != std::floor(index) || index < INT32_MIN || index > INT32_MAX)
      colour->throw_value_error(expected);
    initial_state.palette_index = static_cast<std::int32_t>(index);
  }
}

void read_dialect_options(const Setting& setting, DialectOptions& dialect_options) {
  for (const SourceSpan& word : setting.value.split(U" ,")) {
    if (const auto flag = find_value_by_name(word, dialect_option_names)) {
      dialect_options.*(*flag) = true;
    } else if (!matches_keyword(word, literal_option_name)) {
      word.throw_error("unknown reading " + quote_text(word.text));
    }
  }
}

void read_widths(const StatementTable& statements, const ExpressionScope& scope,
                 RenderSettings& render_settings, SettingTrees& trees) {
  if (const Setting* unit = statements.find_setting(Key::width_unit))
    render_settings.width_unit = read_positive_number(*unit, scope, &trees[NumericSetting::width_unit]);
  if (const Setting* factor = statements.find_setting(Key::line_width))
    render_settings.line_width = read_positive_number(*factor, scope, &trees[NumericSetting::line_width]);
  const Setting* widest = statements.find_setting(Key::widest);
  if (widest == nullptr) return;
  if (render_settings.width_unit)
    widest->name.throw_error("'widest' and 'width unit' both fix the widths; keep one");
  constexpr std::string_view expected =
      "a percentage of the drawing size above 0% and up to 100%, as in '2%'";
  const SourceSpan value = widest->value.strip_quotes();
  if (!value.text.ends_with(U'%')) widest->throw_value_error(expected);
  const double percent = read_number(*widest, value.first(value.size() - 1).trim_spaces(), scope, expected,
                                     &trees[NumericSetting::max_width_percentage]);
  if (percent <= 0 || percent > 100) widest->throw_value_error(expected);
  render_settings.max_width_fraction = percent / 100;
}

Colour parse_hex_colour(const SourceSpan& text) {
  const SourceSpan digits = text.strip_quotes().subspan(1);
  if (text.strip_quotes().peek(0) != U'#' || (digits.size() != 3 && digits.size() != 6) ||
      !std::ranges::all_of(digits.text, is_hex_digit)) {
    text.throw_error(
        fmt::format("expected a colour such as '#3a7d2c' or '#fff', not {}", quote_text(text.text)));
  }
  const std::size_t digits_per_channel = digits.size() / 3;
  const auto parse_channel = [&](std::size_t index) {
    const int value =
        std::stoi(to_utf8(digits.text.substr(index * digits_per_channel, digits_per_channel)), nullptr, 16);
    return static_cast<std::uint8_t>(digits_per_channel == 1 ? value * 0x11 : value);
  };
  return {parse_channel(0), parse_channel(1), parse_channel(2)};
}

void read_colours(const StatementTable& statements, RenderSettings& render_settings) {
  if (const Setting* palette = statements.find_setting(Key::palette)) {
    for (const SourceSpan& colour : palette->value.split(U" ,")) {
      if (render_settings.palette.size() == max_palette_size) {
        colour.throw_error(fmt::format("too many colours: a palette may have {}", max_palette_size));
      }
      render_settings.palette.push_back(parse_hex_colour(colour));
    }
    if (render_settings.palette.empty()) palette->throw_value_error("colours such as '#3a7d2c' or '#fff'");
  }
  if (const Setting* background = statements.find_setting(Key::background))
    render_settings.background = parse_hex_colour(background->value);
  if (const Setting* colouring = statements.find_setting(Key::colour_by)) {
    const auto mode = find_value_by_name(colouring->value.strip_quotes(), colouring_names);
    if (!mode) colouring->throw_value_error("'depth' or 'position'");
    render_settings.colouring = *mode;
  }
}

Orbit read_orbit(const Setting& orbit, const ExpressionScope& scope, SettingTrees& trees) {
  constexpr std::string_view expected = "an azimuth and an elevation from -90 to 90, in degrees";
  const auto degrees =
      read_numbers(orbit, scope, {NumericSetting::azimuth, NumericSetting::elevation}, expected, trees);
  if (std::abs(degrees[1]) > 90) orbit.throw_value_error(expected);
  return {degrees[0], degrees[1]};
}

View read_view(const Setting& view) {
  std::vector<std::string> parts;
  for (const SourceSpan& part : view.value.strip_quotes().split(U" ,")) parts.push_back(to_utf8(part.text));
  try {
    return parse_view(fmt::format("{}", fmt::join(parts, ",")));
  } catch (const ArgumentError&) {
    view.throw_value_error(fmt::format("a centre and a width from {:g} to {:g}, as in '0, 12.5, 40'",
                                       min_view_width, max_view_width));
  }
}

}  // namespace

void read_settings(const StatementTable& statements, const ExpressionScope& scope, Grammar& grammar,
                   RenderSettings& render_settings) {
  read_counts(statements, scope, grammar);
  read_angles(statements, scope, grammar);
  read_turtle_settings(statements, scope, grammar);
  if (const Setting* bending = statements.find_setting(Key::bending)) read_tropism_model(*bending, grammar);
  read_initial_turtle_state(statements, scope, grammar);
  if (const Setting* readings = statements.find_setting(Key::readings))
    read_dialect_options(*readings, grammar.dialect_options);
  read_widths(statements, scope, render_settings, grammar.setting_trees);
  read_colours(statements, render_settings);
  if (const Setting* orbit = statements.find_setting(Key::orbit))
    render_settings.orbit = read_orbit(*orbit, scope, grammar.setting_trees);
  if (const Setting* view = statements.find_setting(Key::view)) render_settings.view = read_view(*view);
  if (const Setting* reason = statements.find_setting(Key::undrawable))
    grammar.undrawable_reason = {reason->value.position, percent_decode(reason->value)};
}

void check_colouring(const StatementTable& statements, const Grammar& grammar) {
  const Setting* colouring = statements.find_setting(Key::colour_by);
  if (colouring == nullptr) return;
  for (const SymbolInfo& symbol_info : grammar.alphabet) {
    if (!is_colour_command(symbol_info.command)) continue;
    colouring->name.throw_error(
        fmt::format("{} is for grammars that set no colour, and this one does with '{}'",
                    quote_text(colouring->name.text), symbol_info.name));
  }
}

void note_list_commas(const StatementTable& statements, std::vector<std::string>& notes) {
  for (const Key key : {Key::tropism, Key::view}) {
    const Setting* setting = statements.find_setting(key);
    const SourceSpan fraction = setting == nullptr ? SourceSpan{} : find_comma_fraction(*setting);
    if (fraction.empty()) continue;
    notes.push_back(fmt::format("the comma in {} on line {} separates two numbers; a decimal needs a point",
                                quote_text(fraction.text), fraction.position.line));
  }
}

}  // namespace frond::lsys

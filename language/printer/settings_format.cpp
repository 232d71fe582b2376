#include "language/printer/settings_format.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>
#include <string_view>
#include <utility>

#include "language/lsys/source_editor.hpp"
#include "language/lsys/syntax/key_values.hpp"
#include "language/lsys/syntax/percent_encoding.hpp"

namespace frond::printer {
namespace {

class SettingsPrinter {
 public:
  using enum NumericSetting;

  SettingsPrinter(const Grammar& grammar, ExpressionPrinter& expression_printer)
      : grammar_(grammar), expression_printer_(expression_printer) {}

  std::string format_text(const RenderSettings& render_settings, bool is_literal) && {
    add_dialect_options(is_literal);
    if (grammar_.generations) add_number("generations", *grammar_.generations, generations);
    if (grammar_.angle_degrees) add_number("angle", *grammar_.angle_degrees, angle);
    if (has_tree(seed)) {
      add_number("seed", 0, seed);
    } else if (grammar_.seed != 0) {
      add_setting("seed", std::to_string(grammar_.seed));  // a double cannot hold every seed
    }
    add_turtle_settings();
    add_render_settings(render_settings);
    if (grammar_.undrawable_reason)
      add_setting("undrawable", lsys::percent_encode(grammar_.undrawable_reason->message));
    return std::move(text_);
  }

 private:
  void add_setting(std::string_view key, std::string_view value) {
    text_ += fmt::format("{}: {}\n", key, value);
  }

  [[nodiscard]] bool has_tree(NumericSetting setting) const {
    return !expression_printer_.get_tree(setting).empty();
  }

  std::string format_number(double value, NumericSetting setting) {
    return expression_printer_.format_setting(value, setting);
  }

  // Omits a literal `value` that equals `default_value`.
  void add_number(std::string_view key, double value, NumericSetting setting,
                  std::optional<double> default_value = {}) {
    if (value != default_value || has_tree(setting)) add_setting(key, format_number(value, setting));
  }

  void add_dialect_options(bool is_literal) {
    std::vector<std::string_view> words;
    if (is_literal) words.push_back(lsys::literal_option_name);
    DialectOptions dialect_options = grammar_.dialect_options;
    dialect_options.adds_complement_productions |=
        is_literal && grammar_.has_production([](const Production& production) {
          return production.is_complement || production.has_uniform_probability;
        });
    for (const auto& [name, flag] : lsys::dialect_option_names) {
      if (dialect_options.*flag) words.push_back(name);
    }
    if (!words.empty()) add_setting("readings", fmt::format("{}", fmt::join(words, " ")));
  }

  void add_turtle_settings() {
    const Grammar defaults;
    const InitialTurtleState& state = grammar_.initial_state;
    add_number("initial heading", state.heading_degrees, initial_heading,
               defaults.initial_state.heading_degrees);
    add_number("initial step", state.step_length, initial_step, defaults.initial_state.step_length);
    add_number("initial width", state.width, initial_width, defaults.initial_state.width);
    add_number("initial colour", state.palette_index, initial_colour, defaults.initial_state.palette_index);
    add_number("step factor", grammar_.step_factor, step_factor, defaults.step_factor);
    add_number("width factor", grammar_.width_factor, width_factor, defaults.width_factor);
    if (!grammar_.tropism) return;
    const auto& [direction, initial_elasticity, model] = *grammar_.tropism;
    add_setting("tropism",
                fmt::format("{} {} {} {}", format_number(direction[0], tropism_x),
                            format_number(direction[1], tropism_y), format_number(direction[2], tropism_z),
                            format_number(initial_elasticity, elasticity)));
    if (model != TropismModel::abop)
      add_setting("bending", lsys::get_value_name(model, lsys::tropism_model_names));
  }

  void add_render_settings(const RenderSettings& render_settings) {
    if (render_settings.width_unit) add_number("width unit", *render_settings.width_unit, width_unit);
    if (const auto fraction = render_settings.max_width_fraction; fraction && !render_settings.width_unit) {
      add_setting("widest", has_tree(max_width_percentage) ? format_number(0, max_width_percentage) + '%'
                                                           : fmt::format("{:.15g}%", *fraction * 100));
    }
    add_number("line width", render_settings.line_width, line_width, 1);
    if (!render_settings.palette.empty())
      add_setting("palette", lsys::format_colours(render_settings.palette));
    if (render_settings.background)
      add_setting("background", lsys::format_colours({&*render_settings.background, 1}));
    if (render_settings.colouring != Colouring::by_turtle)
      add_setting("colour by", lsys::format_colouring(render_settings.colouring));
    if (const Orbit orbit = render_settings.orbit;
        orbit != Orbit{} || has_tree(azimuth) || has_tree(elevation))
      add_setting("orbit",
                  format_number(orbit.azimuth, azimuth) + ' ' + format_number(orbit.elevation, elevation));
    if (render_settings.view)
      add_setting("view", format_view(parse_view(format_view(*render_settings.view))));
  }

  const Grammar& grammar_;
  ExpressionPrinter& expression_printer_;
  std::string text_;
};

}  // namespace

std::string format_settings(const Grammar& grammar, const RenderSettings& render_settings, bool is_literal,
                            ExpressionPrinter& expression_printer) {
  return SettingsPrinter(grammar, expression_printer).format_text(render_settings, is_literal);
}

}  // namespace frond::printer

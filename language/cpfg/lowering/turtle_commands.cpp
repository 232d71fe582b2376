#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "language/analysis/grammar_traits.hpp"
#include "language/cpfg/lowering/lowering.hpp"

namespace frond::cpfg {
namespace {

struct CommandMapping {
  std::string_view name;
  Command without_parameter;
  Command with_parameter = without_parameter;
};

using enum Command;

constexpr auto command_table = std::to_array<CommandMapping>({{"F", draw},
                                                              {"G", draw},
                                                              {"f", move},
                                                              {"g", move},
                                                              {"+", turn_left},
                                                              {"-", turn_right},
                                                              {"^", pitch_up},
                                                              {"&", pitch_down},
                                                              {"\\", roll_left},
                                                              {"/", roll_right},
                                                              {"|", turn_around},
                                                              {"[", push},
                                                              {"]", pop},
                                                              {"#", add_width, increase_width},
                                                              {"!", add_width, decrease_width},
                                                              {";", add_colour, next_colour},
                                                              {",", subtract_colour, previous_colour},
                                                              {"_", add_elasticity, set_elasticity},
                                                              {"{", open_polygon},
                                                              {"}", close_polygon},
                                                              {".", vertex},
                                                              {"%", cut},
                                                              {"@v", roll_to_horizontal},
                                                              {"@O", sphere},
                                                              {"@o", disc},
                                                              {"@c", disc},
                                                              {"@D", none, set_step}});

Command find_command(std::string_view name, bool has_parameter) {
  const auto* const mapping = std::ranges::find(command_table, name, &CommandMapping::name);
  if (mapping == command_table.end()) return none;
  return has_parameter ? mapping->with_parameter : mapping->without_parameter;
}

std::optional<double> get_default_increment(const SymbolInfo& symbol_info, const ViewSettings& view) {
  if (symbol_info.command == add_width)
    return symbol_info.name == "!" ? -view.width_increment : view.width_increment;
  if (symbol_info.command == add_colour || symbol_info.command == subtract_colour)
    return view.colour_increment;
  if (symbol_info.command == add_elasticity) return view.elasticity_increment;
  return std::nullopt;
}

SymbolInfo make_symbol_info(const ModuleVariant& variant, const ContextFilter& filter,
                            const ViewSettings& view) {
  const auto [name, parameter_count] = variant.signature;
  const bool is_bracket = variant.signature.is_bracket();
  // Brackets and '%' determine the word's structure, so their prefix is ignored.
  const std::string command_name = is_bracket || name == '%' ? std::string{name} : variant.get_command_name();
  SymbolInfo symbol_info{.name = {name},
                         .command = find_command(command_name, parameter_count > 0),
                         .parameter_count = parameter_count,
                         .is_ignored = !is_bracket && filter.is_ignored(name),
                         .is_edge = command_name == "F" || command_name == "f"};
  symbol_info.default_argument = get_default_increment(symbol_info, view);
  if (symbol_info.default_argument == 0.0) {
    symbol_info.command = none;
    symbol_info.default_argument.reset();
  }
  return symbol_info;
}

// The unsupported turtle feature that `variant` needs, or an empty string.
std::string describe_unsupported_feature(const ModuleVariant& variant) {
  const std::string name = variant.get_command_name();
  const std::size_t parameter_count = variant.signature.parameter_count;
  if (variant.is_spline) return "the spline of '{' with a parameter";
  if (name == "~") return "the surface of '~'";
  if ((name == ";" || name == ",") && parameter_count > 2)
    return fmt::format("'{}' with over two parameters", name);
  const bool is_unknown = !variant.prefix.empty() && find_command(name, parameter_count > 0) == none;
  return is_unknown && variant.get_next_prefix().empty() ? fmt::format("'{}'", name) : "";
}

std::optional<Diagnostic> find_undrawable_reason(const Alphabet& alphabet) {
  if (const auto location = alphabet.get_split_command_location()) {
    return location->make_diagnostic(
        "frond cannot draw a model with a production that separates '@' from its module");
  }
  for (const ModuleVariant& variant : alphabet.get_variants()) {
    const std::string unsupported_feature = describe_unsupported_feature(variant);
    if (!unsupported_feature.empty())
      return variant.location.make_diagnostic("frond cannot draw " + unsupported_feature);
  }
  return std::nullopt;
}

Tropism make_tropism(Point direction, double elasticity, TropismModel model) {
  return {{direction.x, direction.y, direction.z}, elasticity, model};
}

void add_tropism(const ViewSettings& view, Grammar& grammar) {
  if (view.elasticity != 0 || has_any_command(grammar, {set_elasticity, add_elasticity})) {
    grammar.tropism = make_tropism(view.tropism_direction, view.elasticity, TropismModel::pitch_and_turn);
  }
  if (compute_length(view.tropism_sum) == 0) return;
  if (grammar.tropism && !grammar.undrawable_reason) {
    grammar.undrawable_reason = {
        {}, "frond cannot draw with both 'tropism:' and the elasticity of 'tropism direction:'"};
  }
  grammar.tropism = make_tropism(normalise_vector(view.tropism_sum), compute_length(view.tropism_sum),
                                 TropismModel::before_step);
  grammar.setting_trees[NumericSetting::elasticity] = view.tropism_elasticity_tree;
}

// "@o" faces the camera. In 3D, only a sphere projects to the same disc from every direction.
void replace_discs_with_spheres(const Alphabet& alphabet, Grammar& grammar) {
  const bool bends_out_of_plane = grammar.tropism && grammar.tropism->direction[2] != 0;
  if (!bends_out_of_plane && !has_3d_command(grammar)) return;
  for (std::size_t symbol = 0; symbol < grammar.alphabet.size(); ++symbol) {
    if (alphabet.get_variants()[symbol].get_command_name() == "@o") grammar.alphabet[symbol].command = sphere;
  }
}

// Whether a polygon's first vertex may come from a draw or move command.
bool has_polygon_starting_with_step(const Symbols& word, const Grammar& grammar) {
  bool is_empty_polygon = false;
  for (const Symbol symbol : word) {
    const SymbolInfo& symbol_info = grammar.alphabet[symbol];
    if (symbol_info.command == open_polygon) is_empty_polygon = true;
    if (symbol_info.command == vertex) is_empty_polygon = false;
    if (symbol_info.is_edge && is_empty_polygon) return true;
  }
  return is_empty_polygon;
}

void add_difference_notes(const ViewSettings& view, const Grammar& grammar, NoteList& notes) {
  if (has_polygon_starting_with_step(grammar.axiom, grammar) ||
      grammar.has_production([&](const Production& production) {
        return has_polygon_starting_with_step(production.successor, grammar);
      })) {
    notes.add_note(
        "a polygon that begins with 'F' or 'f' has a corner where that step starts; in cpfg it has one "
        "only if its outline returns there");
  }
  if (view.widths_are_pixels) return;
  if (has_command(grammar, set_step))
    notes.add_note("'@D' scales lengths and diameters, but not the widths of lines");
  if (view.has_tapered_lines && has_any_command(grammar, {decrease_width, increase_width, add_width})) {
    notes.add_note("lines do not taper: each keeps the width that it starts with");
  }
}

}  // namespace

void lower_turtle_commands(const ParsedModel& model, const Alphabet& alphabet, const ViewSettings& view,
                           Grammar& grammar, NoteList& notes) {
  for (const ModuleVariant& variant : alphabet.get_variants()) {
    grammar.alphabet.push_back(make_symbol_info(variant, model.context_filter, view));
  }
  grammar.angle_degrees = view.angle_degrees;
  grammar.initial_state.step_length = view.scale;
  grammar.initial_state.width = view.width;
  grammar.dialect_options.draws_past_cut = view.draws_past_cut && has_command(grammar, cut);
  grammar.undrawable_reason =
      view.undrawable_reason ? view.undrawable_reason : find_undrawable_reason(alphabet);
  add_tropism(view, grammar);
  replace_discs_with_spheres(alphabet, grammar);
  if (!grammar.undrawable_reason) add_difference_notes(view, grammar, notes);
}

}  // namespace frond::cpfg

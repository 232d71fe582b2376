#include "library/model/model.hpp"

#include <fmt/format.h>

#include <utility>

#include "language/analysis/grammar_traits.hpp"
#include "language/analysis/growth_matrix.hpp"
#include "language/reader/reader.hpp"
#include "library/model/auxiliary_file.hpp"
#include "render/view/validation.hpp"

namespace frond {
namespace {

void require_valid_angle(double degrees) { require_finite_argument("the angle", degrees); }

void require_valid_overrides(const Overrides& overrides) {
  if (overrides.generations) require_valid_generation(*overrides.generations);
  if (overrides.angle_degrees) require_valid_angle(*overrides.angle_degrees);
  if (overrides.orbit) require_valid_orbit(*overrides.orbit);
  if (overrides.view && *overrides.view) require_valid_view(**overrides.view);
  for (const auto& [name, value] : overrides.constants)
    require_finite_argument("the constant " + name, value);
}

}  // namespace

void require_valid_generation(Generation generation) {
  require_in_range("the generation count", generation, 0, max_generations);
}

void require_valid_model(const Model& model) {
  if (!model.grammar) throw ArgumentError("the model has no grammar; use the result of read_model");
  require_valid_generation(model.generations);
  require_valid_angle(model.angle_degrees);
  require_valid_settings(model.render_settings);
}

void set_default_generations(Model& model, Generation generations) {
  model.generations = generations;
  model.has_unresolved_generations = false;
  model.notes.push_back(fmt::format("no generation count is given; using {}", generations));
}

SourceError make_source_error(const Source& source, const Diagnostic& diagnostic) {
  return {format_error(diagnostic, source.name, source.bytes), diagnostic};
}

ParseResult parse_source(const Source& source, const Overrides& overrides,
                         std::vector<std::filesystem::path>* auxiliary_files) try {
  require_valid_overrides(overrides);
  const auto load_bytes = [&](const std::string& name) {
    auto file = load_auxiliary_file(source, name);
    if (file && auxiliary_files != nullptr) auxiliary_files->push_back(*file->path);
    return file ? std::optional(std::move(file->bytes)) : std::nullopt;
  };
  ParseResult parse_result =
      read_grammar(source.bytes, {.constants = overrides.constants,
                                  .entry = overrides.entry,
                                  .file_name = source.path ? source.path->filename() : "",
                                  .load_auxiliary_file = load_bytes});
  Grammar& grammar = parse_result.grammar;
  grammar.seed = overrides.seed.value_or(grammar.seed);
  RenderSettings& settings = parse_result.render_settings;
  settings.orbit = overrides.orbit.value_or(settings.orbit);
  settings.view = overrides.view.value_or(settings.view);
  settings.colouring = overrides.colouring.value_or(settings.colouring);
  if (settings.colouring != Colouring::by_turtle && sets_colours(grammar)) {
    throw GrammarError(
        {{}, "this grammar sets its own colours, so it cannot be coloured by depth or position"});
  }
  return parse_result;
} catch (const GrammarError& error) {
  throw make_source_error(source, error.get_diagnostic());
}

Model read_model(Source source, const Overrides& overrides) {
  std::vector<std::filesystem::path> auxiliary_files;
  ParseResult parse_result = parse_source(source, overrides, &auxiliary_files);
  Model model{.source = std::move(source),
              .grammar = nullptr,
              .render_settings = parse_result.render_settings,
              .notes = std::move(parse_result.notes),
              .entry = std::move(parse_result.entry_name),
              .overrides = overrides,
              .auxiliary_files = std::move(auxiliary_files)};
  model.grammar = std::make_shared<const Grammar>(std::move(parse_result.grammar));

  if (const auto explicit_value =
          overrides.generations ? overrides.generations : model.grammar->generations) {
    model.generations = *explicit_value;
  } else if (has_growth_matrix(*model.grammar)) {
    set_default_generations(model, compute_default_generations(*model.grammar));
  } else {
    model.has_unresolved_generations = true;
  }
  if (const auto explicit_value =
          overrides.angle_degrees ? overrides.angle_degrees : model.grammar->angle_degrees) {
    model.angle_degrees = *explicit_value;
  } else {
    model.angle_degrees = model.grammar->default_angle_degrees;
    if (uses_default_angle(*model.grammar))
      model.notes.push_back(fmt::format("no angle is given; using {} degrees", model.angle_degrees));
  }
  return model;
}

void require_drawable(const Model& model) {
  require_valid_model(model);
  if (model.grammar->undrawable_reason)
    throw make_source_error(model.source, *model.grammar->undrawable_reason);
}

}  // namespace frond

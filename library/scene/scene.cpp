#include "library/scene/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "frond/analysis.hpp"
#include "kernels/primitives/histogram.hpp"
#include "library/model/model.hpp"

namespace frond {
namespace {

SceneKey make_scene_key(const Model& model) {
  require_valid_model(model);
  SceneKey key{get_geometry_options(model)};
  // Only an instance hierarchy depends on the palette. Generation 0 has one if any generation does.
  if (model.render_settings.colouring == Colouring::by_turtle && supports_level_of_detail(model, 0))
    key.palette_period = model.render_settings.palette.size();
  return key;
}

// Equivalence ignores unused symbols and their numbering, but any symbol can select a turtle feature, and
// a word is only meaningful with its alphabet.
bool have_same_alphabet(const Grammar& first, const Grammar& second) {
  const auto get_fields = [](const SymbolInfo& symbol) {
    return std::tie(symbol.name, symbol.command, symbol.parameter_count, symbol.uses_second_heading,
                    symbol.default_argument);
  };
  return std::ranges::equal(first.alphabet, second.alphabet, {}, get_fields, get_fields);
}

}  // namespace

void run_with_source_errors(const Model& model, const std::function<void()>& action) try {
  action();
} catch (const GrammarError& error) {
  throw make_source_error(model.source, error.get_diagnostic());
} catch (const UnmatchedBracketError&) {
  throw make_source_error(model.source,
                          {{},
                           fmt::format("by generation {} there is an unmatched ']': no '[' is open before it",
                                       model.generations)});
}

GeometryOptions get_geometry_options(const Model& model) {
  return {{.generation = model.generations, .is_interpreted = true},
          {model.angle_degrees, model.render_settings.colouring}};
}

Model resolve_generations(const Device& device, Model model, const ProgressCallback& on_progress) {
  require_valid_model(model);
  if (!model.has_unresolved_generations) return model;
  DeviceContext& context = *device.get_context();
  const ProgressScope progress(context, on_progress);
  const Grammar& grammar = *model.grammar;
  Derivation derivation(context, grammar);
  const auto is_within_budget = [&] {
    SymbolHistogram histogram;
    try {
      const std::uint64_t symbol_count = derivation.stream_word(
          {.generation = model.generations,
           .is_interpreted = true,
           .is_incremental = true,
           .max_symbols = max_default_symbols,
           .slice_symbols = no_limit},
          [&](const Word& word, bool /*is_last*/) {
            histogram = compute_histogram(context, word.symbols, grammar.alphabet.size());
          },
          [&](const HostWord& word) {
            histogram = compute_symbol_histogram(word.symbols, grammar.alphabet.size());
          });
      return is_within_default_budget(grammar, symbol_count, histogram);
    } catch (const TooLargeError&) {
      return false;
    }
  };
  model.generations = 1;
  run_with_source_errors(model, [&] {
    while (model.generations <= max_default_generations && is_within_budget()) ++model.generations;
  });
  set_default_generations(model, model.generations - 1);
  return model;
}

Scene draw_figure(const Device& device, const Model& model, const SceneOptions& options,
                  const ProgressCallback& on_progress) {
  require_drawable(model);
  const ProgressScope progress(*device.get_context(), on_progress);
  const Model resolved = resolve_generations(device, model);
  SceneKey key = make_scene_key(resolved);
  key.geometry.derivation.max_symbols = std::min(options.max_symbols, max_streamed_symbols);
  key.geometry.max_primitives = options.max_primitives;
  Scene scene;
  run_with_source_errors(
      resolved, [&] { scene = build_scene(device.get_context(), model.grammar, key, options.cache_policy); });
  return scene;
}

bool have_same_scene(const Model& first, const Model& second) {
  return make_scene_key(first) == make_scene_key(second) &&
         first.has_unresolved_generations == second.has_unresolved_generations &&
         (first.grammar == second.grammar ||
          (have_same_alphabet(*first.grammar, *second.grammar) && have_equivalent_grammars(first, second)));
}

}  // namespace frond

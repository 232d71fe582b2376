#include "frond/analysis.hpp"

#include <algorithm>
#include <utility>

#include "kernels/instancing/hierarchy_builder.hpp"
#include "language/analysis/exact_size.hpp"
#include "language/analysis/grammar_traits.hpp"
#include "language/analysis/growth_matrix.hpp"
#include "language/printer/canonical_form.hpp"
#include "language/reader/reader.hpp"
#include "library/model/model.hpp"

namespace frond {
namespace {

const Grammar& get_checked_grammar(const Model& model) {
  require_valid_model(model);
  return *model.grammar;
}

bool depends_on_seed(const Grammar& grammar) {
  const auto has_weights = [](const std::vector<Production>& productions) {
    return std::ranges::any_of(productions,
                               [](const Production& production) { return !production.weight.empty(); });
  };
  return uses_operation(grammar, op_random) || has_weights(grammar.productions) ||
         has_weights(grammar.decomposition) || has_weights(grammar.interpretation);
}

// Clears the settings that a Model stores beside its grammar.
Grammar clear_model_settings(Grammar grammar) {
  grammar.generations = 0;
  grammar.angle_degrees = 0;
  return grammar;
}

std::optional<PredictedSize> predict_grammar_size(const Grammar& grammar,
                                                  std::optional<Generation> requested) {
  if (!has_growth_matrix(grammar)) return std::nullopt;
  const Generation generation = requested ? *requested : compute_default_generations(grammar);
  require_valid_generation(generation);
  FormattedSize size = format_exact_size(grammar, generation);
  return PredictedSize{generation, std::move(size.symbols), std::move(size.segments)};
}

}  // namespace

bool is_lsys(const Source& source) { return is_lsys(source.bytes); }

bool is_library(const Source& source) { return is_library(source.bytes); }

std::vector<std::string> for_each_source_entry(const Source& source,
                                               const std::function<void(const SourceEntry&)>& on_entry) {
  if (!is_library(source)) return {};
  return for_each_entry(source.bytes, [&](LibraryEntry parsed) {
    SourceEntry entry{std::move(parsed.name), parsed.line, nullptr, std::move(parsed.error)};
    if (parsed.parse_result) {
      entry.grammar = std::make_shared<const Grammar>(std::move(parsed.parse_result->grammar));
      entry.notes = std::move(parsed.parse_result->notes);
    }
    on_entry(entry);
  });
}

ModelTraits compute_model_traits(const Model& model) {
  const Grammar& grammar = get_checked_grammar(model);
  ModelTraits traits{.constants = {},
                     .seed = grammar.seed,
                     .depends_on_seed = depends_on_seed(grammar),
                     .depends_on_angle = uses_default_angle(grammar),
                     .specifies_angle = grammar.angle_degrees.has_value(),
                     .sets_colours = sets_colours(grammar),
                     .has_branches = has_command(grammar, Command::push),
                     .has_predictable_size = has_growth_matrix(grammar),
                     .is_d0l = is_d0l(grammar)};
  for (const Constant& constant : grammar.constants)
    traits.constants.push_back({constant.name, constant.value, constant.range});
  return traits;
}

bool supports_level_of_detail(const Model& model, Generation generation) {
  return !find_lod_obstacle(get_checked_grammar(model), generation);
}

bool have_equivalent_grammars(const Model& first, const Model& second) {
  return are_equivalent(clear_model_settings(get_checked_grammar(first)),
                        clear_model_settings(get_checked_grammar(second)));
}

std::optional<std::uint64_t> predict_symbol_count(const Model& model, Generation generation) {
  require_valid_generation(generation);
  if (!has_growth_matrix(get_checked_grammar(model))) return std::nullopt;
  return predict_size(*model.grammar, generation).symbol_count;
}

std::optional<PredictedSize> predict_exact_size(const Model& model) {
  return predict_grammar_size(get_checked_grammar(model), model.generations);
}

std::optional<PredictedSize> predict_exact_size(const SourceEntry& entry,
                                                std::optional<Generation> generation) {
  return entry.grammar ? predict_grammar_size(*entry.grammar, generation) : std::nullopt;
}

}  // namespace frond

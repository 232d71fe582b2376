#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <optional>
#include <set>

#include "language/analysis/grammar_traits.hpp"
#include "language/cpfg/lowering/contexts.hpp"
#include "language/cpfg/lowering/lowering.hpp"
#include "language/cpfg/preprocessor/limits.hpp"

namespace frond::cpfg {
namespace {

std::vector<Expression> collect_arguments(const ParsedWord& word) {
  std::vector<Expression> arguments;
  for (const ParsedModule& parsed_module : word)
    arguments.insert(arguments.end(), parsed_module.arguments.begin(), parsed_module.arguments.end());
  return arguments;
}

std::size_t get_code_size(const Production& production) {
  std::size_t size = production.successor.size() + production.condition.size() + production.weight.size();
  for (const Expression& argument : production.arguments) size += argument.size();
  return size;
}

// Removing them makes has_growth_matrix true for more grammars.
void remove_unreachable_productions(std::vector<Production>& productions) {
  std::bitset<max_alphabet_size> is_always_matched;
  std::vector<Production> reachable;
  for (Production& production : productions) {
    if (is_always_matched[production.predecessor]) continue;
    is_always_matched[production.predecessor] = always_matches(production);
    reachable.push_back(std::move(production));
  }
  productions = std::move(reachable);
}

// The only production of a predecessor needs no weight.
void assign_default_weights(std::vector<Production>& productions) {
  std::array<std::size_t, max_alphabet_size> production_counts{};
  for (const Production& production : productions) ++production_counts[production.predecessor];
  for (Production& production : productions) {
    if (production.weight.empty() && production_counts[production.predecessor] > 1)
      production.weight = {{op_number, 0, 1}};
  }
}

class ProductionBuilder {
 public:
  ProductionBuilder(const ParsedModel& model, const Alphabet& alphabet, NoteList& notes)
      : model_(model),
        alphabet_(alphabet),
        main_axis_modules_(find_main_axis_modules(model)),
        notes_(notes) {}

  std::vector<Production> lower_section(const Section& section) {
    std::vector<Production> productions;
    if (section.depth == 0) return productions;
    for (const ParsedProduction& parsed_production : section.productions)
      lower_production(parsed_production, section, productions);
    is_weighted(section) ? assign_default_weights(productions) : remove_unreachable_productions(productions);
    return productions;
  }

 private:
  [[nodiscard]] bool is_weighted(const Section& section) const {
    return model_.seed && &section == &model_.growth;
  }

  void lower_production(const ParsedProduction& parsed_production, const Section& section,
                        std::vector<Production>& productions) {
    const std::optional<RightContext> right =
        translate_contexts(parsed_production, model_.context_filter, main_axis_modules_);
    if (!right)
      return notes_.add_note("the context on " + parsed_production.location.format_line() +
                             " never matches, as in cpfg");
    if (parsed_production.predecessor.size() > max_predecessor_modules) {
      parsed_production.location.throw_error(
          fmt::format("a predecessor may have {} modules", max_predecessor_modules));
    }
    if (!parsed_production.weight.empty() && !is_weighted(section)) {
      notes_.add_note(&section == &model_.growth
                          ? "without 'seed:' weights are not used and the first match wins, as in cpfg"
                          : "weights are not used in a decomposition or homomorphism, as in cpfg");
    }
    if (parsed_production.has_false_condition) return;

    Production production{.successor = {},
                          .position = parsed_production.location.get_model_position(),
                          .arguments = collect_arguments(parsed_production.successor),
                          .condition = parsed_production.condition,
                          .exact_close_mask = right->exact_close_mask};
    if (is_weighted(section)) production.weight = parsed_production.weight;
    for (const Symbol first_symbol :
         alphabet_.find_variants(parsed_production.predecessor.front().signature)) {
      if (!alphabet_.is_reachable_in(section, first_symbol)) continue;
      production.predecessor = first_symbol;
      production.successor =
          alphabet_.encode_word(parsed_production.successor, alphabet_.get_variants()[first_symbol].prefix);
      add_variant_combinations(production, parsed_production, right->modules, productions);
    }
  }

  // A module in a pattern matches any of its variants, so this adds one production per combination of
  // variants.
  void add_variant_combinations(Production production, const ParsedProduction& parsed_production,
                                const ParsedWord& right, std::vector<Production>& productions) {
    std::vector<std::pair<Symbol*, Symbols>> slots;
    const auto add_slots = [&](Symbols& symbols, std::span<const ParsedModule> pattern) {
      symbols.resize(pattern.size());
      for (std::size_t index = 0; index < pattern.size(); ++index) {
        slots.emplace_back(&symbols[index], alphabet_.find_variants(pattern[index].signature));
      }
    };
    add_slots(production.left_context, parsed_production.left_context);
    add_slots(production.predecessor_tail, std::span(parsed_production.predecessor).subspan(1));
    add_slots(production.right_context, right);

    std::size_t combination_count = 1;
    for (const auto& slot : slots)
      combination_count = std::min(combination_count * slot.second.size(), max_productions + 1);
    production_count_ += combination_count;
    code_size_ += combination_count * (get_code_size(production) + slots.size());
    if (production_count_ > max_productions || code_size_ > max_code_size) {
      parsed_production.location.throw_error(
          fmt::format("a model may expand to {} rules, with {} modules, values and operations",
                      max_productions, max_code_size));
    }
    for (std::size_t combination = 0; combination < combination_count; ++combination) {
      std::size_t digits = combination;
      for (const auto& [symbol, variants] : slots) {
        *symbol = variants[digits % variants.size()];
        digits /= variants.size();
      }
      productions.push_back(production);
    }
  }

  const ParsedModel& model_;
  const Alphabet& alphabet_;
  std::optional<std::set<ModuleSignature>> main_axis_modules_;
  NoteList& notes_;
  std::size_t production_count_ = 0;
  std::size_t code_size_ = 0;
};

}  // namespace

void lower_productions(const ParsedModel& model, const Alphabet& alphabet, Grammar& grammar,
                       NoteList& notes) {
  grammar.axiom = alphabet.encode_word(model.axiom, "");
  grammar.axiom_arguments = collect_arguments(model.axiom);
  grammar.axiom_position = model.axiom_location.get_model_position();

  ProductionBuilder builder(model, alphabet, notes);
  grammar.productions = builder.lower_section(model.growth);
  grammar.decomposition = builder.lower_section(model.decomposition);
  grammar.decomposition_depth = std::max<Generation>(model.decomposition.depth, 1);
  grammar.interpretation = builder.lower_section(model.homomorphism);
  grammar.interpretation_depth = std::max<Generation>(model.homomorphism.depth, 1);

  grammar.dialect_options.right_contexts_ignore_brackets =
      model.context_filter.ignores_brackets() &&
      grammar.has_production([](const Production& production) { return !production.right_context.empty(); });
  grammar.dialect_options.contexts_follow_ancestors =
      std::ranges::any_of(grammar.decomposition, has_context) ||
      std::ranges::any_of(grammar.interpretation, has_context);
  // cpfg takes remainders of integers of any size.
  grammar.dialect_options.allows_inexact_remainders = uses_operation(grammar, op_remainder);
}

}  // namespace frond::cpfg

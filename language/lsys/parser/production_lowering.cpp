#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "language/analysis/grammar_traits.hpp"
#include "language/expression/constant_folding.hpp"
#include "language/lsys/parser/production_parser.hpp"

namespace frond::lsys {
namespace {

using CandidateProductions = std::vector<const Production*>;

bool is_symbol_prefix(const Symbols& prefix, const Symbols& symbols) {
  return prefix.size() <= symbols.size() && std::equal(prefix.begin(), prefix.end(), symbols.begin());
}

bool is_symbol_suffix(const Symbols& suffix, const Symbols& symbols) {
  return suffix.size() <= symbols.size() && std::equal(suffix.rbegin(), suffix.rend(), symbols.rbegin());
}

// Whether the predecessor and contexts of `general` match wherever those of `specific` do.
bool subsumes_pattern(const Production& general, const Production& specific) {
  return general.rank == specific.rank && (general.exact_close_mask & ~specific.exact_close_mask) == 0 &&
         is_symbol_suffix(general.left_context, specific.left_context) &&
         is_symbol_prefix(general.predecessor_tail, specific.predecessor_tail) &&
         (general.right_context.empty() || (general.predecessor_tail == specific.predecessor_tail &&
                                            is_symbol_prefix(general.right_context, specific.right_context)));
}

void reject_shadowed_production(const Production& production, const CandidateProductions& earlier_productions,
                                const WordParser& word_parser) {
  for (const Production* earlier : earlier_productions) {
    if (!subsumes_pattern(*earlier, production)) continue;
    const bool has_same_pattern = production.condition.empty() && subsumes_pattern(production, *earlier);
    throw GrammarError(
        {production.position,
         fmt::format("{} already has a rule, on line {}, that always applies instead; {}",
                     quote_text(word_parser.get_name(production.predecessor)), earlier->position.line,
                     has_same_pattern ? "to choose between them, give both weights such as ': 0.5'"
                                      : "put this one first")});
  }
}

// The weighted productions of one predecessor, indexed by condition because there may be tens of thousands.
using CandidatesByCondition = std::map<Expression, CandidateProductions>;

Expression make_condition_key(const Production& production) {
  return normalise_condition(bind_uniforms(production.condition));
}

// Whether no other weighted production has an equal, more general or more specific pattern. Productions with
// other contexts or conditions may still match the same symbol, which is only known at run time.
bool is_sole_weighted_match(const Production& production, const CandidatesByCondition& weighted) {
  const auto has_overlap = [&](const CandidatesByCondition::value_type& entry) {
    return std::ranges::any_of(entry.second, [&](const Production* other) {
      return other != &production &&
             (subsumes_pattern(*other, production) || subsumes_pattern(production, *other));
    });
  };
  if (production.condition.empty()) return std::ranges::none_of(weighted, has_overlap);
  const auto unconditional = weighted.find({});
  return !has_overlap(*weighted.find(make_condition_key(production))) &&
         (unconditional == weighted.end() || !has_overlap(*unconditional));
}

// The complement reuses the random indices of `production`, so that both evaluate the same condition and
// weight.
Production make_complement(const Production& production, const WordParser& word_parser) {
  Production complement = production;
  complement.is_complement = true;
  complement.successor = {production.predecessor};
  complement.successor.insert(complement.successor.end(), production.predecessor_tail.begin(),
                              production.predecessor_tail.end());
  complement.arguments.clear();
  std::uint32_t variable_index = 0;
  for (const Symbol symbol : production.left_context)
    variable_index += word_parser.get_symbol_entries()[symbol].parameter_count;
  for (const Symbol symbol : complement.successor) {
    for (int count = word_parser.get_symbol_entries()[symbol].parameter_count; count > 0; --count) {
      complement.arguments.push_back({{op_variable, variable_index++}});
    }
  }
  if (const auto weight = get_constant(production.weight)) {
    complement.weight = {{op_number, 0, std::max(1 - *weight, 0.0F)}};
  } else {
    // -weight + 1 needs no more stack depth than the weight, unlike 1 - weight.
    complement.weight.insert(complement.weight.end(),
                             {{op_negate}, {op_number, 0, 1}, {op_add}, {op_number, 0, 0}, {op_max}});
  }
  return complement;
}

}  // namespace

std::vector<Production> lower_productions(std::span<const ParsedProduction> productions,
                                          ProductionSection section, const WordParser& word_parser,
                                          const DialectOptions& dialect_options) {
  const bool is_literal = word_parser.get_lexer().is_literal();
  const bool adds_complements = !is_literal || dialect_options.adds_complement_productions;
  struct PredecessorGroup {
    CandidatesByCondition weighted;
    CandidateProductions unconditional;
    CandidateProductions unconditional_unweighted;
  };
  auto section_productions =
      productions |
      std::views::filter([&](const ParsedProduction& parsed) { return parsed.section == section; }) |
      std::views::transform(&ParsedProduction::production);
  std::map<Symbol, PredecessorGroup> groups;
  for (const Production& production : section_productions) {
    PredecessorGroup& group = groups[production.predecessor];
    if (!is_literal)
      reject_shadowed_production(
          production, production.weight.empty() ? group.unconditional : group.unconditional_unweighted,
          word_parser);
    if (!production.weight.empty()) group.weighted[make_condition_key(production)].push_back(&production);
    if (production.condition.empty()) group.unconditional.push_back(&production);
    if (production.condition.empty() && production.weight.empty())
      group.unconditional_unweighted.push_back(&production);
  }

  std::vector<Production> lowered;
  for (const Production& production : section_productions) {
    lowered.push_back(production);
    if (!adds_complements || production.weight.empty() ||
        !is_sole_weighted_match(production, groups[production.predecessor].weighted))
      continue;
    lowered.back().has_uniform_probability =
        production.weight.size() == 1 && production.weight.front().operation == op_uniform;
    Production complement = make_complement(lowered.back(), word_parser);
    if (get_constant(complement.weight) != 0.0F) lowered.push_back(std::move(complement));
  }
  return lowered;
}

}  // namespace frond::lsys

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <tuple>

#include "language/lsys/checks/checks.hpp"

namespace frond::lsys {
namespace {

// The closed interval [`min`, `max`] in which a comparison of one parameter is true.
struct ParameterRange {
  std::uint32_t parameter_index;
  float min;
  float max;
};

constexpr std::size_t comparison_length = 3;

std::optional<ParameterRange> match_comparison(std::span<const Instruction> condition) {
  if (condition.size() != comparison_length || condition[0].operation != op_variable ||
      !condition[1].get_constant())
    return std::nullopt;
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const std::uint32_t index = condition[0].index;
  const float bound = *condition[1].get_constant();
  switch (condition[2].operation) {
    case op_less:
      return ParameterRange{index, -infinity, std::nextafter(bound, -infinity)};
    case op_less_equal:
      return ParameterRange{index, -infinity, bound};
    case op_greater:
      return ParameterRange{index, std::nextafter(bound, infinity), infinity};
    case op_greater_equal:
      return ParameterRange{index, bound, infinity};
    case op_equal:
      return ParameterRange{index, bound, bound};
    default:
      return std::nullopt;
  }
}

// Whether `condition` is a conjunction of comparisons that no value of some parameter satisfies.
bool has_empty_range(std::span<const Instruction> condition) {
  std::map<std::uint32_t, ParameterRange> ranges;
  while (!condition.empty()) {
    if (condition.front().operation == op_and) {
      condition = condition.subspan(1);
      continue;
    }
    const auto range = match_comparison(condition.first(std::min(comparison_length, condition.size())));
    if (!range) return false;
    ParameterRange& intersection = ranges.try_emplace(range->parameter_index, *range).first->second;
    intersection.min = std::max(intersection.min, range->min);
    intersection.max = std::min(intersection.max, range->max);
    condition = condition.subspan(comparison_length);
  }
  return std::ranges::any_of(ranges, [](const auto& entry) { return entry.second.min > entry.second.max; });
}

bool implies_condition(const Expression& later, const Expression& earlier) {
  if (bind_uniforms(later) == bind_uniforms(earlier))
    return true;  // random calls have distinct indices, except random_at
  const auto later_range = match_comparison(later);
  const auto earlier_range = match_comparison(earlier);
  return later_range && earlier_range && later_range->parameter_index == earlier_range->parameter_index &&
         later_range->min >= earlier_range->min && later_range->max <= earlier_range->max;
}

}  // namespace

void note_shadowed_conditions(std::span<const ParsedProduction> productions, const Grammar& grammar,
                              std::vector<std::string>& notes) {
  // Bounds the comparisons per production, so that the run time stays linear.
  constexpr std::size_t max_earlier_count = 32;
  using LeftSide =
      std::tuple<ProductionSection, std::uint8_t, Symbols, Symbol, Symbols, Symbols, std::uint32_t>;
  std::map<LeftSide, std::vector<const Production*>> earlier_productions;
  for (const ParsedProduction& parsed : productions) {
    const Production& production = parsed.production;
    if (production.condition.empty()) continue;
    const bool is_false = get_constant(production.condition) == 0.0F || has_empty_range(production.condition);
    // If the grammar has constants, a false condition may be a deliberate feature flag.
    if (grammar.constants.empty() && is_false) {
      notes.push_back(fmt::format("{} on line {} never applies: its condition is always false",
                                  parsed.description, production.position.line));
      return;
    }
    auto& candidates = earlier_productions[{parsed.section, production.rank, production.left_context,
                                            production.predecessor, production.predecessor_tail,
                                            production.right_context, production.exact_close_mask}];
    const auto shadowing_production = std::ranges::find_if(candidates, [&](const Production* earlier) {
      return implies_condition(production.condition, earlier->condition);
    });
    if (production.weight.empty() && shadowing_production != candidates.end()) {
      notes.push_back(fmt::format(
          "{} on line {} never applies: whenever its condition holds, the rule on line {} matches first",
          parsed.description, production.position.line, (*shadowing_production)->position.line));
      return;
    }
    if (candidates.size() < max_earlier_count) candidates.push_back(&production);
  }
}

}  // namespace frond::lsys

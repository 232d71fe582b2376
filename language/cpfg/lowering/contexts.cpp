#include "language/cpfg/lowering/contexts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <vector>

namespace frond::cpfg {
namespace {

// Returns nullopt if the brackets are unbalanced.
std::optional<std::vector<ModuleSignature>> find_top_level_modules(const ParsedWord& word) {
  std::vector<ModuleSignature> top_level;
  std::size_t depth = 0;
  for (const ParsedModule& parsed_module : word) {
    if (depth == 0) top_level.push_back(parsed_module.signature);
    if (parsed_module.get_name() == '[') ++depth;
    if (parsed_module.get_name() == ']' && depth-- == 0) return std::nullopt;
  }
  return depth == 0 ? std::optional(top_level) : std::nullopt;
}

bool skips_to_branch_end(const ParsedModule& parsed_module) {
  return parsed_module.signature == ModuleSignature{'='};
}

bool can_match(const ParsedProduction& production, const ContextFilter& filter) {
  const auto is_ignored = [&](const ParsedModule& parsed_module) {
    return filter.is_ignored(parsed_module.get_name());
  };
  const ParsedWord& right = production.right_context;
  const auto is_misplaced_skip = [](const ParsedModule& parsed_module, const ParsedModule& next) {
    return skips_to_branch_end(parsed_module) && !skips_to_branch_end(next) && next.get_name() != ']';
  };
  return std::ranges::none_of(production.left_context, &ParsedModule::is_bracket) &&
         std::ranges::none_of(production.left_context, is_ignored) &&
         std::ranges::none_of(right,
                              [&](const ParsedModule& parsed_module) {
                                return is_ignored(parsed_module) && !skips_to_branch_end(parsed_module);
                              }) &&
         std::ranges::adjacent_find(right, is_misplaced_skip) == right.end();
}

// In a Production an unmatched ']' also matches the end of the word; in cpfg it does not.
void check_branch_end(const ParsedProduction& production, const ParsedModule& closing_bracket,
                      const std::optional<std::set<ModuleSignature>>& main_axis_modules) {
  if (&closing_bracket != &production.right_context.back()) {
    closing_bracket.location.throw_error(
        "a right context that goes on beyond the end of its own branch is not supported");
  }
  if (!main_axis_modules || main_axis_modules->contains(production.predecessor.front().signature)) {
    closing_bracket.location.throw_error(
        "a ']' with no '[' in a right context is supported only for modules that are always in a branch");
  }
}

RightContext build_right_context(const ParsedProduction& production,
                                 const std::optional<std::set<ModuleSignature>>& main_axis_modules) {
  RightContext context;
  std::size_t depth = 0;
  int close_count = 0;
  bool follows_skip = false;
  for (const ParsedModule& parsed_module : production.right_context) {
    if (parsed_module.get_name() == '[' && ++depth > max_context_nesting) {
      parsed_module.location.throw_error(
          fmt::format("a context may enter {} branches at once", int{max_context_nesting}));
    }
    if (parsed_module.get_name() == ']' && depth == 0) {
      check_branch_end(production, parsed_module, main_axis_modules);
      if (follows_skip) break;  // the module is in a branch, so a ']' always follows
    } else if (parsed_module.get_name() == ']') {
      constexpr int max_closes = std::numeric_limits<std::uint32_t>::digits;
      if (close_count == max_closes)
        parsed_module.location.throw_error(fmt::format("a context may close {} branches", max_closes));
      context.exact_close_mask |= (follows_skip ? 0U : 1U) << close_count++;
      --depth;
    }
    follows_skip = skips_to_branch_end(parsed_module);
    if (!follows_skip) context.modules.push_back(parsed_module);
  }
  return context;
}

}  // namespace

std::optional<std::set<ModuleSignature>> find_main_axis_modules(const ParsedModel& model) {
  std::map<ModuleSignature, std::set<ModuleSignature>> successor_modules;
  for (const Section* section : {&model.growth, &model.decomposition, &model.homomorphism}) {
    for (const ParsedProduction& production : section->productions) {
      const auto produced = find_top_level_modules(production.successor);
      if (!produced || !find_top_level_modules(production.predecessor)) return std::nullopt;
      successor_modules[production.predecessor.front().signature].insert(produced->begin(), produced->end());
    }
  }
  auto pending = find_top_level_modules(model.axiom);
  if (!pending) return std::nullopt;
  std::set<ModuleSignature> main_axis;
  while (!pending->empty()) {
    const ModuleSignature signature = pending->back();
    pending->pop_back();
    if (!main_axis.insert(signature).second) continue;
    pending->insert(pending->end(), successor_modules[signature].begin(), successor_modules[signature].end());
  }
  return main_axis;
}

std::optional<RightContext> translate_contexts(
    const ParsedProduction& production, const ContextFilter& filter,
    const std::optional<std::set<ModuleSignature>>& main_axis_modules) {
  const ParsedWord& right = production.right_context;
  if (!right.empty() && filter.is_ignored('[') != filter.is_ignored(']')) {
    filter.location.throw_error("contexts that ignore only one of '[' and ']' are not supported");
  }
  if (filter.ignores_brackets() && std::ranges::any_of(right, skips_to_branch_end)) {
    production.location.throw_error("'=' in a context that ignores brackets is not supported");
  }
  if (!can_match(production, filter)) return std::nullopt;
  if ((!production.left_context.empty() || !right.empty()) &&
      std::ranges::any_of(production.predecessor, &ParsedModule::is_bracket)) {
    production.location.throw_error("a context for a predecessor with a bracket is not supported");
  }
  return build_right_context(production, main_axis_modules);
}

}  // namespace frond::cpfg

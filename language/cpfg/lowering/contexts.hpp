#pragma once

#include <cstdint>
#include <optional>
#include <set>

#include "language/cpfg/parser/model_parser.hpp"

namespace frond::cpfg {

// A right context in the form that Production stores, without '='.
struct RightContext {
  ParsedWord modules;
  std::uint32_t exact_close_mask = 0;
};

// Returns all modules that can occur outside branches, or nullopt if a word has unbalanced brackets.
std::optional<std::set<ModuleSignature>> find_main_axis_modules(const ParsedModel& model);

// Translates cpfg's contexts to frond's, and throws GrammarError for those with no equivalent. Returns
// nullopt if the contexts of `production` can never match.
std::optional<RightContext> translate_contexts(
    const ParsedProduction& production, const ContextFilter& filter,
    const std::optional<std::set<ModuleSignature>>& main_axis_modules);

}  // namespace frond::cpfg

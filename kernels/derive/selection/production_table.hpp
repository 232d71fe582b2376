#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "kernels/derive/selection/selection_layouts.h"
#include "kernels/primitives/links.hpp"
#include "language/analysis/grammar_traits.hpp"

namespace frond {

// Identifies a pass, for random numbers and error messages.
struct PassId {
  Generation generation = 0;
  std::uint32_t pass = 0;
};

inline constexpr std::uint32_t no_fault = std::numeric_limits<std::uint32_t>::max();

// In interpreter steps: one per pattern symbol, successor symbol or instruction.
struct ProductionCost {
  std::uint64_t match_steps = 0;  // left-hand side, condition and weight
  std::uint64_t successor_steps = 0;
  std::uint64_t max_module_steps = 0;  // the arguments of one successor module
};

// The Kernel::relative_cost for `steps` steps per work-item.
std::uint32_t to_relative_cost(std::uint64_t steps);

enum class Cuts : std::uint8_t { ignored, erased };

// Productions in the flat arrays that a pass reads, on the host or on the device. The grammar and the
// productions must outlive it.
struct PackedProductionTable {
  PackedProductionTable(const Grammar& source_grammar, std::span<const Production> productions, Cuts cuts);

  [[nodiscard]] layout::PassUniforms make_uniforms(PassId pass_id, std::uint64_t word_size,
                                                   std::uint64_t context_size,
                                                   bool has_ancestor_indices) const;

  // Unless `fault` is no_fault, throws a GrammarError at its production.
  void check_fault(std::uint32_t fault, Generation generation) const;

  const Grammar& grammar;
  ProductionTraits traits;
  std::uint32_t stride;

  std::vector<const Production*> sources;  // in the order of `productions`
  std::vector<layout::PackedSymbolInfo> symbol_infos;
  std::vector<layout::PackedProduction> productions;
  Symbols patterns;
  std::vector<layout::PackedInstruction> code;
  std::vector<layout::SuccessorRange> successors;  // indexed by choice
  Symbols text;                                    // padded like a buffer
  std::vector<std::uint32_t> argument_starts;      // offset in `code` for each symbol of `text`
  std::uint32_t max_tail_size = 0;
  std::uint64_t max_successor_length = 0;

  // Each is empty if it is not needed. Contexts need no links if they can only be the adjacent symbols.
  LinkRequest link_request;
  std::vector<std::uint8_t> context_roles;
  std::vector<std::uint8_t> bracketless_roles;  // for right contexts that ignore brackets
  std::vector<std::uint8_t> cut_roles;

  std::vector<ProductionCost> costs;      // one per production
  std::uint64_t max_selection_steps = 0;  // to match all productions of one symbol
  std::uint32_t relative_cost = 1;        // if every symbol had the most expensive productions
};

}  // namespace frond

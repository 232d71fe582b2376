#pragma once

#include <cstdint>
#include <vector>

#include "language/grammar/grammar.hpp"

namespace frond {

// A symbol with its first argument. If all arguments are constant, each pair can be treated as a distinct
// symbol.
struct ConstantModule {
  Symbol symbol = 0;
  float argument = 0;
};

using ModuleId = std::uint32_t;
// The successor of each module in one step, indexed by ModuleId.
using ModuleSuccessors = std::vector<std::vector<ModuleId>>;

struct ConstantModuleTable {
  std::vector<ConstantModule> modules;
  std::vector<ModuleId> axiom;
  ModuleSuccessors successors;
  ModuleSuccessors interpretation;
};

bool has_constant_arguments(const Grammar& grammar);

// Requires has_growth_matrix, has_constant_arguments and no decomposition.
ConstantModuleTable build_module_table(const Grammar& grammar);

}  // namespace frond

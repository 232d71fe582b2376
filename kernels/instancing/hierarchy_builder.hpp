#pragma once

// What a symbol draws after k more generations is the same wherever it occurs, if its grammar is
// deterministic and context-free. This composes those effects once, for both uses of instancing: level of
// detail (render/lod) and expansion on the device (InstancingPlan).

#include <optional>
#include <string>
#include <vector>

#include "frond/scene.hpp"
#include "kernels/instancing/hierarchy.hpp"
#include "kernels/turtle/command_table.hpp"

namespace frond {

// The cost of building and traversing a hierarchy is proportional to the generation count.
inline constexpr Generation max_lod_generations = 1000;

// A hierarchy stores one instance per symbol of each successor in each generation.
std::uint64_t count_hierarchy_instances(const Grammar& grammar, Generation generation);

// Returns nullopt if each symbol always produces the same 2D lines, so that there is an instance hierarchy.
// Otherwise returns the reason as a clause for the user, such as "it has two headings".
std::optional<std::string> find_lod_obstacle(const Grammar& grammar, Generation generation);

// Requires that find_lod_obstacle finds none. If `palette_period` is not 0, palette indices are reduced
// modulo it.
InstanceHierarchy build_instance_hierarchy(const Grammar& grammar, Generation generation,
                                           const TurtleOptions& options, std::size_t palette_period);

// The results are not finite if coordinates overflow a double.
GeometryStats compute_hierarchy_stats(const InstanceHierarchy& hierarchy);

// The net transform of each symbol that occurs in `histogram`, after `generation_count` generations and
// interpretation. Indexed by symbol. Requires a D0L grammar with a basic turtle that preserves bracket
// balance.
std::vector<RigidTransform2d> compute_symbol_transforms(const Grammar& grammar,
                                                        const SymbolHistogram& histogram,
                                                        Generation generation_count,
                                                        const TurtleOptions& options);

}  // namespace frond

#pragma once

#include <optional>
#include <vector>

#include "kernels/derive/plan.hpp"
#include "kernels/geometry/primitive_buffers.hpp"
#include "kernels/turtle/command_table.hpp"

namespace frond {

// Generates all primitives of a D0L grammar without deriving its long word. It cuts the instance hierarchy k
// generations from the end: the turtle draws one prototype per symbol, and computes a pose for each symbol of
// the coarse word of k generations earlier. A scatter then expands the instances.
class InstancingPlan {
 public:
  // Returns none unless compute_symbol_transforms supports the grammar and instancing saves enough work. No
  // word or slice is much longer than `slice_symbols`.
  static std::optional<InstancingPlan> make(const LaunchConfig& launch_config, const Grammar& grammar,
                                            Generation generation, const TurtleOptions& options,
                                            std::uint64_t slice_symbols);

  [[nodiscard]] MemoryEstimate estimate_memory(const LaunchConfig& launch_config) const;

  // Blocks only where scan_brackets does, unless the coarse word has several slices.
  void run(DeviceContext& device, const PrimitiveSliceCallback& on_slice) const;

 private:
  struct Split {
    Generation depth = 0;  // k
    SymbolHistogram coarse_histogram;
    GrowthMatrix prototype_growth;  // k generations, then interpretation
  };

  InstancingPlan(const LaunchConfig& launch_config, const Grammar& grammar, Generation generation,
                 const TurtleOptions& options, Split split, std::uint64_t slice_symbols);

  [[nodiscard]] bool has_one_coarse_slice() const {
    return count_symbols(split_.coarse_histogram) <= slice_symbols_;
  }

  Grammar grammar_;  // with an extra pair of brackets that no production rewrites
  Generation generation_;
  TurtleOptions options_;
  Split split_;
  std::uint64_t slice_symbols_;
  FusedRewritePlan
      words_;  // the prototypes' word and, if it is one slice, the coarse word: they share tables
  std::vector<layout::SuccessorRange> prototype_ranges_;  // by symbol, in segments
  SymbolHistogram prototype_histogram_;
  std::uint64_t segment_count_ = 0;
};

}  // namespace frond

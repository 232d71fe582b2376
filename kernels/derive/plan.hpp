#pragma once

#include <compare>
#include <functional>
#include <optional>
#include <vector>

#include "kernels/derive/fused_rewrite_plan.hpp"
#include "kernels/derive/selection/production_set.hpp"

namespace frond {

// A longer word would fill any disk, and take a CPU all day.
inline constexpr std::uint64_t max_streamed_symbols = 10'000'000'000'000;

// With the grammar, this determines the word and its slices.
struct DerivationOptions {
  Generation generation = 0;
  bool is_interpreted = false;  // apply cuts and the interpretation productions
  bool is_text = false;         // D0L only: replace each symbol by the UTF-8 bytes of its name
  // A later generation will follow. It continues from this word, if that is one slice.
  bool is_incremental = false;
  std::uint64_t max_symbols = max_streamed_symbols;
  std::optional<std::uint64_t> slice_symbols{};  // default: the LaunchConfig's; no_limit gives one slice

  bool operator==(const DerivationOptions&) const = default;
};

// The first four apply a ProductionSet.
enum class StepKind : std::uint8_t { productions, decomposition, cut, interpretation, fused_table };

// Up to `depth` passes over the word, which end early at a fixed point.
struct DerivationStep {
  StepKind kind = StepKind::productions;
  PassId first_pass{};
  Generation depth = 1;
  bool needs_whole_word = false;   // its contexts may reach beyond any slice
  bool follows_ancestors = false;  // its contexts are matched in an earlier word
  bool starts_ancestry = false;    // its input is the earlier word, for itself or for the next step
  std::size_t table_index = 0;     // for fused_table: among the outputs of DerivationPlan::fused

  [[nodiscard]] bool tracks_ancestors() const { return follows_ancestors || starts_ancestry; }
  [[nodiscard]] PassId get_pass_id(Generation level) const {
    return {first_pass.generation, first_pass.pass + level};
  }
};

// One pass of a plan.
struct PassIndex {
  std::size_t step = 0;
  Generation level = 0;

  auto operator<=>(const PassIndex&) const = default;
};

// The steps that take the word of `first_generation` to the requested one.
struct DerivationPlan {
  Generation first_generation = 0;
  Generation last_generation = 0;
  std::vector<DerivationStep> generation_steps{};  // repeated for each generation
  std::vector<DerivationStep> final_steps{};
  // For a D0L grammar: computes the tables of the steps or, if there are none, the word itself.
  std::optional<FusedRewritePlan> fused{};
  std::uint64_t slice_symbols = no_limit;       // the target size of each pass's output
  std::uint64_t max_output_symbols = no_limit;  // in a slice of the result

  // The number of steps before `final_steps`.
  [[nodiscard]] std::size_t count_generation_steps() const {
    return generation_steps.size() * (last_generation - first_generation);
  }
  [[nodiscard]] std::size_t count_steps() const { return count_generation_steps() + final_steps.size(); }
  [[nodiscard]] DerivationStep get_step(std::size_t index) const;
  // The next level of `pass`, or the next step's first if there is none or at a fixed point.
  [[nodiscard]] PassIndex get_next_pass(PassIndex pass, bool is_fixed_point) const;
};

// The only function that selects a derivation strategy. The word of `available_generation` is already
// derived. Throws TooLargeError if the word is certain to exceed `options.max_symbols` or, as one slice, the
// device's memory; an incremental derivation may leave that to the executor.
DerivationPlan plan_derivation(const Grammar& grammar, const DerivationOptions& options,
                               const DeviceInfo& device, const LaunchConfig& launch_config,
                               Generation available_generation = 0);

// The steps of plan_derivation for a grammar that is not D0L, without the slice sizes and checks that need a
// device. The host follows this until the word is long.
DerivationPlan plan_production_steps(const Grammar& grammar, const DerivationOptions& options,
                                     Generation available_generation);

// Throws TooLargeError if the word is certain to exceed `options.max_symbols`, whichever productions apply.
void require_symbol_limit(const Grammar& grammar, const DerivationOptions& options);

// The memory for the word as one slice. Requires has_growth_matrix(grammar).
MemoryEstimate estimate_word_memory(const Grammar& grammar, const DerivationOptions& options,
                                    const LaunchConfig& launch_config);

// Unless `generation` fits in the device's memory, throws a TooLargeError that gives its size and the largest
// generation that fits. Requires has_growth_matrix(grammar).
void require_memory(const DeviceInfo& device, const Grammar& grammar, Generation generation,
                    const std::function<MemoryEstimate(Generation)>& estimate_memory);

// The largest acceptable generation up to `limit`, or 0 if there is none. Assumes that sizes grow with the
// generation.
Generation find_max_generation(Generation limit, const std::function<bool(Generation)>& is_acceptable);

[[noreturn]] void throw_symbol_limit_error(Generation generation, std::uint64_t max_symbols);

}  // namespace frond

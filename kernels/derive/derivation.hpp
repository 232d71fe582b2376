#pragma once

#include <functional>
#include <map>
#include <optional>
#include <variant>

#include "kernels/derive/host_budget.hpp"
#include "kernels/derive/plan.hpp"

namespace frond {

using HostWordCallback = std::function<void(const HostWord& word)>;

// The only executor of derivation plans. Passes run on the host while the word is short, and on the device
// from then on. There it streams: a word that outgrows a slice is split, and each part runs through all
// remaining passes before the next starts. So every pass sees its word in order, and memory is logarithmic in
// the word's size. A whole word is a stream of one slice.
class Derivation {
 public:
  // `grammar` must outlive this.
  Derivation(DeviceContext& device, const Grammar& grammar) : device_(device), grammar_(grammar) {}

  // Calls `on_slice` with each slice of the word, which the device may still be writing. Returns the word's
  // size before interpretation. `trace` receives the last pass of the grammar's productions, in an
  // incremental derivation of one slice. Throws TooLargeError; GrammarError, at the production, for a
  // negative weight or an invalid value; and UnmatchedBracketError where a context or a cut meets one.
  std::uint64_t stream_word(const DerivationOptions& options, const WordSliceCallback& on_slice,
                            TileTrace* trace = nullptr);

  // The same, but a word that never left the host goes to `on_host_word` instead, and needs no open device.
  std::uint64_t stream_word(const DerivationOptions& options, const WordSliceCallback& on_slice,
                            const HostWordCallback& on_host_word, TileTrace* trace = nullptr);

  // The same word as one slice.
  Word derive_word(DerivationOptions options, TileTrace* trace = nullptr);

  // The passes of all calls so far. A pass over several slices counts once.
  [[nodiscard]] PassCounts get_pass_counts() const { return pass_counts_; }

 private:
  class Execution;

  DeviceContext& device_;
  const Grammar& grammar_;
  std::map<StepKind, PackedProductionTable> production_tables_;  // packed on first use
  std::map<StepKind, ProductionSet> production_sets_;            // uploaded on first use
  PassCounts pass_counts_;
  HostBudget host_budget_{device_};
  // Where an incremental derivation continues; without a word, at the axiom.
  Generation checkpoint_generation_ = 0;
  std::variant<std::monostate, HostWord, Word> checkpoint_;
};

}  // namespace frond

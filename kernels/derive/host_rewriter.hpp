#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "kernels/derive/plan.hpp"

namespace frond {

// Applies passes to a word on the calling thread, with the production logic that the kernels are built from.
// Launches and a readback would take far longer than a pass over a short word.
class HostRewriter {
 public:
  struct Limits {
    std::uint64_t max_steps = no_limit;  // interpreter steps, as in PackedSymbolInfo::step_count
    std::uint64_t max_word_bytes = no_limit;
  };

  struct PassResult {
    std::uint64_t step_count = 0;
    bool is_fixed_point = false;
  };

  explicit HostRewriter(HostWord word) : word_(std::move(word)) {}

  // Applies level `level` of `step`, whose productions are `table`. If that would exceed `limits`, returns
  // none and leaves the word as it is. Throws as Derivation::stream_word does.
  std::optional<PassResult> apply_pass(const PackedProductionTable& table, const DerivationStep& step,
                                       Generation level, Limits limits);

  [[nodiscard]] std::uint64_t get_size() const { return word_.size() + suffix_size_; }
  const HostWord& get_word();
  // Ends the use of this rewriter.
  HostWord take_word() {
    get_word();
    return std::move(word_);
  }
  // The word that the ancestor indices refer to.
  [[nodiscard]] const HostWord& get_ancestors() const { return ancestors_; }

 private:
  // The arrays of links.h. Each is empty if it was not requested.
  struct HostLinks {
    void link_symbols(std::span<const Symbol> word, std::span<const std::uint8_t> roles, LinkRequest request);

    std::vector<layout::uint2> previous;
    std::vector<std::uint32_t> next;
    std::vector<std::uint32_t> adjacent;
    std::vector<layout::uint2> ends;
  };

  class Pass;

  void trim_inert_ends(const PackedProductionTable& table, const DerivationStep& step);

  HostWord word_;
  // Growth at a tip leaves a prefix and a suffix that `trimmed_table_` never changes again. Passes skip both,
  // which makes the total cost linear in the word's size instead of quadratic.
  const PackedProductionTable* trimmed_table_ = nullptr;
  std::size_t prefix_size_ = 0;
  std::vector<HostWord> suffixes_;  // follow `word_` in reverse order
  std::size_t suffix_size_ = 0;

  HostWord ancestors_;
  HostLinks links_;
  HostLinks left_links_;  // if right contexts ignore brackets
  std::vector<std::uint16_t> choices_;
  HostWord output_;
};

// Evaluates the axiom's arguments. Throws GrammarError for an invalid value.
HostWord evaluate_axiom(const Grammar& grammar);

}  // namespace frond

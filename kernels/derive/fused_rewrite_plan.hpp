#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "kernels/primitives/rewrite.hpp"
#include "kernels/runtime/device_context.hpp"
#include "kernels/runtime/memory_estimate.hpp"
#include "language/analysis/growth_matrix.hpp"

namespace frond {

// A final step may map symbols to the UTF-8 bytes of their names.
inline constexpr std::size_t byte_value_count = 256;

// The rewrites that derive words and successor tables of a D0L grammar, with all sizes known in advance.
//
// Generations are fused. The concatenated successors of all symbols after k generations form a word, and
// rewriting it with the table for j generations gives the table for k + j. So generation n needs O(log n)
// passes, and only the last is long.
class FusedRewritePlan {
 public:
  // No word may be derived beyond `last_generation`. Without `fuse`, each generation is one pass.
  FusedRewritePlan(const Grammar& grammar, Generation last_generation, bool fuse);

  // Adds the output: `start` after `generations`, then after each of `final_steps`. A symbol of `start` that
  // has a production must first occur by generation `last_generation - generations`.
  void add_word(const Symbols& start, Generation generations,
                std::span<const SuccessorsBySymbol> final_steps);

  // Add a successor table for `generations` and `final_steps`, or for one step. Both return the output's
  // index.
  std::size_t add_table(Generation generations, std::span<const SuccessorsBySymbol> final_steps);
  std::size_t add_step(const SuccessorsBySymbol& step);

  [[nodiscard]] MemoryEstimate estimate_memory() const;
  [[nodiscard]] std::uint64_t count_passes() const {
    return static_cast<std::uint64_t>(
        std::ranges::count_if(texts_, [](const Text& text) { return text.pass.has_value(); }));
  }

  struct Output {
    Buffer<Symbol> text;
    SuccessorTable table;  // unused for a word
  };

  // Returns the outputs in the order in which they were added. Asynchronous.
  [[nodiscard]] std::vector<Output> run(DeviceContext& device) const;

 private:
  using TextId = std::size_t;

  struct Pass {
    TextId input = 0;
    TextId table = 0;
    std::uint64_t input_size = 0;
  };

  // Concatenated entries: the successors of a table, or one word.
  struct Text {
    GrowthMatrix growth;
    Symbols entries;  // the rows of `growth` that the text holds, in order
    std::uint64_t size = 0;
    std::optional<Pass> pass;  // none for a text uploaded from the host
    std::uint64_t host_offset = 0;
  };

  TextId add_host_text(std::span<const Symbols> rows, const Symbols& entries, std::size_t alphabet_size);
  TextId add_pass(TextId input, TextId table, const Symbols& entries);
  TextId add_pass(TextId input, TextId table) { return add_pass(input, table, texts_[input].entries); }
  TextId get_or_add_table(Generation generations);
  TextId get_or_add_table(Generation generations, std::span<const SuccessorsBySymbol> final_steps);
  TextId get_or_add_table(const SuccessorsBySymbol& step);
  [[nodiscard]] Symbols find_symbols_needed_for(Generation generations) const;
  [[nodiscard]] std::uint64_t get_text_offset(TextId id) const;  // in its buffer
  [[nodiscard]] std::vector<layout::SuccessorRange> locate_entries() const;

  SuccessorsBySymbol productions_;
  Generation last_generation_;
  bool fuse_;
  std::vector<Generation> first_generation_;  // by symbol: the first generation that holds it
  Symbols by_first_generation_;
  std::vector<Text> texts_;
  std::map<Generation, TextId> tables_;
  std::vector<TextId> outputs_;
  Symbols host_text_;
};

}  // namespace frond

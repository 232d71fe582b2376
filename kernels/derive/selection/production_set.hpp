#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kernels/derive/selection/pass_status.hpp"
#include "kernels/primitives/links.hpp"
#include "kernels/primitives/rewrite.hpp"
#include "kernels/primitives/word.hpp"
#include "language/source/saturating.hpp"

namespace frond {

// The per-tile results of count and scan in one pass, and its output.
struct TileTrace {
  std::vector<std::uint64_t> counts;
  std::vector<std::uint64_t> offsets;
  Word output;
};

// The state of a pass between two slices of its word.
struct SliceCarry {
  std::uint64_t position = 0;  // of `pending` in the word
  Word pending;                // symbols that may start a predecessor that ends in the next slice
  BracketCarry cuts;
};

// Productions of any kind on the device. A pass selects productions, resolves overlaps and cuts, and runs
// count, scan and scatter. The table must outlive it.
class ProductionSet {
 public:
  // A word with the links by which contexts are matched in it.
  struct ContextIndex {
    Word word;
    Buffer<std::array<std::uint32_t, 2>> previous;  // for left contexts
    Links links;                                    // for right contexts
  };

  struct PassOptions {
    bool is_last = true;  // whether this is the word's last slice
    bool detects_fixed_point = false;
    // The output gets ancestor indices: the input's if it has them, or else positions in the input.
    bool tracks_ancestors = false;
    std::uint64_t max_symbols = no_limit;   // of the output
    const ContextIndex* context = nullptr;  // of the word that ancestor indices refer to; default: the input
    TileTrace* trace = nullptr;
  };

  struct PassResult {
    std::uint64_t size = 0;
    std::optional<Word> word{};   // none if `size` exceeds max_symbols; the carry is then unchanged
    bool is_fixed_point = false;  // no production would apply in a further pass
  };

  ProductionSet(DeviceContext& device, const PackedProductionTable& table);

  ContextIndex build_context_index(const Word& word, Generation generation);

  // One pass over the next slice of a word. Productions with contexts need the whole word as one slice.
  // Blocks for the output's size, and throws as Derivation::stream_word does.
  PassResult apply_to_slice(const Word& slice, PassId pass_id, SliceCarry& carry, PassStatus& status,
                            PassOptions options);

  // The same over a random sample of a word, whose brackets need not match.
  PassResult apply_to_sample(const Word& sample, PassId pass_id, PassStatus& status, PassOptions options);

 private:
  // The PASS_PARAMETERS of pass_arguments.cl that vary between passes.
  struct PassBindings {
    layout::PassUniforms uniforms;
    Word word;
    ContextIndex context;
    Buffer<std::uint32_t> status;
  };

  [[nodiscard]] Arguments get_kernel_arguments(const PassBindings& bindings) const;
  [[nodiscard]] Rewrite make_rewrite(const Buffer<std::uint16_t>& choices) const;
  [[nodiscard]] Kernel get_tile_kernel(const char* name, Stage stage, const Rewrite& rewrite) const;
  // Decides whether a work-item would exceed max_serial_steps, and prepares the two functions below.
  void plan_expensive_productions();
  void select_in_ranges(const PassBindings& bindings, const Buffer<std::uint16_t>& choices);
  void scatter_by_output(const PassBindings& bindings, const Buffer<std::uint16_t>& choices,
                         const Rewrite& rewrite, const Word& output);
  // Returns the choices of the symbols that this slice can rewrite.
  Buffer<std::uint16_t> resolve_overlaps(const PassBindings& bindings, Buffer<std::uint16_t> choices);
  Buffer<std::uint16_t> resolve_long_overlaps(const Buffer<std::uint16_t>& choices, std::uint32_t erase_key);
  void erase_cuts(const PassBindings& bindings, const Buffer<std::uint16_t>& choices, BracketCarry& carry);
  Word scatter(const PassBindings& bindings, const Buffer<std::uint16_t>& choices, Rewrite& rewrite,
               std::uint64_t size, const PassOptions& options);
  void require_pass_memory(const Word& word, std::uint64_t next_size, Generation generation) const;

  DeviceContext& device_;
  const PackedProductionTable& table_;
  BracketCheck bracket_check_ = BracketCheck::unnecessary;
  Program program_;
  Program expensive_program_;
  std::vector<std::uint32_t> production_range_ends_;  // for select_in_ranges; empty if it is not used
  Buffer<std::uint32_t> argument_starts_;             // for scatter_by_output; likewise
  std::uint32_t module_relative_cost_ = 1;
  Buffer<layout::PackedSymbolInfo> symbol_infos_;
  Buffer<layout::PackedProduction> productions_;
  Buffer<Symbol> patterns_;
  Buffer<layout::PackedInstruction> code_;
  Buffer<layout::SuccessorRange> successors_;
  Buffer<Symbol> text_;
  Buffer<std::uint8_t> context_roles_;
  Buffer<std::uint8_t> bracketless_roles_;
  Buffer<std::uint8_t> cut_roles_;
};

// The memory of a pass from `size` to `next_size` symbols, without links.
MemoryEstimate estimate_pass_memory(std::uint64_t size, std::uint64_t next_size, std::uint32_t stride);

}  // namespace frond

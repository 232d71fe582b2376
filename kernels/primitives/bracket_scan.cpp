#include "kernels/primitives/bracket_scan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "kernels/primitives/scan.hpp"
#include "kernels/runtime/layouts.h"
#include "kernels/runtime/programs.hpp"
#include "language/source/number_format.hpp"

namespace frond {
namespace {

constexpr std::uint64_t summary_rows = 3;
constexpr std::uint64_t slot_row = 1;
constexpr std::uint64_t min_tree_fanout = 1U << layout::min_tree_fanout_bits;
constexpr std::uint32_t mask_bits = 32;
// Up to this size, allocating for the worst case is faster than reading back the exact slot count.
constexpr std::uint64_t max_speculative_slot_bytes = 16U << 20;

// Short chunks have the lowest latency; long chunks leave fewer bases to resolve.
std::uint32_t choose_chunk_size(const LaunchConfig& launch_config, std::uint64_t word_size) {
  const std::uint64_t ideal_size =
      word_size / (std::uint64_t{launch_config.saturating_groups} * launch_config.group_size);
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
      ideal_size / mask_bits * mask_bits, launch_config.min_chunk, launch_config.max_chunk));
}

// Short jumps minimise total work, but with few chunks the launch count dominates.
std::uint32_t choose_jump_length(std::uint32_t chunk_count) {
  constexpr std::uint32_t max_length = 64;
  if (chunk_count <= 2 * max_length) return 2 * max_length;
  return chunk_count <= max_length * max_length
             ? static_cast<std::uint32_t>(std::ceil(std::sqrt(chunk_count)))
             : 8;
}

class BracketScan {
 public:
  BracketScan(DeviceContext& device, const Buffer<Symbol>& word, const BracketScanOperator& scan_operator,
              const BracketCarry& carry)
      : device_(device), word_(word), operator_(scan_operator), carried_stack_(carry.stack) {
    const std::uint32_t size = choose_chunk_size(device.get_launch_config(), word.size());
    chunks_ = {word.size(), carry.depth, size, static_cast<std::uint32_t>(divide_up(word.size(), size))};
  }

  void summarise_chunks() {
    summaries_ = device_.allocate<std::uint64_t>(summary_rows * get_row_size());
    const auto unmatched_closes = device_.allocate<std::uint32_t>(chunks_.count);
    const auto survivors = device_.allocate<std::uint32_t>(divide_up(word_.size(), mask_bits));
    device_.launch_items(get_core_kernel("analyse_chunks"), chunks_.count,
                         {chunks_, word_, operator_.roles, summaries_, unmatched_closes, survivors});
    scan_exclusive(device_, summaries_, summary_rows, operator_.stage);

    slots_ = allocate_states(count_slots());
    min_depths_ = device_.allocate<std::int64_t>(std::uint64_t{2} * chunks_.count);
    launch_per_chunk("summarise_chunks", {chunks_, word_, operator_.roles, summaries_, unmatched_closes,
                                          survivors, min_depths_, slots_});
  }

  void build_min_tree(BracketCheck bracket_check) {
    std::uint64_t start = 0;
    std::uint64_t size = chunks_.count;
    for (bool is_finished = false; size > min_tree_fanout;
         start += std::exchange(size, divide_up(size, min_tree_fanout))) {
      const std::uint64_t parents = divide_up(size, min_tree_fanout);
      if (parents > device_.get_launch_config().get_tile_size()) {
        device_.launch_tiles(get_core_kernel("reduce_min_depths"), parents, {min_depths_, start, size});
      } else if (!std::exchange(is_finished, true)) {
        device_.launch(get_core_kernel("finish_min_depths"), 1, {min_depths_, start, size});
      }
    }
    if (bracket_check == BracketCheck::unnecessary) return;
    std::vector<std::int64_t> top(size);
    device_.read(min_depths_, start, std::span(top));
    if (std::ranges::min(top) < -static_cast<std::int64_t>(chunks_.first_depth))
      throw UnmatchedBracketError();
  }

  void resolve_bases() {
    auto parents = device_.allocate<std::uint32_t>(chunks_.count);
    auto next_parents = device_.allocate<std::uint32_t>(chunks_.count);
    auto next_bases = allocate_states(chunks_.count);
    bases_ = allocate_states(chunks_.count);
    launch_per_chunk("link_chunks",
                     {chunks_, summaries_, min_depths_, slots_, carried_stack_, parents, bases_});
    const std::uint32_t jump_length = choose_jump_length(chunks_.count);
    for (std::uint64_t resolved_count = 1; resolved_count < chunks_.count; resolved_count *= jump_length) {
      launch_per_chunk("jump_links", {chunks_, jump_length, parents, bases_, next_parents, next_bases});
      std::swap(parents, next_parents);
      std::swap(bases_, next_bases);
    }
  }

  void walk_chunks() {
    launch_per_chunk("walk_chunks", {chunks_, word_, operator_.roles, summaries_, min_depths_, bases_, slots_,
                                     carried_stack_});
  }

  void write_carry(BracketCarry& carry) {
    carry.depth += device_.read_one(summaries_, chunks_.count);
    const std::uint64_t size = carry.depth + 1;
    require_one_buffer(size);
    carry.stack = allocate_states(size);
    device_.launch_items(
        get_kernel("write_carry"), size,
        concatenate({chunks_, summaries_, min_depths_, bases_, slots_, carried_stack_, carry.stack, size},
                    operator_.arguments));
  }

 private:
  [[nodiscard]] std::uint64_t get_row_size() const { return std::uint64_t{chunks_.count} + 1; }
  [[nodiscard]] Kernel get_kernel(const char* name) const {
    return {operator_.program, name, operator_.stage};
  }

  [[nodiscard]] Kernel get_core_kernel(const char* name) const {
    return {get_core_program(), name, operator_.stage};
  }

  std::uint64_t count_slots() {
    // A chunk needs one slot for its final state, and at most two per symbol.
    const std::uint64_t max_count = chunks_.count + 2 * word_.size();
    if (max_count * operator_.state_bytes <= std::min(max_speculative_slot_bytes, get_max_buffer_bytes()))
      return max_count;
    const std::uint64_t slots = device_.read_one(summaries_, slot_row * get_row_size() + chunks_.count);
    require_one_buffer(slots);
    return slots;
  }

  [[nodiscard]] std::uint64_t get_max_buffer_bytes() const {
    return device_.get_info().max_buffer_bytes - buffer_padding_bytes;
  }

  void require_one_buffer(std::uint64_t slots) const {
    if (slots * operator_.state_bytes <= get_max_buffer_bytes()) return;
    throw TooLargeError(
        fmt::format("the word's brackets nest too deeply: they need {} in one buffer, and {} allows {}",
                    format_bytes(slots * operator_.state_bytes), device_.get_info().name,
                    format_bytes(get_max_buffer_bytes())));
  }

  Buffer<std::byte> allocate_states(std::uint64_t count) {
    return device_.allocate<std::byte>(count * operator_.state_bytes);
  }

  void launch_per_chunk(const char* name, const Arguments& arguments) {
    device_.launch_items(get_kernel(name), chunks_.count, concatenate(arguments, operator_.arguments));
  }

  DeviceContext& device_;
  const Buffer<Symbol>& word_;
  const BracketScanOperator& operator_;
  Buffer<std::byte> carried_stack_;
  layout::ChunkLayout chunks_{};
  Buffer<std::uint64_t> summaries_;
  Buffer<std::int64_t> min_depths_;
  Buffer<std::byte> slots_;
  Buffer<std::byte> bases_;
};

}  // namespace

void scan_brackets(DeviceContext& device, const Buffer<Symbol>& word,
                   const BracketScanOperator& scan_operator, BracketCheck bracket_check,
                   BracketCarry* carry) {
  if (word.empty()) return;
  BracketScan scan(device, word, scan_operator, carry != nullptr ? *carry : BracketCarry{});
  scan.summarise_chunks();
  scan.build_min_tree(bracket_check);
  scan.resolve_bases();
  scan.walk_chunks();
  if (carry != nullptr && carry->has_next_slice) scan.write_carry(*carry);
}

void add_bracket_scan_memory(MemoryEstimate& estimate, const LaunchConfig& launch_config,
                             std::uint64_t word_size, std::size_t state_bytes) {
  const std::uint64_t chunk_count = divide_up(word_size, choose_chunk_size(launch_config, word_size));
  constexpr std::uint64_t bookkeeping_bytes = 52;  // summaries, unmatched_closes, min_depths and parents
  constexpr std::uint64_t usual_slots = 12;
  estimate.add_arrays(chunk_count, bookkeeping_bytes + (2 + usual_slots) * state_bytes,
                      usual_slots * state_bytes);
  estimate.add_buffer(divide_up(word_size, mask_bits), sizeof(std::uint32_t));
}

}  // namespace frond

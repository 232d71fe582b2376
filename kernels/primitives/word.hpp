#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "kernels/runtime/device_context.hpp"
#include "language/grammar/symbol.hpp"

namespace frond {

// A word in device memory. Every module has `stride` parameter slots, the maximum in its grammar, so its
// position locates them. Unused slots are undefined.
struct Word {
  Buffer<Symbol> symbols;
  Buffer<float> parameters{};
  std::uint32_t stride = 0;
  Buffer<std::uint32_t> ancestor_indices{};  // positions in an earlier word, where contexts need them

  [[nodiscard]] std::uint64_t size() const { return symbols.size(); }
};

// The same layout in host memory.
struct HostWord {
  Symbols symbols;
  std::vector<float> parameters{};
  std::uint32_t stride = 0;
  std::vector<std::uint32_t> ancestor_indices{};

  [[nodiscard]] std::size_t size() const { return symbols.size(); }
};

Word upload_word(DeviceContext& device, HostWord word);
// Blocks. Leaves out the ancestor indices.
HostWord download_word(DeviceContext& device, const Word& word);

Word allocate_word(DeviceContext& device, std::uint64_t size, std::uint32_t stride);

// Up to `count` symbols from `first` on, without ancestor indices. These two functions are asynchronous.
Word get_subword(DeviceContext& device, const Word& word, std::uint64_t first, std::uint64_t count);
Word concatenate_words(DeviceContext& device, const std::vector<Word>& parts);

// Splits `word` into blocks and concatenates every `period`-th, starting at block `phase`. Each symbol is in
// the sample for exactly one phase below `period`.
Word sample_word(DeviceContext& device, const Word& word, std::uint64_t period, std::uint64_t phase);

// Only the last slice can be empty.
using WordSliceCallback = std::function<void(const Word& slice, bool is_last)>;

// Calls `on_slice` for each slice of `word`, in order. A slice has at most `max_symbols` symbols.
void split_word(DeviceContext& device, const Word& word, std::uint64_t max_symbols,
                const WordSliceCallback& on_slice);

// The symbols per slice: `slice_symbols`, or fewer if modules have parameters.
std::uint64_t get_slice_size(std::uint64_t slice_symbols, std::uint32_t stride);

}  // namespace frond

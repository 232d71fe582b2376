#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "kernels/runtime/device_context.hpp"
#include "kernels/runtime/layouts.h"
#include "language/grammar/symbol.hpp"

namespace frond {

// A range of a buffer of symbols, or of the productions selected for them.
struct KeyRange {
  template <class Key>
  KeyRange(const Buffer<Key>& keys, std::uint64_t first, std::uint64_t count)
      : buffer(keys.as_bytes()), start(first), size(count), key_bytes(sizeof(Key)) {}
  template <class Key>
  explicit KeyRange(const Buffer<Key>& keys) : KeyRange(keys, 0, keys.size()) {}

  Buffer<std::byte> buffer;
  std::uint64_t start;
  std::uint64_t size;
  std::uint32_t key_bytes;
};

// The range of each key's successor in a text buffer. Several tables can share one buffer.
struct SuccessorTable {
  Buffer<layout::SuccessorRange> successors;
  std::uint64_t start = 0;
  std::uint64_t max_length = 0;  // scattering a window requires a value above 64
};

// A range of a rewrite's output.
struct OutputWindow {
  std::uint64_t start = 0;
  std::uint64_t size = 0;
};

// The three stages of one rewrite: count, scan and scatter. Only read_total blocks.
class Rewrite {
 public:
  // `max_run_length` limits the keys per work-item, if the successors are short.
  Rewrite(DeviceContext& device, KeyRange keys, SuccessorTable table,
          std::uint32_t max_run_length = std::numeric_limits<std::uint32_t>::max());

  // One tile needs no count and scan, if the output size is known.
  [[nodiscard]] bool is_one_tile() const { return pass_.tile_count <= 1; }

  [[nodiscard]] std::uint32_t get_run_length() const { return pass_.run_length; }

  // Computes the total successor length of each tile.
  void count();
  // The same with a custom kernel, which takes the arguments that launch_by_tile gives.
  void count_with(const Kernel& kernel, const Arguments& extra_arguments);
  // Converts the counts to output offsets.
  void scan();
  // Uses one launch if the word is short and profiling is off.
  void count_and_scan();
  [[nodiscard]] std::uint64_t read_total() const;
  // Returns the concatenated successors. `output_size` must be their total length.
  Buffer<Symbol> scatter(const Buffer<Symbol>& text, std::uint64_t output_size) {
    return scatter(text, output_size, {0, output_size});
  }
  Buffer<Symbol> scatter(const Buffer<Symbol>& text, std::uint64_t output_size, OutputWindow window);

  // Launch a custom scatter kernel, which takes the pass, keys, table and tile offsets, then
  // `extra_arguments`. The first has one work-group per input tile; the second one per output span, for long
  // successors.
  void launch_by_tile(const Kernel& kernel, const Arguments& extra_arguments) const;
  void launch_by_span(const Kernel& kernel, std::uint64_t output_size, OutputWindow window,
                      std::size_t element_bytes, const Arguments& extra_arguments);

  // The counts after count(), and the offsets after scan(), plus one entry for the total.
  [[nodiscard]] const Buffer<std::uint64_t>& get_tile_offsets() const { return tile_offsets_; }

 private:
  void launch(const Kernel& kernel, std::uint64_t group_count, const Arguments& extra_arguments) const;

  DeviceContext* device_;
  KeyRange keys_;
  SuccessorTable table_;
  layout::RewritePass pass_{};
  Buffer<std::uint64_t> tile_offsets_;
};

}  // namespace frond

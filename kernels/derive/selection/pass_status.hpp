#pragma once

#include <cstdint>
#include <vector>

#include "kernels/derive/selection/production_table.hpp"

namespace frond {

// The status words of all passes of one derivation on the device. A pass reads them once, after selection;
// faults in its arguments show at the next read.
class PassStatus {
 public:
  struct SelectionTotals {
    std::uint64_t output_size = 0;  // before overlaps and cuts
    std::uint32_t change = 0;       // layout::change_applied and layout::change_recursive
  };

  explicit PassStatus(DeviceContext& device) : device_(device), buffer_(device.upload(words_)) {}

  [[nodiscard]] const Buffer<std::uint32_t>& get_buffer() const { return buffer_; }

  // Blocks for the selection that `table` has just launched, and throws GrammarError for any fault so far.
  SelectionTotals read_selection(const PackedProductionTable& table, Generation generation);

  // Records that the pass of the last read_selection evaluates arguments.
  void defer_argument_check() { has_unchecked_arguments_ = true; }

  // Blocks and throws if those have not been checked.
  void check_arguments();

 private:
  void read_words();

  DeviceContext& device_;
  std::vector<std::uint32_t> words_{no_fault, no_fault, 0, 0, 0, 0};  // as last read
  Buffer<std::uint32_t> buffer_;
  const PackedProductionTable* table_ = nullptr;
  Generation generation_ = 0;
  bool has_unchecked_arguments_ = false;
};

}  // namespace frond

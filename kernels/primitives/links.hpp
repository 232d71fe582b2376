#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/primitives/bracket_scan.hpp"

namespace frond {

// Which of the arrays described in links.h to compute.
struct LinkRequest {
  bool previous = false;
  bool next = false;  // requires `previous`
  bool adjacent = false;
  bool ends = false;

  [[nodiscard]] std::uint64_t get_bytes_per_symbol() const;
};

struct Links {
  Buffer<std::array<std::uint32_t, 2>> previous;
  Buffer<std::uint32_t> next;
  Buffer<std::uint32_t> adjacent;
  Buffer<std::array<std::uint32_t, 2>> ends;
};

// Throws TooLargeError if positions in a word of `word_size` symbols do not fit in a 32-bit link.
void require_linkable(std::uint64_t word_size);

// Blocks and throws like scan_brackets. Only the depth of `carry` is used: no link leaves a slice.
Links link_symbols(DeviceContext& device, const Buffer<Symbol>& word, const Buffer<std::uint8_t>& roles,
                   LinkRequest request, BracketCheck bracket_check, Stage stage,
                   BracketCarry* carry = nullptr);

}  // namespace frond

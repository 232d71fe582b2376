#include "kernels/primitives/links.hpp"

#include <fmt/format.h>

#include <limits>

#include "kernels/runtime/layouts.h"
#include "kernels/runtime/programs.hpp"
#include "language/source/number_format.hpp"

namespace frond {

std::uint64_t LinkRequest::get_bytes_per_symbol() const {
  return (previous ? 8U : 0U) + (next ? 4U : 0U) + (adjacent ? 4U : 0U) + (ends ? 8U : 0U);
}

void require_linkable(std::uint64_t word_size) {
  constexpr std::uint64_t max_size = std::numeric_limits<std::uint32_t>::max() - 1;
  if (word_size <= max_size) return;
  throw TooLargeError(
      fmt::format("a word with contexts, or one polygon, can have {} symbols, and this has {}",
                  format_count(max_size), format_count(word_size)));
}

Links link_symbols(DeviceContext& device, const Buffer<Symbol>& word, const Buffer<std::uint8_t>& roles,
                   LinkRequest request, BracketCheck bracket_check, Stage stage, BracketCarry* carry) {
  require_linkable(word.size());
  const std::uint64_t size = word.size() + 1;
  Links links;
  if (request.previous) links.previous = device.allocate<std::array<std::uint32_t, 2>>(word.size());
  if (request.next) links.next = device.allocate_zeros<std::uint32_t>(size);
  if (request.adjacent) links.adjacent = device.allocate_zeros<std::uint32_t>(size);
  if (request.ends) links.ends = device.allocate_zeros<std::array<std::uint32_t, 2>>(size);
  static const Program program =
      make_program("links", {"links.h", "links.cl", "output_staging.cl", "bracket_scan.cl"});
  constexpr std::size_t state_bytes = 4 * sizeof(std::uint32_t);
  if (carry != nullptr && carry->depth > 0)
    carry->stack = device.allocate_zeros<std::byte>((carry->depth + 1) * state_bytes);
  scan_brackets(device, word,
                {program, state_bytes, stage, roles, {links.previous, links.adjacent, links.ends}},
                bracket_check, carry);
  if (request.next)
    device.launch_tiles({program, "link_forwards", stage}, word.size(),
                        {word, word.size(), roles, links.previous, links.next});
  return links;
}

}  // namespace frond

#pragma once

#include <cstdint>
#include <string>

#include "frond/device.hpp"
#include "language/source/saturating.hpp"

namespace frond {

// The device memory that an operation needs. Sizes saturate.
struct MemoryEstimate {
  std::uint64_t total_bytes = 0;
  std::uint64_t largest_buffer_bytes = 0;

  void add_buffer(std::uint64_t elements, std::uint64_t element_bytes);
  // Adds several buffers of `elements` elements each.
  void add_arrays(std::uint64_t elements, std::uint64_t total_element_bytes, std::uint64_t max_element_bytes);
  [[nodiscard]] bool fits(const DeviceInfo& device) const;
};

// "needs BYTES", and a note with the memory of `device`.
std::string describe_memory_shortage(const MemoryEstimate& estimate, const DeviceInfo& device);

// Throws the TooLargeError for a word of `symbols` symbols that does not fit in device memory.
[[noreturn]] void throw_word_memory_error(const DeviceInfo& device, Generation generation,
                                          std::uint64_t symbols, const MemoryEstimate& estimate);

}  // namespace frond

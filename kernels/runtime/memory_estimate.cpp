#include "kernels/runtime/memory_estimate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/runtime/buffer.hpp"
#include "language/source/number_format.hpp"

namespace frond {

std::string describe_memory_shortage(const MemoryEstimate& estimate, const DeviceInfo& device) {
  return fmt::format("needs {}\nnote: {} has {}, and at most {} in one buffer",
                     format_bytes(estimate.total_bytes), device.name, format_bytes(device.memory_bytes),
                     format_bytes(device.max_buffer_bytes));
}

void MemoryEstimate::add_buffer(std::uint64_t elements, std::uint64_t element_bytes) {
  add_arrays(elements, element_bytes, element_bytes);
}

void MemoryEstimate::add_arrays(std::uint64_t elements, std::uint64_t total_element_bytes,
                                std::uint64_t max_element_bytes) {
  const auto padded = [&](std::uint64_t bytes) {
    return saturating_add(saturating_multiply(elements, bytes), buffer_padding_bytes);
  };
  total_bytes = saturating_add(total_bytes, padded(total_element_bytes));
  largest_buffer_bytes = std::max(largest_buffer_bytes, padded(max_element_bytes));
}

bool MemoryEstimate::fits(const DeviceInfo& device) const {
  // The rest is for the driver, small buffers and the image.
  const std::uint64_t usable_bytes = device.memory_bytes / 8 * 7;
  return total_bytes <= usable_bytes && largest_buffer_bytes <= device.max_buffer_bytes;
}

void throw_word_memory_error(const DeviceInfo& device, Generation generation, std::uint64_t symbols,
                             const MemoryEstimate& estimate) {
  std::string message = fmt::format("generation {} is too large: it reaches {} symbols, and {}", generation,
                                    format_count(symbols), describe_memory_shortage(estimate, device));
  if (generation > 0) message += fmt::format("\nnote: the word reached generation {}", generation - 1);
  throw TooLargeError(message);
}

}  // namespace frond

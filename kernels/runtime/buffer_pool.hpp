#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>

#include "frond/device.hpp"
#include "kernels/runtime/buffer.hpp"
#include "kernels/runtime/opencl.hpp"

namespace frond {

struct Allocation {
  cl::Buffer memory;
  std::uint64_t size = 0;
};

// Reuses released buffers, since first touching new memory costs more than the kernels that fill it. The
// queue is in order, so a buffer can be reused while its last kernel is still running.
class BufferPool : public std::enable_shared_from_this<BufferPool> {
 public:
  // If `max_bytes` is given, `acquire` throws TooLargeError instead of exceeding it.
  BufferPool(cl::Context context, const DeviceInfo& device, std::optional<std::uint64_t> max_bytes);

  std::shared_ptr<Allocation> acquire(std::uint64_t size);

 private:
  Allocation reuse_or_create(std::uint64_t size);

  cl::Context context_;
  std::uint64_t max_buffer_bytes_;
  std::optional<std::uint64_t> max_bytes_;
  cl_mem_flags flags_;
  std::uint64_t max_cached_bytes_;
  std::uint64_t size_classes_per_doubling_;
  std::uint64_t allocated_bytes_ = 0;  // in use or idle
  std::multimap<std::uint64_t, cl::Buffer> idle_;
};

}  // namespace frond

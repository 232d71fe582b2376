#include "kernels/runtime/buffer_pool.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <iterator>
#include <utility>

#include "kernels/runtime/launch_config.hpp"
#include "kernels/runtime/memory_estimate.hpp"
#include "language/source/number_format.hpp"

namespace frond {

BufferPool::BufferPool(cl::Context context, const DeviceInfo& device, std::optional<std::uint64_t> max_bytes)
    : context_(std::move(context)),
      max_buffer_bytes_(device.max_buffer_bytes),
      max_bytes_(max_bytes),
      // Otherwise PoCL allocates at the first launch, and aborts if that fails.
      flags_(CL_MEM_READ_WRITE | (device.kind == DeviceKind::cpu ? CL_MEM_ALLOC_HOST_PTR : 0)),
      max_cached_bytes_(device.memory_bytes / 2),
      // Untouched pages cost a CPU nothing, unless its address space is limited.
      size_classes_per_doubling_(device.kind == DeviceKind::cpu && !max_bytes ? 1 : 16) {}

std::shared_ptr<Allocation> BufferPool::acquire(std::uint64_t size) {
  return {new Allocation(reuse_or_create(size + buffer_padding_bytes)),
          [pool = shared_from_this()](Allocation* released) {
            const std::unique_ptr<Allocation> owned(released);
            pool->idle_.emplace(owned->size, std::move(owned->memory));
          }};
}

Allocation BufferPool::reuse_or_create(std::uint64_t size) {
  if (const auto best_fit = idle_.lower_bound(size); best_fit != idle_.end() && best_fit->first / 2 <= size) {
    auto node = idle_.extract(best_fit);
    return {std::move(node.mapped()), node.key()};
  }
  // Rounds up to a size class, so that slowly growing requests still hit the pool.
  const std::uint64_t step = std::bit_floor(size) / size_classes_per_doubling_;
  size = std::max(size, std::min(divide_up(size, step) * step, max_buffer_bytes_));
  while (!idle_.empty() && allocated_bytes_ + size > max_cached_bytes_) {
    allocated_bytes_ -= idle_.extract(std::prev(idle_.end())).key();
  }
  if (max_bytes_ && allocated_bytes_ + size > *max_bytes_) {
    throw TooLargeError(fmt::format("the work needs {} of memory, and this process's memory limit leaves {}",
                                    format_bytes(allocated_bytes_ + size), format_bytes(*max_bytes_)));
  }
  Allocation created{cl::Buffer(context_, flags_, size), size};
  allocated_bytes_ += size;
  return created;
}

}  // namespace frond

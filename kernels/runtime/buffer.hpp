#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace frond {

struct Allocation;

// Kernels access 16 bytes at a time, so every allocation has this much padding after its last element.
inline constexpr std::uint64_t buffer_padding_bytes = 32;

// A reference-counted array in device memory. A default-constructed buffer is a null pointer in a kernel.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(std::shared_ptr<Allocation> allocation, std::uint64_t size)
      : allocation_(std::move(allocation)), size_(size) {}

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] const Allocation* get_allocation() const { return allocation_.get(); }

  // A view of at most `count` elements.
  [[nodiscard]] Buffer first(std::uint64_t count) const { return {allocation_, std::min(count, size_)}; }

  // An untyped view.
  [[nodiscard]] Buffer<std::byte> as_bytes() const { return as<std::byte>(); }

  template <class Other>
  [[nodiscard]] Buffer<Other> as() const {
    return {allocation_, size_ * sizeof(T) / sizeof(Other)};
  }

 private:
  std::shared_ptr<Allocation> allocation_;
  std::uint64_t size_ = 0;
};

}  // namespace frond

#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace frond {

// A text buffer that is written through a pointer, with one capacity check for many small writes.
class TextBuffer {
 public:
  // Returns a pointer to `byte_count` writable bytes. Pass the end of the written bytes to commit_bytes().
  char* reserve_bytes(std::size_t byte_count) {
    if (size_ + byte_count > bytes_.size()) bytes_.resize(2 * size_ + byte_count);
    return bytes_.data() + size_;
  }
  void commit_bytes(const char* end) { size_ = static_cast<std::size_t>(end - bytes_.data()); }

  void append(std::string_view text) { size_ += text.copy(reserve_bytes(text.size()), text.size()); }
  void clear() { size_ = 0; }
  [[nodiscard]] std::string_view get_view() const { return {bytes_.data(), size_}; }

 private:
  std::string bytes_;
  std::size_t size_ = 0;
};

// Text that is formatted once and written many times. Copying a fixed `byte_count` is fastest.
template <std::size_t byte_count>
class TextToken {
 public:
  // Sets the text to `prefix` and the decimal `number`, which must be shorter than `byte_count` together.
  template <class Integer>
  void assign(std::string_view prefix, Integer number) {
    char* digits = std::ranges::copy(prefix, text_.data()).out;
    size_ = static_cast<std::uint8_t>(std::to_chars(digits, text_.data() + text_.size(), number).ptr -
                                      text_.data());
  }

  // Overwrites `byte_count` bytes at `target`, and returns the end of the text.
  char* copy_to(char* target) const {
    std::memcpy(target, this, byte_count);
    return target + size_;
  }

 private:
  std::array<char, byte_count - 1> text_{};
  std::uint8_t size_ = 0;
};

}  // namespace frond

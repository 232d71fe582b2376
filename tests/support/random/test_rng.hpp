#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <random>

namespace frond {

// A portable random number generator. The standard distributions differ between libraries, and a failing seed
// must fail on every platform.
class TestRng {
 public:
  explicit TestRng(std::uint32_t seed) : engine_(seed) {}

  std::size_t next_below(std::size_t limit) { return engine_() % limit; }
  bool is_one_in(std::size_t count) { return next_below(count) == 0; }
  float next_float(float min_value, float max_value) {
    return min_value + (max_value - min_value) * static_cast<float>(next_below(1 << 20)) / (1 << 20);
  }

  template <class Range>
  auto pick_element(const Range& elements) {
    return elements[next_below(std::size(elements))];
  }

 private:
  std::mt19937 engine_;
};

}  // namespace frond

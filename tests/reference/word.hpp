#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "language/grammar/grammar.hpp"

// The serial reference implementation of the kernels, kept simple enough to verify by inspection.
namespace frond::reference {

// Has the same layout as on the device. Unused parameter slots are zero.
struct Word {
  Symbols symbols;
  std::vector<float> parameters{};
  std::size_t stride = 0;

  [[nodiscard]] std::size_t size() const { return symbols.size(); }
  [[nodiscard]] std::span<const float> get_parameters(const Grammar& grammar, std::size_t position) const {
    return std::span(parameters)
        .subspan(position * stride, grammar.alphabet[symbols[position]].parameter_count);
  }

  bool operator==(const Word&) const = default;
};

}  // namespace frond::reference

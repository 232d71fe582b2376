#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "language/grammar/grammar.hpp"

namespace frond {

// Appends a word as `frond derive` prints it. `parameters` has `stride` elements per symbol.
void append_word_text(std::string& text, const Grammar& grammar, std::span<const Symbol> symbols,
                      std::span<const float> parameters, std::uint32_t stride);

}  // namespace frond

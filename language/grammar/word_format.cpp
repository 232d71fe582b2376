#include "language/grammar/word_format.hpp"

#include <fmt/compile.h>

#include <array>
#include <utility>

namespace frond {

void append_word_text(std::string& text, const Grammar& grammar, std::span<const Symbol> symbols,
                      std::span<const float> parameters, std::uint32_t stride) {
  std::array<char, 32> digits{};
  for (std::size_t index = 0; index < symbols.size(); ++index) {
    const SymbolInfo& symbol_info = grammar.alphabet[symbols[index]];
    for (const char byte : symbol_info.name) text += byte;
    if (symbol_info.parameter_count == 0) continue;
    for (char before = '(';
         const float value : parameters.subspan(index * stride, symbol_info.parameter_count)) {
      text += std::exchange(before, ',');
      // The shortest digits that round-trip to the same float. Adding zero turns -0 into 0.
      text.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), value + 0.0F));
    }
    text += ')';
  }
}

}  // namespace frond

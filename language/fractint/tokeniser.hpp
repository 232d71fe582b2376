#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "language/fractint/statement_parser.hpp"

namespace frond::fractint {

inline constexpr std::size_t palette_size = 256;

struct Token {
  std::string_view text;  // a character and its numeric argument, if any
  double value = 0;       // for a colour, an integer below 256

  [[nodiscard]] char get_character() const { return text.front(); }
  [[nodiscard]] bool is_one_of(std::string_view characters) const {
    return characters.find(get_character()) != std::string_view::npos;
  }
  [[nodiscard]] bool has_number() const { return is_one_of("@\\/C<>"); }
  [[nodiscard]] bool is_colour() const { return is_one_of("C<>"); }
};

// Returns tokens with balanced brackets. `string` must outlive them.
std::vector<Token> tokenise_string(const CommandString& string, std::vector<std::string>& notes);

}  // namespace frond::fractint

#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include "language/source/text_decoding.hpp"

namespace frond {

// Parses all of `text` as a finite number with an optional sign; otherwise returns nullopt.
template <class Number>
std::optional<Number> parse_decimal(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);  // from_chars rejects '+'
  Number number{};
  const char* const end = text.data() + text.size();
  const auto [parse_end, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc() || parse_end != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

// Like parse_decimal, but also accepts a decimal comma.
template <class Number = double>
std::optional<Number> parse_number(std::u32string_view text) {
  std::string digits = to_utf8(text);
  std::ranges::replace(digits, ',', '.');
  return parse_decimal<Number>(digits);
}

}  // namespace frond

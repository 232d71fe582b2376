#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace frond {

// Human-readable sizes. `saturated_count` is formatted as a lower bound.

// "1,073,741,822"
std::string format_count(std::uint64_t count);

// "1 symbol" or "2 symbols"
std::string format_with_noun(std::string_view number, std::string_view noun);

// "12.4 GiB"
std::string format_bytes(std::uint64_t bytes);

}  // namespace frond

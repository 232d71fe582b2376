#include "language/source/number_format.hpp"

#include <fmt/format.h>

#include <array>
#include <string_view>

#include "language/source/saturating.hpp"

namespace frond {

std::string format_count(std::uint64_t count) {
  return count == saturated_count ? "over 10^19" : fmt::to_string(fmt::group_digits(count));
}

std::string format_with_noun(std::string_view number, std::string_view noun) {
  return fmt::format("{} {}{}", number, noun, number == "1" ? "" : "s");
}

std::string format_bytes(std::uint64_t bytes) {
  if (bytes == saturated_count) return "over 16 EiB";
  constexpr std::array<std::string_view, 6> units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  double scaled_size = static_cast<double>(bytes) / 1024;
  std::size_t unit_index = 0;
  for (; scaled_size >= 1024; ++unit_index) scaled_size /= 1024;
  return fmt::format("{:.1f} {}", scaled_size, units.at(unit_index));
}

}  // namespace frond

#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace frond::gui {

enum class FontRole : std::uint8_t { body, bold, small, title, code };
inline constexpr std::size_t font_count = 5;

struct FontSpec {
  std::vector<std::filesystem::path> files;  // in fallback order; empty if no font is installed
  float size_pixels = 0;                     // unscaled
  float baseline_offset = 0;                 // pixels down, to centre all fonts on one baseline
  bool has_symbols = false;                  // arrows and mathematical operators
};

// Indexed by FontRole.
std::array<FontSpec, font_count> get_font_specs();

}  // namespace frond::gui

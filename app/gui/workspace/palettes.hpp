#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "frond/render_settings.hpp"

namespace frond {

// assets/palettes.txt, embedded by the build.
const std::map<std::string_view, std::string_view>& get_palette_files();

namespace gui {

struct NamedPalette {
  std::string name;
  std::vector<Colour> colours;
};

const std::vector<NamedPalette>& get_bundled_palettes();

// Returns `count` evenly spaced elements of `colours`, from the first to the last.
std::vector<Colour> resample_palette(const std::vector<Colour>& colours, std::size_t count);

}  // namespace gui
}  // namespace frond

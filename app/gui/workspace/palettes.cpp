#include "app/gui/workspace/palettes.hpp"

#include <ranges>

#include "frond/model.hpp"

namespace frond::gui {

const std::vector<NamedPalette>& get_bundled_palettes() {
  static const std::vector<NamedPalette> palettes = [] {
    std::vector<NamedPalette> parsed;
    for (const auto line_range : std::views::split(get_palette_files().at("palettes.txt"), '\n')) {
      const std::string line(line_range.begin(), line_range.end());
      if (line.empty() || line.starts_with('#')) continue;
      const std::size_t colon = line.find(':');
      parsed.push_back({line.substr(0, colon),
                        read_model({"palettes.txt", "axiom: F\npalette" + line.substr(colon), std::nullopt})
                            .render_settings.palette});
    }
    return parsed;
  }();
  return palettes;
}

std::vector<Colour> resample_palette(const std::vector<Colour>& colours, std::size_t count) {
  const std::size_t interval_count = count > 1 ? count - 1 : 1;
  std::vector<Colour> samples(count);
  for (std::size_t index = 0; index < count; ++index)
    samples[index] = colours[(index * (colours.size() - 1) + interval_count / 2) / interval_count];
  return samples;
}

}  // namespace frond::gui

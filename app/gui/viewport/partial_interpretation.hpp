#pragma once

#include <cstdint>
#include <optional>

#include "app/gui/viewport/frame_renderer.hpp"

namespace frond::gui {

struct PartialInterpretation {
  // It has the statistics of the complete scene, so that line widths, colours and the pivot are the same.
  Scene scene;
  std::uint64_t word_size = 0;
  std::optional<TurtlePose> pose{};  // in the view space of `orbit`
};

// Interprets the first `prefix_size` symbols of the word of `complete`.
PartialInterpretation interpret_word_prefix(DeviceCache& cache, const DeviceCache::CachedScene& complete,
                                            std::uint64_t prefix_size, Orbit orbit);

}  // namespace frond::gui

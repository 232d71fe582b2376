#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>

#include "frond/types.hpp"

namespace frond {

// Maps colours that are visible on `background` but not on a white page to darker ones. Other colours are
// unchanged, and distinct colours stay distinct.
class PrintColourMap {
 public:
  // `colours` are all colours of the primitives, without duplicates.
  PrintColourMap(std::span<const Colour> colours, Colour background);

  [[nodiscard]] Colour get_replacement(Colour colour) const;
  // Lighting can make a visible colour white. Darkens such a `shade` to the minimum visible contrast.
  [[nodiscard]] Colour clamp_shade(Colour shade) const;

 private:
  Colour background_;
  std::unordered_map<std::uint32_t, Colour> replacements_;
};

}  // namespace frond

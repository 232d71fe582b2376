#pragma once

#include <cstdint>
#include <string>

#include "frond/render_settings.hpp"
#include "language/grammar/grammar.hpp"

namespace frond::printer {

// Each style includes the preceding ones and is less ambiguous to the reader.
enum class PrintStyle : std::uint8_t {
  compact,
  spaced,    // spaces between all modules
  literal,   // declares `readings: literal` and explicit ranks
  labelled,  // labels productions and renames ambiguous symbols
};

// Formats everything except the title. `grammar` must be in canonical form.
std::string format_grammar(const Grammar& grammar, const RenderSettings& render_settings, PrintStyle style);

}  // namespace frond::printer

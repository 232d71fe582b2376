#pragma once

#include <string_view>

#include "language/grammar/parse_result.hpp"

namespace frond::cpfg {

// Whether the file is a cpfg model, or an lpfg or L-Py model that read_grammar rejects with a specific error.
bool matches_format(std::string_view bytes);

// Reads a model with its view file and colour map, which have the same stem and the extensions ".v" and
// ".map".
ParseResult read_grammar(std::string_view bytes, const ReadOptions& options);

}  // namespace frond::cpfg

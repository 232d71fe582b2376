#pragma once

#include "language/fractint/block_scanner.hpp"
#include "language/grammar/parse_result.hpp"

namespace frond::fractint {

// Lowers an entry to the least expensive grammar that produces Fractint's image. Throws GrammarError.
ParseResult read_entry(const Block& block);

}  // namespace frond::fractint

#pragma once

#include <string>

#include "language/grammar/parse_result.hpp"

namespace frond {

// Formats a grammar and its render settings as `.lsys` with its named constants and a comment `title` (any
// bytes), in the most compact style that parses to an equivalent grammar. Throws GrammarError if the grammar
// exceeds the format's limits.
std::string print_grammar(const ParseResult& model, std::string_view title = {});

}  // namespace frond

#pragma once

#include <string_view>

#include "language/grammar/parse_result.hpp"

namespace frond::lsys {

// Parses the `.lsys` format, including informal notations pasted from other sources. Throws GrammarError.
ParseResult parse_grammar(std::string_view bytes, const ConstantValues& constant_overrides);

}  // namespace frond::lsys

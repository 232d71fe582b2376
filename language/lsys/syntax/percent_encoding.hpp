#pragma once

#include <string>
#include <string_view>

#include "language/source/source_span.hpp"

namespace frond::lsys {

// Encodes `text` as a setting's value: each byte that the parser would alter becomes '%' and two hex digits.
std::string percent_encode(std::string_view text);

// Throws GrammarError if an escape is malformed or the decoded text is not printable UTF-8.
std::string percent_decode(const SourceSpan& text);

}  // namespace frond::lsys

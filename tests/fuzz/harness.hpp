#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

#include "language/reader/reader.hpp"

namespace frond::fuzz {

// Calls `parse` on `data`. A GrammarError must be formattable, and a parsed grammar must be convertible to
// `.lsys`. Any other exception propagates, and the fuzzer reports it as a crash.
void fuzz_parser(const std::uint8_t* data, std::size_t size,
                 const std::function<ParseResult(std::string_view)>& parse);

}  // namespace frond::fuzz

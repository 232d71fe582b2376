#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "language/grammar/parse_result.hpp"

namespace frond {

// Detects the format of `bytes` and parses them. Throws GrammarError at the first error, or if `options`
// names a constant or an entry that the file lacks.
ParseResult read_grammar(std::string_view bytes, const ReadOptions& options = {});

// Whether the file contains named grammars. False if it exceeds max_grammar_bytes.
bool is_library(std::string_view bytes);

// Whether the file is read as `.lsys`, and not as another program's format.
bool is_lsys(std::string_view bytes);

// Calls `on_entry` for each entry, in order. Requires is_library(bytes). Returns notes on skipped blocks.
std::vector<std::string> for_each_entry(std::string_view bytes,
                                        const std::function<void(LibraryEntry)>& on_entry);

}  // namespace frond

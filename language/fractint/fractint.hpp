#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "language/grammar/parse_result.hpp"

namespace frond::fractint {

// Whether some `Name { ... }` block contains an axiom or an angle.
bool is_library(std::string_view bytes);

// Reads `options.entry` or, if it is unset, the first valid entry, with a note.
ParseResult read_grammar(std::string_view bytes, const ReadOptions& options);

// Calls `on_entry` for each entry. Returns notes on the named blocks that are skipped.
std::vector<std::string> for_each_entry(std::string_view bytes,
                                        const std::function<void(LibraryEntry)>& on_entry);

}  // namespace frond::fractint

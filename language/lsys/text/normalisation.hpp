#pragma once

#include <string>
#include <vector>

#include "language/source/source_span.hpp"

namespace frond::lsys {

// Replaces a comment such as "//[+F]" or "#(2)F", which could also be a continuation of the previous line.
inline constexpr char32_t ambiguous_comment_marker = U'\uFEFF';

// Replaces any other whole-line comment, to preserve its indentation.
inline constexpr char32_t line_comment_marker = U'\u2060';

// Applies normalise_character to `text`, and replaces comments and Markdown with spaces. Every character
// keeps its line and column.
std::u32string normalise_text(std::u32string text, std::vector<std::string>& notes);
std::u32string normalise_text(std::u32string text);

// Throws GrammarError if `span` has a control character or an undecodable byte. Not called for comments and
// titles, which may contain them.
void require_printable(const SourceSpan& span);

}  // namespace frond::lsys

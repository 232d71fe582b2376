#pragma once

#include <string>
#include <vector>

namespace frond::lsys {

// A backslash is a roll command in a grammar and an escape in Markdown. Each function returns whether it
// replaced any backslash with a space.

// Blanks the backslashes if all of them precede punctuation, and an arrow or every bracket is escaped.
bool blank_unambiguous_escapes(std::u32string& text);

// Handles backslashes that all precede signs, as in "F\-F\+F", in a grammar with no other 3D rotation. Blanks
// them if the text has other markup (`is_markdown`); otherwise notes the ambiguity.
bool blank_sign_escapes(std::u32string& text, bool is_markdown, std::vector<std::string>& notes);

}  // namespace frond::lsys

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace frond::lsys {

// Overwrites the Markdown markup of a pasted grammar with spaces, and notes removed and ambiguous markup.
// `text` has normalised characters and blanked comments; `commented_text` is the same text with its comments.
void blank_markdown(std::u32string& text, std::u32string_view commented_text,
                    std::vector<std::string>& notes);

}  // namespace frond::lsys

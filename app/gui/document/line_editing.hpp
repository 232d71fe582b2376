#pragma once

#include "app/gui/document/text_buffer.hpp"

// Commands on the lines that the selection touches, or on the caret's line. Each is one undo step.
namespace frond::gui {

// With no selection, inserts one level of indentation at the caret.
void indent_lines(TextBuffer& buffer);

// Removes up to one level of indentation from each line.
void outdent_lines(TextBuffer& buffer);

// Uncomments the lines if all are comments, and otherwise comments them, in the syntax of the text's format.
// Commenting extends the selection over the rest of a rule, and of a `/* */` comment, that it would cut.
void toggle_comment(TextBuffer& buffer);

}  // namespace frond::gui

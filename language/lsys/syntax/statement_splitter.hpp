#pragma once

#include "language/source/source_span.hpp"

namespace frond::lsys {

// Removes the first statement from the trimmed `line` and returns it, without its separator or trailing
// comment.
SourceSpan consume_statement(SourceSpan& line);

SourceSpan strip_trailing_separators(const SourceSpan& statement);

// Whether the trimmed `line` is not a statement itself, and so can continue the production that has `arrow`.
bool is_continuation_line(const SourceSpan& line, const SourceSpan& arrow);

}  // namespace frond::lsys

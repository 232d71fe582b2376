#pragma once

#include <string>
#include <string_view>

#include "frond/errors.hpp"

namespace frond {

// An error at a position in a grammar. The library converts it to a SourceError, which also names the file.
class GrammarError : public Error {
 public:
  explicit GrammarError(const Diagnostic& diagnostic)
      : Error(diagnostic.message), position_(diagnostic.position) {}

  [[nodiscard]] Diagnostic get_diagnostic() const { return {position_, what()}; }

 private:
  SourcePosition position_;
};

// "FILE:LINE:COLUMN: error: MESSAGE", then the line and a caret under the column, with no final newline.
// `bytes` is the whole file.
std::string format_error(const Diagnostic& diagnostic, std::string_view file_name, std::string_view bytes);

}  // namespace frond

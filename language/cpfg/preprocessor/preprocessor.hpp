#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "language/cpfg/preprocessor/source_text.hpp"
#include "language/grammar/parse_result.hpp"

namespace frond::cpfg {

// The macros of a model and its view file whose body is a number, or is overridden by ReadOptions::constants.
struct ConstantTable {
  std::vector<Constant> constants;
  std::map<std::string, std::uint32_t> indices;  // by name
};

struct PreprocessedText {
  SourceText text;
  std::deque<AuxiliaryFile> files;  // the source locations in `text` point to these
};

// Runs a C preprocessor on one file and those that it includes. `auxiliary_name` is empty for the model file.
PreprocessedText preprocess_text(std::string_view bytes, const std::string& auxiliary_name,
                                 const ReadOptions& options, ConstantTable& constant_table, NoteList& notes);

}  // namespace frond::cpfg

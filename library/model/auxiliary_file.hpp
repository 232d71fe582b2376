#pragma once

#include <optional>
#include <string>

#include "library/model/model.hpp"

namespace frond {

// Loads the file `name` that a grammar refers to, for an AuxiliaryFileLoader. The grammar is untrusted, so
// only a regular file directly in its own directory is read.
std::optional<Source> load_auxiliary_file(const Source& grammar_source, const std::string& name);

}  // namespace frond

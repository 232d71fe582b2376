#pragma once

// The parts of library/model that the rest of the library uses, besides frond/model.hpp.

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "frond/model.hpp"
#include "language/reader/reader.hpp"

namespace frond {

// The files of grammars/, embedded by the build.
const std::map<std::string_view, std::string_view>& get_bundled_files();

// Both throw ArgumentError. Each public function that takes a Model checks it.
void require_valid_generation(Generation generation);
void require_valid_model(const Model& model);

SourceError make_source_error(const Source& source, const Diagnostic& diagnostic);

// Applies the overrides of constants, seed and render settings, and appends the paths of the files that the
// grammar reads to `auxiliary_files`. Throws SourceError.
ParseResult parse_source(const Source& source, const Overrides& overrides,
                         std::vector<std::filesystem::path>* auxiliary_files = nullptr);

// Sets the count, with a note that it is a default.
void set_default_generations(Model& model, Generation generations);

}  // namespace frond

#pragma once

#include <map>
#include <string>
#include <string_view>

#include "kernels/derive/derivation.hpp"
#include "language/reader/reader.hpp"

namespace frond::cpfg_test {

using FileContentsByName = std::map<std::string, std::string>;

// Wraps `body` in "Lsystem: 1" and "endlsystem", so `body` starts on line 2.
std::string make_model_text(std::string_view body);

// Returns options for a model named "plant.l" whose auxiliary files are `files`.
ReadOptions make_options_with_files(FileContentsByName files);

ParseResult parse_test_model(std::string_view body, const std::string& view_file_text = "");

// Derives the word on the test device and formats it as `frond derive` does.
std::string derive_word_text(const Grammar& grammar, Generation generation, bool is_interpreted = false);
std::string derive_word_text(std::string_view body, Generation generation, bool is_interpreted = false);

}  // namespace frond::cpfg_test

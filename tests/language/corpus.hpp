#pragma once

#include <filesystem>
#include <string>

namespace frond::test {

// The directory of third-party files in `format`. It is under the CMake option FROND_CORPUS_DIRECTORY, and
// may not exist.
std::filesystem::path get_corpus_directory(const char* format);

std::string compute_sha256(const std::string& text);

}  // namespace frond::test

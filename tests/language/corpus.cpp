#include "tests/language/corpus.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

namespace frond::test {

std::filesystem::path get_corpus_directory(const char* format) {
  return std::filesystem::path(FROND_CORPUS_DIRECTORY) / "corpus" / format;
}

// Runs `cmake -E sha256sum`: CMake is available wherever the tests were built, so no hash library is needed.
std::string compute_sha256(const std::string& text) {
  const std::string path = fmt::format("{}frond-word-{}", testing::TempDir(), getpid());
  std::ofstream(path, std::ios::binary) << text;
  EXPECT_EQ(std::system(fmt::format("'{0}' -E sha256sum '{1}' > '{1}.sum'", FROND_CMAKE, path).c_str()), 0);
  std::string digest;
  std::ifstream(path + ".sum") >> digest;
  std::filesystem::remove(path);
  std::filesystem::remove(path + ".sum");
  return digest;
}

}  // namespace frond::test

#include "tests/support/process.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

namespace frond {

ProcessResult run_shell(const std::string& command) {
  const TemporaryDirectory directory;
  // Limits the file size, so a command that wrongly succeeds cannot fill the disk. The unit is 512 bytes.
  const int status = std::system(fmt::format("(ulimit -f 4000000; {1}\n) >'{0}/out' 2>'{0}/err' </dev/null",
                                             directory.get_path().string(), command)
                                     .c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(directory.get_path() / "out"), read_file(directory.get_path() / "err")};
}

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush))
    throw std::system_error(errno, std::generic_category(), path);
}

TemporaryDirectory::TemporaryDirectory() {
  std::string name = std::filesystem::temp_directory_path() / "frond-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
  path_ = name;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored_error;
  std::filesystem::remove_all(path_, ignored_error);
}

}  // namespace frond

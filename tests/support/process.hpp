#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace frond {

struct ProcessResult {
  int status = 0;  // exit status, or 128 + signal number
  std::string out;
  std::string err;
};

ProcessResult run_shell(const std::string& command);

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view bytes);

// The destructor removes the directory recursively.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  ~TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  TemporaryDirectory(TemporaryDirectory&&) = delete;
  TemporaryDirectory& operator=(TemporaryDirectory&&) = delete;

  [[nodiscard]] const std::filesystem::path& get_path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace frond

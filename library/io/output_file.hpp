#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>

#include "library/io/temporary_name.hpp"

namespace frond {

// Throws FileError for the errno value `error_number`.
[[noreturn]] void throw_write_error(const std::filesystem::path& path, int error_number);

// A file that is written atomically: an existing file at `path` is unchanged until commit(). "-" is standard
// output. Failures throw FileError.
class OutputFile {
 public:
  // Files that share `temporary_names` share its lock, and so need no descriptor once they are closed.
  explicit OutputFile(const std::filesystem::path& path,
                      std::shared_ptr<TemporaryNames> temporary_names = std::make_shared<TemporaryNames>());
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  // Flushes and closes the file, which may report a full disk. Close all related files before committing any
  // of them.
  void close();
  void commit();
  // Calls fsync, for data that must survive a power failure. Call it before close() or commit(). Blocks.
  void sync();

 private:
  void open_temporary_file();
  void assign_temporary_name(const std::function<bool(const char*)>& create);
  [[noreturn]] void throw_last_error() const;

  std::filesystem::path path_;
  std::filesystem::path target_path_;  // the file to replace; empty when writing directly to `path_`
  std::shared_ptr<TemporaryNames> temporary_names_;
  std::filesystem::path temporary_path_;  // empty while the file has no name
  std::FILE* file_ = nullptr;
};

}  // namespace frond

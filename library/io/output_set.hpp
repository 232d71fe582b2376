#pragma once

#include <cstdio>
#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include "frond/types.hpp"
#include "library/io/output_file.hpp"

namespace frond {

// Files that are committed together, once all are complete. Failures throw FileError.
class OutputSet {
 public:
  // The file holds a descriptor until `commit`.
  ByteSink open(const std::filesystem::path& path);
  // For more files than the descriptor limit allows: the bytes are buffered in a shared, unlinked spool file.
  // The sink is valid until the next call.
  ByteSink open_spooled(const std::filesystem::path& path);
  // `validate` runs just before the first file is replaced, and may throw to prevent that.
  void commit(const std::function<void()>& validate);

 private:
  struct SpooledFile {
    std::filesystem::path path;
    std::shared_ptr<std::FILE> spool;
    off_t offset = 0;
    off_t size = 0;
  };

  void extract_spooled_file(const SpooledFile& spooled);

  std::shared_ptr<TemporaryNames> temporary_names_ = std::make_shared<TemporaryNames>();
  std::deque<OutputFile> files_;
  std::vector<SpooledFile> spooled_files_;
};

}  // namespace frond

#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <set>

namespace frond {

class TemporaryPrefix;

// Names for hidden temporary files, which are removed with this object. It holds a lock file in each
// directory, by which other processes distinguish its files from those of a killed process.
class TemporaryNames {
 public:
  // Calls `create` with an unused path in `directory`, and returns that path. Throws SystemFileError.
  std::filesystem::path create_file(const std::filesystem::path& directory,
                                    const std::function<void(const std::filesystem::path&)>& create);
  // Removes the temporary files in `directory` whose lock no process holds, once for each directory. Ignores
  // errors.
  void remove_stale_files(const std::filesystem::path& directory);

 private:
  std::set<std::filesystem::path> cleaned_directories_;
  std::map<std::filesystem::path, std::shared_ptr<TemporaryPrefix>> prefixes_;  // by directory
};

// Runs `action`, and makes remove_temporary_files_before_exit wait until it is complete.
void run_uninterrupted(const std::function<void()>& action);

}  // namespace frond

#include "library/io/temporary_name.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>
#include <random>
#include <set>
#include <string>
#include <system_error>
#include <vector>

#include "frond/export.hpp"
#include "library/io/system_file_error.hpp"

namespace frond {
namespace {

// A prefix is ".frond-" and 16 hexadecimal digits. Its files are PREFIX.lock and PREFIX-INDEX.tmp.
constexpr std::size_t prefix_length = 23;

bool is_temporary_name(const std::string& name) {
  constexpr std::string_view name_start = ".frond-";
  if (!name.starts_with(name_start) ||
      name.find_first_not_of("0123456789abcdef", name_start.size()) != prefix_length)
    return false;
  const std::string suffix = name.substr(prefix_length);
  return suffix == ".lock" || fnmatch("-[0-9]*.tmp", suffix.c_str(), 0) == 0;
}

std::string get_lock_path(const std::string& prefix) { return prefix + ".lock"; }

struct PrefixRegistry {
  std::recursive_mutex mutex;
  std::set<const TemporaryPrefix*> prefixes;
};

// Never destroyed, because a signal can arrive during exit.
PrefixRegistry& get_prefix_registry() {
  static auto* const registry = new PrefixRegistry;
  return *registry;
}

}  // namespace

// The lock file exists before the first temporary file and until after the last.
class TemporaryPrefix {
 public:
  explicit TemporaryPrefix(const std::filesystem::path& directory) {
    const std::scoped_lock guard(get_prefix_registry().mutex);
    while (!try_lock(directory)) close(lock_descriptor_);
    get_prefix_registry().prefixes.insert(this);
  }

  ~TemporaryPrefix() {
    const std::scoped_lock guard(get_prefix_registry().mutex);
    remove_files();
    close(lock_descriptor_);
    get_prefix_registry().prefixes.erase(this);
  }

  TemporaryPrefix(const TemporaryPrefix&) = delete;
  TemporaryPrefix& operator=(const TemporaryPrefix&) = delete;

  std::string allocate_path() { return get_path(file_count_++); }

  void remove_files() const {
    for (std::size_t index = 0; index < file_count_; ++index) unlink(get_path(index).c_str());
    unlink(get_lock_path(prefix_).c_str());
  }

 private:
  // Returns false if another process treated the lock file as stale between its creation and flock.
  bool try_lock(const std::filesystem::path& directory) {
    std::random_device random;
    prefix_ = directory / fmt::format(".frond-{:08x}{:08x}", random(), random());
    const std::string lock_path = get_lock_path(prefix_);
    lock_descriptor_ = open(lock_path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (lock_descriptor_ < 0) throw SystemFileError(errno, lock_path);
    // On a file system without locks no other process can acquire it either, so none removes the files.
    if (flock(lock_descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return false;
    return access(lock_path.c_str(), F_OK) == 0;
  }

  [[nodiscard]] std::string get_path(std::size_t index) const {
    return fmt::format("{}-{}.tmp", prefix_, index);
  }

  std::string prefix_;
  int lock_descriptor_ = -1;
  std::size_t file_count_ = 0;
};

std::filesystem::path TemporaryNames::create_file(
    const std::filesystem::path& directory, const std::function<void(const std::filesystem::path&)>& create) {
  const std::scoped_lock guard(get_prefix_registry().mutex);
  std::shared_ptr<TemporaryPrefix>& prefix = prefixes_[directory];
  if (!prefix) prefix = std::make_shared<TemporaryPrefix>(directory);
  std::filesystem::path path = prefix->allocate_path();
  create(path);
  return path;
}

void TemporaryNames::remove_stale_files(const std::filesystem::path& directory) {
  if (!cleaned_directories_.insert(directory).second) return;
  std::map<std::string, std::vector<std::filesystem::path>> files_by_prefix;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(directory, error), end; entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (is_temporary_name(name))
      files_by_prefix[directory / name.substr(0, prefix_length)].push_back(entry->path());
  }
  for (const auto& [prefix, files] : files_by_prefix) {
    const int descriptor = open(get_lock_path(prefix).c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    const bool is_stale = descriptor < 0 ? errno == ENOENT : flock(descriptor, LOCK_EX | LOCK_NB) == 0;
    if (is_stale) {
      for (const std::filesystem::path& file : files) unlink(file.c_str());
    }
    if (descriptor >= 0) close(descriptor);
  }
}

void remove_temporary_files_before_exit() {
  get_prefix_registry().mutex.lock();
  for (const TemporaryPrefix* prefix : get_prefix_registry().prefixes) prefix->remove_files();
}

void run_uninterrupted(const std::function<void()>& action) {
  const std::scoped_lock guard(get_prefix_registry().mutex);
  action();
}

}  // namespace frond

#include "app/gui/document/autosave_store.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <iterator>
#include <map>
#include <random>
#include <system_error>

#include "library/io/output_file.hpp"

namespace frond::gui {
namespace {

// The text file is replaced atomically, so the lock is held on a separate metadata file, which also stores
// the origin and the base hash.
std::filesystem::path get_metadata_path(std::filesystem::path file) {
  return file.replace_extension(".origin");
}

std::optional<std::string> read_file_contents(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  return std::string(std::istreambuf_iterator(file), {});
}

}  // namespace

AutosaveStore::~AutosaveStore() { release_lock(); }

bool AutosaveStore::try_lock_file(const std::filesystem::path& file) {
  lock_descriptor_ = open(get_metadata_path(file).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (lock_descriptor_ >= 0 && flock(lock_descriptor_, LOCK_EX | LOCK_NB) == 0) {
    record_path_ = file;
  } else {
    release_lock();
  }
  return !record_path_.empty();
}

void AutosaveStore::release_lock() {
  if (lock_descriptor_ >= 0) close(lock_descriptor_);
  lock_descriptor_ = -1;
  record_path_.clear();
}

std::optional<AutosaveRecord> AutosaveStore::claim_orphaned_record() {
  std::error_code error;
  std::multimap<std::filesystem::file_time_type, std::filesystem::path, std::greater<>> files_newest_first;
  for (const auto& entry : std::filesystem::directory_iterator(directory_, error)) {
    if (entry.path().extension() == ".lsys" && entry.is_regular_file(error))
      files_newest_first.emplace(entry.last_write_time(error), entry.path());
  }
  for (const auto& [time, file] : files_newest_first) {
    if (!try_lock_file(file)) continue;
    if (const auto text = read_file_contents(file)) {
      AutosaveRecord record{{}, *text};
      std::ifstream metadata(get_metadata_path(file));
      std::getline(metadata, record.origin, '\0') >> record.base_hash;
      return record;
    }
    release_lock();
  }
  return std::nullopt;
}

void AutosaveStore::write_record(const AutosaveRecord& record) {
  if (directory_.empty()) throw std::runtime_error("neither HOME nor XDG_STATE_HOME is set");
  if (record_path_.empty()) {
    // Owner-only permissions, since the original file may be private.
    if (create_directories(directory_)) permissions(directory_, std::filesystem::perms::owner_all);
    if (!try_lock_file(directory_ / fmt::format("{}-{:08x}.lsys", getpid(), std::random_device()())))
      throw std::system_error(errno, std::generic_category(),
                              fmt::format("cannot write in '{}'", directory_.string()));
  }
  const std::string metadata = record.origin + '\0' + record.base_hash;
  if (read_file_contents(get_metadata_path(record_path_)) != metadata)
    std::ofstream(get_metadata_path(record_path_)) << metadata;
  OutputFile file(record_path_);
  file.write(record.text);
  file.commit();
}

void AutosaveStore::discard_record() {
  if (record_path_.empty()) return;
  std::error_code ignored;
  remove(record_path_, ignored);
  remove(get_metadata_path(record_path_), ignored);
  release_lock();
}

}  // namespace frond::gui

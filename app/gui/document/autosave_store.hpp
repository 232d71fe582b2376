#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace frond::gui {

// Unsaved text. `origin` is the path or the bundled name of its source.
struct AutosaveRecord {
  std::string origin;
  std::string text;
  std::string base_hash{};  // Document::get_base_hash
};

// Stores one window's unsaved text for crash recovery. A file lock distinguishes a running window's record
// from an orphaned one, since the operating system releases the lock however the process exits.
class AutosaveStore {
 public:
  explicit AutosaveStore(std::filesystem::path directory) : directory_(std::move(directory)) {}
  ~AutosaveStore();
  AutosaveStore(const AutosaveStore&) = delete;
  AutosaveStore& operator=(const AutosaveStore&) = delete;

  // Locks and returns the newest orphaned record, if any.
  std::optional<AutosaveRecord> claim_orphaned_record();
  // Throws std::runtime_error.
  void write_record(const AutosaveRecord& record);
  void discard_record();
  // Keeps the record on disk for the next start.
  void release_lock();

 private:
  bool try_lock_file(const std::filesystem::path& file);

  std::filesystem::path directory_;
  std::filesystem::path record_path_;  // empty unless the lock is held
  int lock_descriptor_ = -1;
};

}  // namespace frond::gui

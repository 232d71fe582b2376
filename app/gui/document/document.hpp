#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "app/gui/document/text_buffer.hpp"
#include "frond/analysis.hpp"
#include "language/lsys/syntax/keys.hpp"

namespace frond::gui {

// The grammar text being edited, and its source file. Every value is stored in the text, so undo and save
// need no other state.
class Document {
 public:
  enum class FileChange : std::uint8_t { none, reloaded, conflict };

  // `overrides` are written into the text, but do not mark it as modified.
  explicit Document(Source origin, Overrides overrides = {});

  [[nodiscard]] TextBuffer& get_buffer() { return buffer_; }
  [[nodiscard]] const TextBuffer& get_buffer() const { return buffer_; }
  // The source as last loaded or saved.
  [[nodiscard]] const Source& get_origin() const { return origin_; }
  // The origin with the current text.
  [[nodiscard]] Source get_source() const;
  [[nodiscard]] const std::optional<std::string>& get_entry() const { return overrides_.entry; }
  void select_entry(const std::string& name) { overrides_.entry = name; }
  // The file name, or the name of the bundled grammar.
  [[nodiscard]] std::string get_title() const;
  [[nodiscard]] bool is_modified() const { return buffer_.get_text() != saved_text_; }
  // Whether saving may overwrite the origin: false if it is bundled, imported, or not valid Unicode.
  [[nodiscard]] bool has_own_file() const { return has_own_file_; }

  // These first convert a foreign format to `.lsys`, in the same undo step. They throw Error if
  // an error in the text prevents the edit.
  void convert_to_lsys(UndoMergeMode merge_mode = UndoMergeMode::new_step);
  void set_value(lsys::Key key, std::string_view value, UndoMergeMode merge_mode = UndoMergeMode::new_step);
  void set_value(const ModelConstant& constant, UndoMergeMode merge_mode = UndoMergeMode::new_step);
  void apply_overrides(const Overrides& overrides);
  // Replaces the selection. Throws std::runtime_error if the text would exceed max_grammar_bytes.
  void paste_text(std::string_view bytes);

  // Atomic. Afterwards has_own_file() is true. Throws std::runtime_error.
  void save_as(const std::filesystem::path& path);

  // Reloads the file if another program changed it, or reports a conflict if there are unsaved changes.
  FileChange poll_file();
  [[nodiscard]] bool has_conflict() const { return has_conflict_; }
  void load_disk_version();
  void keep_buffer_version() { has_conflict_ = false; }

  // A hash of the file version on which the text is based; empty during a conflict.
  [[nodiscard]] std::string get_base_hash() const;
  // Restores autosaved text. Sets a conflict if the file no longer matches `base_hash`.
  void restore_text(std::u32string_view text, const std::string& base_hash);

 private:
  struct FileStamp {
    std::filesystem::file_time_type modification_time;
    std::uintmax_t size = 0;

    bool operator==(const FileStamp&) const = default;
  };

  void set_origin(Source origin);
  [[nodiscard]] std::u32string make_lsys_text() const;
  [[nodiscard]] std::u32string make_lsys_text(const Overrides& overrides) const;

  Source origin_;
  Overrides overrides_;
  std::u32string saved_text_;
  TextBuffer buffer_;
  std::optional<FileStamp> file_stamp_;
  bool has_own_file_ = false;
  bool has_conflict_ = false;
};

}  // namespace frond::gui

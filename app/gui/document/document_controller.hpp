#pragma once

#include <functional>
#include <optional>

#include "app/gui/document/autosave_store.hpp"
#include "app/gui/document/dialog_queue.hpp"
#include "app/gui/document/directories.hpp"
#include "app/gui/document/document.hpp"
#include "app/gui/document/preferences.hpp"

namespace frond::gui {

// Opens, saves, autosaves and closes the document, so that neither those operations nor a crash lose text.
class DocumentController {
 public:
  // `on_before_save` writes any pending state, such as the camera, into the text.
  DocumentController(Document document, DialogQueue& dialog_queue, UserDirectories directories,
                     UiCallback on_before_save);

  [[nodiscard]] Document& get_document() { return document_; }
  [[nodiscard]] const Document& get_document() const { return document_; }
  // Incremented for each document that is opened.
  [[nodiscard]] std::uint64_t get_document_id() const { return document_id_; }
  [[nodiscard]] Preferences& get_preferences() { return preferences_; }
  // The initial directory for file dialogs.
  [[nodiscard]] std::filesystem::path get_default_directory() const;

  // These prompt first if there are unsaved changes.
  void open_source(const Source& source, const Overrides& overrides = {});
  void open_file(const std::filesystem::path& path);
  void open_untitled();
  void close();
  [[nodiscard]] bool is_closed() const { return is_closed_; }

  void request_open_file();
  void save(const UiCallback& on_saved = {});
  void save_as(const UiCallback& on_saved = {});

  // Polls the file and autosaves unsaved text. Returns true if the window needs a redraw.
  bool update(Clock::time_point now);

 private:
  void prompt_autosave_restore();
  void restore_autosave(const AutosaveRecord& record);
  void confirm_discard_changes(const UiCallback& on_proceed);
  void replace_document(Document document);
  void write_document(const std::filesystem::path& path, const UiCallback& on_saved);
  void write_autosave();
  void save_changed_preferences();

  Document document_;
  DialogQueue& dialog_queue_;
  UserDirectories directories_;
  UiCallback on_before_save_;
  Preferences preferences_;
  Preferences stored_preferences_;
  AutosaveStore autosave_store_;
  std::uint64_t document_id_ = 0;
  std::optional<std::uint64_t> autosaved_revision_;
  bool is_restore_prompt_open_ = false;
  bool has_reported_autosave_error_ = false;
  bool is_closed_ = false;
  Clock::time_point last_poll_time_;
};

}  // namespace frond::gui

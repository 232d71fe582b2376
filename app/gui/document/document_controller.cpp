#include "app/gui/document/document_controller.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/gui/document/export_command.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::gui {
namespace {

constexpr std::chrono::milliseconds file_poll_interval(200);

Source make_untitled_source() {
  return {"untitled",
          "# Change anything, and the picture follows.\n"
          "# F draws, + and - turn, [ and ] enclose a branch.\n"
          "generations: 4\nangle: 25\naxiom: F\nF -> F[+F]F[-F][F]\n",
          std::nullopt};
}

}  // namespace

DocumentController::DocumentController(Document document, DialogQueue& dialog_queue,
                                       UserDirectories directories, UiCallback on_before_save)
    : document_(std::move(document)),
      dialog_queue_(dialog_queue),
      directories_(std::move(directories)),
      on_before_save_(std::move(on_before_save)),
      preferences_(load_preferences(directories_.settings)),
      stored_preferences_(preferences_),
      autosave_store_(directories_.autosave) {
  if (document_.get_origin().path) preferences_.add_recent_file(*document_.get_origin().path);
  prompt_autosave_restore();
}

void DocumentController::prompt_autosave_restore() {
  const std::optional<AutosaveRecord> record = autosave_store_.claim_orphaned_record();
  is_restore_prompt_open_ = record.has_value();
  if (!record) return;
  const auto wrap_callback = [this](const UiCallback& callback) {
    return [this, callback] {
      is_restore_prompt_open_ = false;
      callback();
    };
  };
  const auto discard = [this] {
    autosave_store_.discard_record();
    prompt_autosave_restore();
  };
  dialog_queue_.push_prompt(
      {"Restore unsaved text?",
       fmt::format("frond ended before your changes to {} were saved.", abbreviate_home_path(record->origin)),
       {{"Restore", wrap_callback([this, record] { restore_autosave(*record); })},
        {"Discard", wrap_callback(discard)},
        {"Not now", wrap_callback([this] { autosave_store_.release_lock(); })}}});
}

void DocumentController::restore_autosave(const AutosaveRecord& record) {
  Source origin{std::filesystem::path(record.origin).filename(), "", std::nullopt};
  try {
    if (std::ranges::binary_search(list_bundled_names(), record.origin))
      origin = load_bundled_source(record.origin);
    if (record.origin.starts_with('/') && std::filesystem::is_regular_file(record.origin))
      origin = load_file(record.origin);
  } catch (const std::runtime_error& error) {
    dialog_queue_.post_notification(error.what(), true);
  }
  replace_document(Document(std::move(origin)));
  document_.restore_text(decode_text(record.text), record.base_hash);
}

std::filesystem::path DocumentController::get_default_directory() const {
  std::error_code error;
  const auto& path = document_.get_origin().path;
  const std::filesystem::path directory =
      path ? absolute(*path, error).parent_path() : std::filesystem::current_path(error);
  return error ? "/" : directory;
}

void DocumentController::confirm_discard_changes(const UiCallback& on_proceed) {
  if (!document_.is_modified()) {
    on_proceed();
    return;
  }
  dialog_queue_.push_prompt(
      {fmt::format("Save the changes to {}?", document_.get_title()),
       "They will be lost if you do not.",
       {{"Save", [this, on_proceed] { save(on_proceed); }}, {"Don't save", on_proceed}, {"Cancel"}}});
}

void DocumentController::replace_document(Document document) {
  document_ = std::move(document);
  ++document_id_;
  autosaved_revision_.reset();
  if (document_.get_origin().path) preferences_.add_recent_file(*document_.get_origin().path);
}

void DocumentController::open_source(const Source& source, const Overrides& overrides) {
  confirm_discard_changes([=, this] { replace_document(Document(source, overrides)); });
}

void DocumentController::open_file(const std::filesystem::path& path) {
  dialog_queue_.run_reporting_failure("Not opened", [&] {
    // Reading a pipe or a device file might never finish.
    if (exists(path) && !is_regular_file(path))
      throw std::runtime_error(fmt::format("'{}' is not a regular file", path.string()));
    // Load the file after the prompt, since the user may choose to save to the same file.
    confirm_discard_changes([this, path] { replace_document(Document(load_file(path))); });
  });
}

void DocumentController::open_untitled() {
  confirm_discard_changes([this] {
    replace_document(Document(make_untitled_source()));
    document_.get_buffer().move_caret(CaretMotion::end);  // typing at offset 0 would break the first comment
  });
}

void DocumentController::close() {
  confirm_discard_changes([this] {
    if (!is_restore_prompt_open_) autosave_store_.discard_record();
    save_changed_preferences();
    is_closed_ = true;
  });
}

void DocumentController::request_open_file() {
  dialog_queue_.request_file(
      {false, get_default_directory(), "", [this](const std::filesystem::path& path) { open_file(path); }});
}

void DocumentController::save(const UiCallback& on_saved) {
  document_.poll_file();
  if (!document_.has_own_file()) {
    save_as(on_saved);
    return;
  }
  const auto overwrite = [this, on_saved] {
    dialog_queue_.run_reporting_failure("Not saved",
                                        [&] { write_document(*document_.get_origin().path, on_saved); });
  };
  if (!document_.has_conflict()) {
    overwrite();
    return;
  }
  dialog_queue_.push_prompt(
      {fmt::format("Replace {}?", document_.get_title()),
       "Another program has changed the file since you began to edit it.",
       {{"Replace", overwrite}, {"Save as…", [this, on_saved] { save_as(on_saved); }}, {"Cancel"}},
       false});
}

void DocumentController::save_as(const UiCallback& on_saved) {
  const auto on_select = [this, on_saved](std::filesystem::path path) {
    if (path.extension() != ".lsys") path += ".lsys";
    dialog_queue_.confirm_overwrite(
        {path}, [=, this] { write_document(path, on_saved); }, [=, this] { save_as(on_saved); });
  };
  const std::string stem = suggest_file_stem(document_.get_origin(), document_.get_entry().value_or(""));
  dialog_queue_.request_file({true, get_default_directory(), stem + ".lsys", on_select});
}

void DocumentController::write_document(const std::filesystem::path& path, const UiCallback& on_saved) {
  on_before_save_();
  document_.save_as(path);
  autosave_store_.discard_record();
  preferences_.add_recent_file(path);
  dialog_queue_.post_notification("Saved " + abbreviate_home_path(path));
  if (on_saved) on_saved();
}

void DocumentController::write_autosave() {
  const std::uint64_t revision = document_.get_buffer().get_revision();
  if (is_restore_prompt_open_ || std::exchange(autosaved_revision_, revision) == revision) return;
  if (!document_.is_modified()) {
    autosave_store_.discard_record();
    return;
  }
  try {
    const Source source = document_.get_source();
    autosave_store_.write_record({source.path ? absolute(*source.path).string() : source.name, source.bytes,
                                  document_.get_base_hash()});
  } catch (const std::runtime_error& error) {
    if (!std::exchange(has_reported_autosave_error_, true))
      dialog_queue_.post_notification(
          fmt::format("Autosave failed, so a crash would lose unsaved text: {}", error.what()), true);
  }
}

void DocumentController::save_changed_preferences() try {
  if (std::exchange(stored_preferences_, preferences_) != preferences_)
    save_preferences(directories_.settings, preferences_);
} catch (const std::runtime_error& error) {
  dialog_queue_.post_notification(fmt::format("Cannot save the settings: {}", error.what()), true);
}

bool DocumentController::update(Clock::time_point now) {
  if (is_closed_) return false;
  write_autosave();
  if (now - last_poll_time_ < file_poll_interval) return false;
  last_poll_time_ = now;
  save_changed_preferences();
  const Document::FileChange change = document_.poll_file();
  if (change == Document::FileChange::none) return false;
  autosaved_revision_.reset();
  if (change == Document::FileChange::reloaded)
    dialog_queue_.post_notification("Reloaded " + document_.get_title());
  return true;
}

}  // namespace frond::gui

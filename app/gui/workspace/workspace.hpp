#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/gui/document/document_controller.hpp"
#include "app/gui/jobs/async_parser.hpp"
#include "app/gui/jobs/word_inspector.hpp"
#include "app/gui/viewport/playback.hpp"
#include "app/gui/viewport/thumbnail_grid.hpp"
#include "app/gui/viewport/viewport_controller.hpp"
#include "frond/export.hpp"

namespace frond::gui {

// The application state and operations, with no window dependency. Used from one thread; never blocks on the
// device.
class Workspace {
 public:
  // An empty `device_selector` selects the device from the preferences.
  Workspace(Document document, const UserDirectories& directories, const std::string& device_selector);

  // Parses and renders the current text as needed. Returns true if the window needs a redraw.
  bool update(Clock::time_point now);
  // Whether no work is pending, so that the state changes only on user input or a file change.
  [[nodiscard]] bool is_idle() const;

  [[nodiscard]] Document& get_document() { return document_controller.get_document(); }
  // The last model that parsed successfully, or null.
  [[nodiscard]] const std::shared_ptr<const Model>& get_model() const { return model_; }
  // The error in the current text, from the parser or from derivation, or null.
  [[nodiscard]] const JobError* get_text_error() const;
  // Notes on the defaults and heuristics that were applied to the text.
  [[nodiscard]] std::vector<std::string> get_notes() const;
  // Whether the text parsed successfully, so that values can be written into it.
  [[nodiscard]] bool is_parsed() const { return model_ && !parsed_.error; }
  [[nodiscard]] bool is_lsys() const { return parsed_.is_lsys; }
  // The expressions of get_model().
  [[nodiscard]] const lsys::ValueExpressions& get_expressions() const { return parsed_.expressions; }

  // These write a value into the text, or post a warning on failure. They never replace an expression.
  void set_value(lsys::Key key, const std::string& value, UndoMergeMode merge_mode = UndoMergeMode::new_step);
  void set_value(const ModelConstant& constant, UndoMergeMode merge_mode = UndoMergeMode::new_step);
  // Also enables colouring by depth or position if only the first colour would be used otherwise.
  void set_palette(const std::vector<Colour>& colours);
  // Resamples `colours` to the number of colour indices that the turtle uses, so that indices neither wrap
  // around nor leave colours unused.
  [[nodiscard]] std::vector<Colour> fit_palette_size(const std::vector<Colour>& colours) const;
  void apply_variation(Overrides variation);
  void convert_to_lsys();
  // These replace an expression by its value, and keep it in a comment.
  void unlink_setting(lsys::Key key, const std::string& value);
  void unlink_constant(const ModelConstant& constant);

  void open_entry(const std::string& name);

  // Prompts before overwriting a file; calls `on_cancel` if the user declines.
  void export_file(const std::filesystem::path& path, const ExportOptions& options,
                   const UiCallback& on_cancel = {});
  // The shell command for the current view; empty until a frame has been rendered.
  [[nodiscard]] std::string get_export_command();

  [[nodiscard]] const std::vector<DeviceInfo>& get_devices() const { return devices_; }
  void select_device(const DeviceInfo& device);
  // Resubmits all jobs that failed on the device.
  void retry_failed_jobs();
  void close();

  DialogQueue dialog_queue;
  DocumentController document_controller;
  Worker worker;
  ViewportController viewport{worker};
  Playback playback{viewport};
  WordInspector inspector{worker};
  ThumbnailGrid variation_grid{worker, JobPriority::variation_thumbnails};
  ThumbnailGrid library_grid{worker, JobPriority::library_thumbnails};  // entries of the last opened library

 private:
  void edit_text(UndoMergeMode merge_mode, const UiCallback& edit);
  // False if storing the camera would replace an expression in `orbit:`.
  [[nodiscard]] bool can_store_camera() const;
  void store_camera();
  void clear_missing_device_preference();
  void handle_parse_result(ParsedDocument parsed);
  void update_library_grid(const ParsedDocument& parsed);
  void start_export(const std::filesystem::path& path, const ExportOptions& options, const Model& model);
  // The model with the generation and the orbit of the viewport.
  [[nodiscard]] Model get_displayed_model() const;

  struct TextVersion {
    std::uint64_t document_id = 0;
    std::uint64_t revision = 0;
    std::optional<std::string> entry;

    bool operator==(const TextVersion&) const = default;
  };

  [[nodiscard]] TextVersion get_text_version() const;

  AsyncParser parser_;
  std::optional<TextVersion> submitted_version_;
  ParsedDocument parsed_;
  std::shared_ptr<const Model> model_;
  bool is_dragging_ = false;
  bool is_exporting_ = false;
  std::vector<DeviceInfo> devices_;
};

}  // namespace frond::gui

#include "app/gui/workspace/workspace.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "app/gui/document/export_command.hpp"
#include "app/gui/workspace/palettes.hpp"
#include "frond/analysis.hpp"
#include "language/lsys/source_editor.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::gui {

using lsys::Key;

namespace {

// Scans the current text, which can be newer than the last parse.
lsys::ValueExpressions find_expressions(const Document& document) {
  return is_lsys(document.get_source()) ? lsys::find_value_expressions(document.get_buffer().get_text())
                                        : lsys::ValueExpressions{};
}

template <class Name>
void require_no_expression(const std::map<Name, lsys::ValueExpression>& expressions, const Name& name) {
  if (const auto found = expressions.find(name); found != expressions.end())
    throw std::runtime_error(fmt::format("the value is the expression '{}'", found->second.text));
}

}  // namespace

Workspace::Workspace(Document document, const UserDirectories& directories,
                     const std::string& device_selector)
    : document_controller(std::move(document), dialog_queue, directories, [this] { store_camera(); }),
      worker(device_selector.empty() ? document_controller.get_preferences().device : device_selector) {
  const auto list_job = [this,
                         is_from_preferences = device_selector.empty()](DeviceCache&) -> Job::Completion {
    return [this, is_from_preferences, devices = list_devices()] {
      devices_ = devices;
      if (is_from_preferences) clear_missing_device_preference();
    };
  };
  // Errors are ignored: the viewport job reports the same error.
  worker.submit_job(JobPriority::device_list, {list_job, [](const JobError&) {}});
}

Workspace::TextVersion Workspace::get_text_version() const {
  return {document_controller.get_document_id(),
          document_controller.get_document().get_buffer().get_revision(),
          document_controller.get_document().get_entry()};
}

bool Workspace::update(Clock::time_point now) {
  bool needs_redraw = worker.run_completions();
  needs_redraw |= document_controller.update(now);
  needs_redraw |= dialog_queue.expire_notification(now);

  const TextVersion version = get_text_version();
  if (parsed_.poll_auxiliary_files() || submitted_version_ != version) {
    if (!submitted_version_ || submitted_version_->document_id != version.document_id ||
        submitted_version_->entry != version.entry) {
      model_.reset();
      parsed_ = {};
      playback.pause();
      viewport.clear();
    }
    submitted_version_ = version;
    parser_.submit_source(get_document().get_source(), version.entry);
  }
  if (auto parsed = parser_.poll_result()) {
    handle_parse_result(std::move(*parsed));
    needs_redraw = true;
  }
  playback.update(now);
  viewport.update(now);
  return needs_redraw;
}

bool Workspace::is_idle() const {
  return submitted_version_ == get_text_version() && !parser_.is_busy() && viewport.is_idle() &&
         worker.is_idle() && !playback.is_playing();
}

void Workspace::handle_parse_result(ParsedDocument parsed) {
  // Select the entry by name from now on, or a syntax error in it would switch to the next entry.
  if (parsed.model && !parsed.model->entry.empty() && parsed.model->entry != get_document().get_entry()) {
    get_document().select_entry(parsed.model->entry);
    return;
  }
  if (!parsed.entries.empty()) update_library_grid(parsed);
  if (parsed.model && model_) {
    viewport.update_model(parsed.model, std::exchange(is_dragging_, false));
  } else if (parsed.model) {
    viewport.open_model(parsed.model);
  }
  if (parsed.model) {
    model_ = parsed.model;
  } else {
    // Keep these, since they describe the unchanged model_. The error may also be in an auxiliary file.
    parsed.expressions = std::move(parsed_.expressions);
    parsed.auxiliary_file_times = std::move(parsed_.auxiliary_file_times);
  }
  parsed_ = std::move(parsed);
}

void Workspace::update_library_grid(const ParsedDocument& parsed) {
  TextBuffer& buffer = get_document().get_buffer();
  const std::string selected_entry =
      parsed.model ? parsed.model->entry : get_document().get_entry().value_or("");
  std::vector<Thumbnail> thumbnails;
  for (const LibraryEntryLocation& entry : parsed.entries) {
    thumbnails.emplace_back(Thumbnail{entry.name}).overrides.entry = entry.name;
    if (!model_ && !parsed_.error && entry.name == selected_entry)
      buffer.set_caret(buffer.get_offset(entry.line, 1));
  }
  if (Source source = get_document().get_source();
      source.bytes != library_grid.get_source().bytes || source.name != library_grid.get_source().name)
    library_grid.set_thumbnails(std::move(source), std::move(thumbnails));
}

const JobError* Workspace::get_text_error() const {
  if (parsed_.error) return &*parsed_.error;
  const std::optional<JobError>& viewport_error = viewport.get_error();
  return viewport_error && viewport_error->kind == JobError::Kind::grammar ? &*viewport_error : nullptr;
}

std::vector<std::string> Workspace::get_notes() const {
  if (!model_) return {};
  // Only the worker can resolve an unspecified generation count.
  std::vector<std::string> notes = model_->has_unresolved_generations && !viewport.get_error()
                                       ? viewport.get_frame().notes
                                       : model_->notes;
  if (!can_store_camera())
    notes.emplace_back("'orbit' is an expression, so saving does not store this camera");
  if (parsed_.entries.size() > 1)
    notes.push_back(fmt::format("the gallery shows all {} entries of this library", parsed_.entries.size()));
  return notes;
}

void Workspace::edit_text(UndoMergeMode merge_mode, const UiCallback& edit) try {
  const bool is_converting = !frond::is_lsys(get_document().get_source());
  edit();
  is_dragging_ = merge_mode == UndoMergeMode::merge;
  if (is_converting) dialog_queue.post_notification("The text is now .lsys. Undo brings the original back.");
} catch (const std::runtime_error&) {
  dialog_queue.post_notification("Not changed: " + get_current_error().message, true);
}

void Workspace::set_value(Key key, const std::string& value, UndoMergeMode merge_mode) {
  edit_text(merge_mode, [&] {
    require_no_expression(find_expressions(get_document()).settings, key);
    get_document().set_value(key, value, merge_mode);
  });
}

void Workspace::set_value(const ModelConstant& constant, UndoMergeMode merge_mode) {
  edit_text(merge_mode, [&] {
    require_no_expression(find_expressions(get_document()).constants, constant.name);
    get_document().set_value(constant, merge_mode);
  });
}

void Workspace::unlink_setting(Key key, const std::string& value) {
  edit_text(UndoMergeMode::new_step, [&] { get_document().set_value(key, value); });
}

void Workspace::unlink_constant(const ModelConstant& constant) {
  edit_text(UndoMergeMode::new_step, [&] { get_document().set_value(constant); });
}

void Workspace::set_palette(const std::vector<Colour>& colours) {
  set_value(Key::palette, lsys::format_colours(colours));
  const ModelTraits traits = compute_model_traits(*model_);
  if (colours.size() < 2 || traits.sets_colours || model_->render_settings.colouring != Colouring::by_turtle)
    return;
  const Colouring colouring = traits.has_branches ? Colouring::by_depth : Colouring::by_position;
  set_value(Key::colour_by, std::string(lsys::format_colouring(colouring)), UndoMergeMode::merge);
}

std::vector<Colour> Workspace::fit_palette_size(const std::vector<Colour>& colours) const {
  constexpr double max_colour_count = 32;
  const double colour_count =
      compute_model_traits(*model_).sets_colours ? viewport.get_frame().stats.max_palette_index + 1 : 0;
  return colour_count > 1 && colour_count <= max_colour_count
             ? resample_palette(colours, static_cast<std::size_t>(colour_count))
             : colours;
}

void Workspace::apply_variation(Overrides variation) {
  edit_text(UndoMergeMode::new_step, [&] {
    // The variation's orbit is only the camera of its thumbnail.
    if (find_expressions(get_document()).settings.contains(Key::orbit)) variation.orbit.reset();
    get_document().apply_overrides(variation);
  });
}

void Workspace::convert_to_lsys() {
  edit_text(UndoMergeMode::new_step, [&] { get_document().convert_to_lsys(); });
}

bool Workspace::can_store_camera() const {
  return !get_expressions().settings.contains(Key::orbit) ||
         viewport.get_orbit() == model_->render_settings.orbit;
}

// If the camera cannot be written into the text, the text is saved without it.
void Workspace::store_camera() {
  if (!is_parsed() || !can_store_camera()) return;
  const RenderSettings& render_settings = model_->render_settings;
  convert_to_lsys();
  if (viewport.get_orbit() != render_settings.orbit)
    set_value(Key::orbit, lsys::format_orbit(viewport.get_orbit()), UndoMergeMode::merge);
  const std::optional<View> view =
      viewport.is_fitted() ? std::nullopt : std::optional(viewport.get_camera().view);
  if (view != render_settings.view)
    set_value(Key::view, view ? format_view(*view) : "", UndoMergeMode::merge);
}

void Workspace::open_entry(const std::string& name) {
  if (get_document().get_source().bytes == library_grid.get_source().bytes) {
    get_document().select_entry(name);
    return;
  }
  Overrides overrides;
  overrides.entry = name;
  document_controller.open_source(library_grid.get_source(), overrides);
}

Model Workspace::get_displayed_model() const {
  const Generation generation =
      viewport.get_error() ? viewport.get_frame().generation : viewport.get_generation();
  Model model = DerivationRequest{viewport.get_derivation_request().model, generation}.make_model();
  model.render_settings.orbit = viewport.get_orbit();
  // Otherwise an export of the whole drawing would embed the text's `view`.
  if (std::exchange(model.render_settings.view, std::nullopt))
    model.source.bytes = to_utf8(lsys::update_setting(decode_text(model.source.bytes), Key::view, ""));
  return model;
}

void Workspace::export_file(const std::filesystem::path& path, const ExportOptions& options,
                            const UiCallback& on_cancel) {
  dialog_queue.run_reporting_failure("Not exported", [&] {
    if (!viewport.get_derivation_request().model) throw std::runtime_error("no image has been rendered yet");
    if (is_exporting_) throw std::runtime_error("another export is still being written");
    const Model model = get_displayed_model();
    // The prompt lists every file that exists now. Confirmation does not cover a file that is created later.
    ExportOptions confirmed_options = options;
    confirmed_options.force = requires_force(model, options, path);
    dialog_queue.confirm_overwrite(
        list_exported_files(model, options, path),
        [=, this] { start_export(path, confirmed_options, model); }, on_cancel);
  });
}

void Workspace::start_export(const std::filesystem::path& path, const ExportOptions& options,
                             const Model& model) {
  const auto work = [=, this](DeviceCache& cache) -> Job::Completion {
    cache.report_progress({"exporting", {}});
    std::vector<std::string> notes =
        export_model(cache.get_device(), model, options, path, cache.get_progress_callback());
    notes.insert(notes.begin(), "Exported " + abbreviate_home_path(path));
    return [this, notes] {
      is_exporting_ = false;
      dialog_queue.post_notification(fmt::format("{}", fmt::join(notes, "; ")));
    };
  };
  const auto on_error = [this](const JobError& error) {
    is_exporting_ = false;
    if (error.kind == JobError::Kind::stopped) {
      dialog_queue.post_notification("The export was stopped, and left no file.");
    } else {
      dialog_queue.push_prompt({"Not exported", error.message, {{"OK"}}});
    }
  };
  is_exporting_ = true;
  worker.submit_job(JobPriority::exporting, {work, on_error});
}

std::string Workspace::get_export_command() {
  if (!viewport.get_derivation_request().model || viewport.get_frame().image.pixels.empty()) return {};
  return format_export_command(get_document().get_origin(), get_displayed_model(), viewport.get_camera());
}

void Workspace::select_device(const DeviceInfo& device) {
  // Prefer the name, since an index changes when a driver is installed. Only the index distinguishes devices
  // with the same name.
  const bool has_duplicate_name = std::ranges::count(devices_, device.name, &DeviceInfo::name) > 1;
  document_controller.get_preferences().device =
      has_duplicate_name ? std::to_string(device.index) : device.name;
  worker.select_device(document_controller.get_preferences().device);
  retry_failed_jobs();
}

void Workspace::retry_failed_jobs() {
  viewport.retry();
  inspector.invalidate();
  variation_grid.retry_failed();
  library_grid.retry_failed();
}

void Workspace::clear_missing_device_preference() try {
  frond::choose_device(devices_, document_controller.get_preferences().device);
} catch (const DeviceError&) {
  document_controller.get_preferences().device.clear();
  worker.select_device("");
  retry_failed_jobs();
}

void Workspace::close() {
  if (!is_exporting_) {
    document_controller.close();
    return;
  }
  dialog_queue.push_prompt({"An export is still being written",
                            "If you quit now, it will leave no file.",
                            {{"Quit", [this] { document_controller.close(); }}, {"Cancel"}}});
}

}  // namespace frond::gui

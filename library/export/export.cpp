#include "frond/export.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <limits>
#include <optional>

#include "language/source/number_format.hpp"
#include "library/export/companion_files.hpp"
#include "library/export/embedding.hpp"
#include "library/export/exporters.hpp"
#include "library/export/page.hpp"
#include "library/export/segment_limit.hpp"
#include "library/model/model.hpp"
#include "render/mesh/polygon.hpp"
#include "render/view/validation.hpp"

namespace frond {
namespace {

using Path = std::filesystem::path;

void require_valid_arguments(const Model& model, const ExportOptions& options) {
  require_valid_model(model);
  require_valid_options(options);
}

// Fills in the grammar's view and the default page, and clears the flags that do not apply to `format`.
ExportOptions resolve_export_options(ExportOptions options, const Model& model, ExportFormat format) {
  if (!options.view && !options.fit_view && format != ExportFormat::obj)
    options.view = model.render_settings.view;
  // Round-trips the view through text, so that the rendered and embedded views are identical.
  if (options.embed && options.view) options.view = parse_view(format_view(*options.view));
  options.plotter = options.plotter && format == ExportFormat::svg;
  options.frames = options.frames && format == ExportFormat::png;
  if (options.plotter && !options.page) options.page = default_plotter_page;
  return options;
}

ExportOptions apply_camera(const Camera& camera, ExportOptions options) {
  options.size = camera.size;
  options.view = camera.view;
  return options;
}

void require_output_is_not_input(const Model& model, const Path& target) {
  if (target == "-") return;
  std::error_code ignored_error;
  const auto is_target = [&](const Path& input) { return equivalent(input, target, ignored_error); };
  const bool is_standard_input = model.source.name == standard_input_name && is_target("/dev/stdin");
  if (is_standard_input || (model.source.path && is_target(*model.source.path)))
    throw ArgumentError(fmt::format("'{}' is the grammar itself; choose another name", target.string()));
  if (std::ranges::any_of(model.auxiliary_files, is_target))
    throw ArgumentError(
        fmt::format("'{}' is a file that the grammar reads; choose another name", target.string()));
}

// The last generation that draws anything, and bounds in its view space.
struct FinalFrame {
  Scene scene;
  Bounds view_bounds;
};

// With `includes_earlier_bounds`, the bounds contain all earlier generations too.
FinalFrame draw_final_frame(const Device& device, Model model, bool includes_earlier_bounds) {
  Scene scene = draw_figure(device, model);
  for (; scene.measures.primitive_count == 0 && model.generations > 0; scene = draw_figure(device, model))
    --model.generations;
  // All frames orbit about the same pivot, so that the drawing does not drift.
  const Camera camera{{}, {}, model.render_settings.orbit, scene.measures.bounds.get_centre()};
  Bounds bounds = compute_view_bounds(scene, camera);
  while (includes_earlier_bounds && model.generations-- > 0) {
    const Scene earlier_scene = draw_figure(device, model);
    if (earlier_scene.measures.primitive_count == 0) continue;
    const Bounds earlier = compute_view_bounds(earlier_scene, camera);
    bounds = {to_point(glm::min(to_vector(bounds.min), to_vector(earlier.min))),
              to_point(glm::max(to_vector(bounds.max), to_vector(earlier.max)))};
  }
  return {scene, bounds};
}

// Runs one export. Its files are committed together at the end.
class ExportJob {
 public:
  ExportJob(const Device& device, const Model& model, const ExportOptions& options, const Path& path)
      : device_(device),
        model_(model),
        path_(path),
        format_(get_export_format(path)),
        options_(resolve_export_options(options, model, format_)),
        has_stored_view_(options_.view && !options.view) {}

  std::vector<std::string> write_files() && {
    if (options_.frames) {
      export_frames();
    } else {
      export_single_scene();
    }
    // Another process may have written a companion file during the export.
    output_files_.commit([&] {
      require_replaceable(list_companion_files(path_, options_, model_.generations), options_.force);
    });
    return std::move(notes_);
  }

 private:
  void add_note(const std::string& text) {
    if (std::ranges::find(notes_, text) == notes_.end()) notes_.push_back(text);
  }

  void add_note_if_cropped(const Scene& scene, Camera camera) {
    if (!has_stored_view_ || scene.measures.primitive_count == 0) return;
    // Rounding can put the bounds a fraction of a pixel outside a view that fits them exactly.
    camera.view.width += 2 / camera.get_pixels_per_unit();
    camera.size = {camera.size.width + 2, camera.size.height + 2};
    if (!camera.contains_bounds(compute_view_bounds(scene, camera)))
      add_note("the grammar's 'view:' crops the drawing; --view fit shows all of it");
  }

  void write_scene(const Scene& scene, const ExportLayout& layout, const std::string& metadata,
                   const ByteSink& sink) {
    get_exporter(format_)({model_, scene, options_, path_, sink, output_files_,
                           [this](const std::string& text) { add_note(text); }, layout, metadata});
  }

  void export_single_scene() try {
    const ByteSink sink = output_files_.open(path_);
    const bool has_camera = format_ != ExportFormat::obj;
    const std::string metadata =
        options_.embed && has_camera ? build_metadata(model_, options_, format_) : "";
    const Scene scene = draw_figure(
        device_, model_, {.max_primitives = format_ == ExportFormat::png ? no_limit : options_.max_segments});
    if (scene.measures.primitive_count == 0)
      add_note(fmt::format("generation {} draws nothing", model_.generations));
    ExportLayout layout;
    if (has_camera) {
      const Bounds view_bounds = compute_view_bounds(scene, {{}, {}, model_.render_settings.orbit});
      layout = compute_export_layout(scene, view_bounds, model_.render_settings, options_, format_);
      if (scene.measures.primitive_count > 0 &&
          !layout.render_parameters.camera.intersects_bounds(view_bounds))
        add_note("the drawing lies outside the view");
      add_note_if_cropped(scene, layout.render_parameters.camera);
    }
    write_scene(scene, layout, metadata, sink);
  } catch (const TooManyPrimitivesError&) {
    throw_segment_limit_error(model_, options_, format_, "more than " + format_count(options_.max_segments));
  }

  // All frames have one camera, and the line widths and colours of the last.
  void export_frames() {
    const RenderSettings& settings = model_.render_settings;
    const auto [final_scene, view_bounds] = draw_final_frame(device_, model_, !options_.view);
    ExportLayout layout = compute_export_layout(final_scene, view_bounds, settings, options_, format_);
    RenderParameters& parameters = layout.render_parameters;
    // Round-trips the view through text, to match the view embedded in each frame.
    if (options_.embed) parameters.camera.view = parse_view(format_view(parameters.camera.view));

    Model frame_model = model_;
    for (frame_model.generations = 0; frame_model.generations <= model_.generations;
         ++frame_model.generations) {
      const Scene scene = draw_figure(device_, frame_model);
      const RenderParameters frame_parameters = make_render_parameters(scene, settings, parameters.camera);
      parameters.bounds = frame_parameters.bounds;
      parameters.mean_segment_length = frame_parameters.mean_segment_length;
      parameters.max_segment_length = frame_parameters.max_segment_length;
      if (settings.colouring == Colouring::by_position)
        parameters.palette_mapping = frame_parameters.palette_mapping;
      device_.get_context()->report_progress(
          {"drawing frames", frame_model.generations / (model_.generations + 1.0)});
      add_note_if_cropped(scene, parameters.camera);
      const std::string metadata =
          options_.embed ? build_metadata(frame_model, apply_camera(parameters.camera, options_), format_)
                         : "";
      write_scene(scene, layout, metadata,
                  output_files_.open_spooled(get_frame_path(path_, frame_model.generations)));
    }
    std::error_code ignored_error;
    if (const Path next_frame_path = get_frame_path(path_, model_.generations + 1);
        exists(next_frame_path, ignored_error))
      add_note(fmt::format("'{}' already existed, and is not one of these frames", next_frame_path.string()));
  }

  const Device& device_;
  const Model& model_;
  Path path_;
  ExportFormat format_;
  ExportOptions options_;
  bool has_stored_view_;  // the view comes from the model, not the caller
  OutputSet output_files_;
  std::vector<std::string> notes_;
};

}  // namespace

ExportFormat get_export_format(const Path& path) {
  if (path == "-") return ExportFormat::svg;
  for (std::size_t format_index = 0; format_index < export_extensions.size(); ++format_index) {
    if (strcasecmp(path.extension().c_str(), export_extensions[format_index]) == 0)
      return static_cast<ExportFormat>(format_index);
  }
  throw ArgumentError(
      fmt::format("the output file name must end in .obj, .svg or .png, and '{}' does not", path.string()));
}

void require_valid_options(const ExportOptions& options) {
  if (options.size) require_valid_size(*options.size);
  if (options.view) require_valid_view(*options.view);
  if (options.page) require_valid_page(*options.page);
  require_in_range("detail", options.detail, 0, std::numeric_limits<double>::max());
  require_in_range("dpi", options.dpi, min_dpi, max_dpi);
  require_in_range("pens", options.pens, 1, max_pens);
}

bool requires_force(const Model& model, const ExportOptions& options, const Path& path) {
  require_valid_arguments(model, options);
  return std::ranges::any_of(list_companion_files(path, options, model.generations), is_protected_companion);
}

std::vector<Path> list_exported_files(const Model& model, const ExportOptions& options, const Path& path) {
  require_valid_arguments(model, options);
  std::vector<Path> files = list_companion_files(path, options, model.generations);
  if (!options.frames || get_export_format(path) != ExportFormat::png) files.insert(files.begin(), path);
  return files;
}

void require_exportable(const Model& model, const ExportOptions& options, const Path& path) {
  require_valid_arguments(model, options);
  const ExportFormat format = get_export_format(path);
  const ExportOptions resolved_options = resolve_export_options(options, model, format);
  for (const Path& target : list_exported_files(model, resolved_options, path))
    require_output_is_not_input(model, target);
  // The OBJ's `mtllib` statement must fit on one line.
  if (format == ExportFormat::obj && path.filename().string().find_first_of("\n\r") != std::string::npos)
    throw ArgumentError("the name of an OBJ cannot have a line break in it");
  require_drawable(model);
  require_predicted_segments_within_limit(model, resolved_options, format);
  require_replaceable(list_companion_files(path, resolved_options, model.generations),
                      resolved_options.force);
}

std::vector<std::string> export_model(const Device& device, const Model& model, const ExportOptions& options,
                                      const Path& path, const ProgressCallback& on_progress) {
  const ProgressScope progress(*device.get_context(), on_progress);
  const Model resolved = resolve_generations(device, model);
  require_exportable(resolved, options, path);
  std::vector<std::string> notes = ExportJob(device, resolved, options, path).write_files();
  if (model.has_unresolved_generations) notes.insert(notes.begin(), resolved.notes.back());
  return notes;
}

}  // namespace frond

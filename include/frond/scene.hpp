#pragma once

// Deriving a model on a device, building its scene, and rendering that. Besides the exceptions named, these
// functions throw DeviceError, TooLargeError, and SourceError for a fault that shows only during derivation.

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "frond/device.hpp"
#include "frond/model.hpp"

namespace frond {

// If `model.has_unresolved_generations`, returns it with the largest count up to 10 that is quick to draw,
// and a note that says so. Otherwise returns it unchanged.
Model resolve_generations(const Device& device, Model model, const ProgressCallback& on_progress = {});

struct WordOptions {
  bool is_interpreted = false;  // after cuts and the interpretation rules, as the turtle reads it
  bool includes_earlier_generations = false;
};

// Writes the word as a line of UTF-8, in bounded memory. `sink` may be called on other threads, one at a
// time.
void write_word(const Device& device, const Model& model, const WordOptions& options, const ByteSink& sink,
                const ProgressCallback& on_progress = {});

// All zero for an empty scene. The counts are doubles, since those of an instanced scene can exceed 2^64.
struct GeometryStats {
  Bounds bounds;  // of centre lines, vertices, and discs and spheres with an absolute diameter
  double lines = 0;
  double primitive_count = 0;  // lines, discs, spheres and polygons
  double total_length = 0;
  double max_line_length = 0;  // 0 if unknown
  double min_width = 0;        // relative widths
  double max_width = 0;
  double max_palette_index = 0;
};

// How much device memory a scene may keep. A larger scene is generated again for each use.
enum class CachePolicy : bool { single_view, multiple_views };

// A scene beyond either limit is refused with a TooLargeError: in advance if its size is predictable, and
// otherwise as soon as that is certain. The limits do not apply to a scene that supports level of detail.
struct SceneOptions {
  std::uint64_t max_symbols = no_limit;
  std::uint64_t max_primitives = no_limit;
  CachePolicy cache_policy = CachePolicy::single_view;
};

struct SceneGeometry;

// A model's geometry in world space, independent of any camera. Copies share it, and it keeps its device
// open.
struct Scene {
  GeometryStats measures;
  Generation generation = 0;
  std::uint64_t symbol_count = 0;  // before the interpretation rules; saturates
  bool is_3d = false;
  bool has_styles = false;  // widths, colours, or primitives other than lines
  std::shared_ptr<const SceneGeometry> geometry;
};

// Derives `model` and runs the turtle over its word.
Scene draw_figure(const Device& device, const Model& model, const SceneOptions& options = {},
                  const ProgressCallback& on_progress = {});

// Whether draw_figure gives the same scene for both, so that one can be reused.
bool have_same_scene(const Model& first, const Model& second);

// The scene's bounds in the view space of `camera`. The result for the last orbit is cached.
Bounds compute_view_bounds(const Scene& scene, const Camera& camera,
                           const ProgressCallback& on_progress = {});

// A camera at `settings.orbit` that shows the whole scene, including the width of its lines.
Camera fit_camera(const Scene& scene, const RenderSettings& settings, ImageSize size,
                  const ProgressCallback& on_progress = {});

// The narrowest View::width at which the scene's coordinates still resolve detail.
double compute_min_view_width(const Scene& scene, const Bounds& view_bounds);

struct RenderResult {
  Colour background;  // both as resolved from the settings and the defaults
  std::vector<Colour> palette;
  bool is_degraded = false;  // dense geometry was simplified, to keep the cost proportional to the pixels
};

// Renders into `image`, reusing its memory. `camera` replaces the orbit and view in `settings`.
RenderResult render_scene(const Scene& scene, const Camera& camera, const RenderSettings& settings,
                          Image& image, const ProgressCallback& on_progress = {});

// One timed run of a model.
struct ProfileRun {
  std::map<std::string, std::uint64_t> symbol_counts;  // by name, before the interpretation rules
  GeometryStats measures;
  PassCounts passes;  // of deriving the word
  StageTimes stage_ms{};
  double derive_ms = 0;  // wall time to derive the word
  double draw_ms = 0;    // wall time to derive it and generate all primitives
};

// Derives and draws `model` `run_count` times, without level of detail.
std::vector<ProfileRun> profile_model(const Device& device, const Model& model, std::uint32_t run_count,
                                      const ProgressCallback& on_progress = {});

}  // namespace frond

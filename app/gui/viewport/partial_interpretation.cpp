#include "app/gui/viewport/partial_interpretation.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "app/gui/jobs/word_inspector.hpp"
#include "kernels/geometry/scene_geometry.hpp"
#include "kernels/geometry/view_transform.hpp"
#include "kernels/primitives/histogram.hpp"
#include "kernels/turtle/turtle.hpp"
#include "language/analysis/growth_matrix.hpp"
#include "library/scene/scene.hpp"

namespace frond::gui {
namespace {

Word concatenate_prefix_and_suffix(DeviceContext& device, const Word& word, std::uint64_t prefix_size,
                                   const Symbols& suffix) {
  const Word suffix_word{device.upload(suffix), device.allocate_zeros<float>(suffix.size() * word.stride),
                         word.stride};
  return concatenate_words(device, {get_subword(device, word, 0, prefix_size), suffix_word});
}

// Removes the last primitive, and returns its pose in view space.
TurtlePose extract_probe(DeviceContext& device, PrimitiveBuffers& primitives, const Scene& scene,
                         Orbit orbit) {
  const Point origin = scene.geometry->origin;
  const std::uint64_t probe_index = primitives.segments.size() - 1;
  PrimitiveStream stream(primitives);
  if (primitives.is_3d())
    stream = transform_to_view_space(device, stream,
                                     make_view_transform(orbit, scene.measures.bounds.get_centre() - origin));
  Segment probe;
  stream.for_each(
      [&](const PrimitiveBuffers& slice) { probe = device.read_one(slice.segments, probe_index); });
  primitives.segments = primitives.segments.first(probe_index);
  primitives.depths = primitives.depths.first(probe_index);
  primitives.styles = primitives.styles.first(probe_index);
  const Point position{origin.x + probe.x, origin.y + probe.y};
  return {position, position + Point{probe.step_x, probe.step_y}};
}

Scene replace_primitives(Scene scene, const PrimitiveBuffers& primitives) {
  SceneGeometry geometry{.device = scene.geometry->device,
                         .primitives = primitives.segments.empty() ? PrimitiveStream() : primitives,
                         .origin = scene.geometry->origin,
                         .lod_obstacle = "it is incomplete"};
  // These select the line width and the palette, also if there are no primitives yet.
  geometry.primitives.is_3d = scene.is_3d;
  geometry.primitives.has_styles = scene.has_styles;
  scene.geometry = std::make_shared<const SceneGeometry>(std::move(geometry));
  return scene;
}

}  // namespace

PartialInterpretation interpret_word_prefix(DeviceCache& cache, const DeviceCache::CachedScene& complete,
                                            std::uint64_t prefix_size, Orbit orbit) {
  const Word& word = get_word(cache, complete.request, true);
  DeviceContext& device = *cache.get_device().get_context();
  const ProgressScope progress(device, cache.get_progress_callback());
  prefix_size = std::min(prefix_size, word.size());
  Grammar grammar = *complete.model.grammar;
  std::vector<SymbolInfo>& alphabet = grammar.alphabet;
  SymbolHistogram histogram = compute_histogram(device, word.symbols.first(prefix_size), alphabet.size());

  // The suffix closes open polygons and draws one probe segment, which gives the turtle's pose.
  const auto close_polygon_symbol =
      std::ranges::find(alphabet, Command::close_polygon, &SymbolInfo::command) - alphabet.begin();
  Symbols suffix(count_command(grammar, histogram, Command::open_polygon) -
                     count_command(grammar, histogram, Command::close_polygon),
                 static_cast<Symbol>(close_polygon_symbol));
  const bool has_probe = alphabet.size() < max_alphabet_size;
  if (has_probe) {
    suffix.push_back(static_cast<Symbol>(alphabet.size()));
    alphabet.push_back({"probe", Command::draw});
    histogram.push_back(0);
  }
  for (const Symbol symbol : suffix) ++histogram[symbol];

  const TurtleOptions options{complete.model.angle_degrees, complete.model.render_settings.colouring,
                              complete.scene.geometry->origin};
  PrimitiveBuffers primitives;
  run_with_source_errors(complete.model, [&] {
    primitives =
        interpret_word(device, grammar, concatenate_prefix_and_suffix(device, word, prefix_size, suffix),
                       histogram, options);
  });
  std::optional<TurtlePose> pose;
  if (has_probe) pose = extract_probe(device, primitives, complete.scene, orbit);
  return {replace_primitives(complete.scene, primitives), word.size(), pose};
}

}  // namespace frond::gui

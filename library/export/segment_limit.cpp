#include "library/export/segment_limit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/derive/plan.hpp"
#include "kernels/instancing/hierarchy_builder.hpp"
#include "language/analysis/exact_size.hpp"
#include "language/analysis/grammar_traits.hpp"
#include "language/analysis/growth_matrix.hpp"
#include "language/source/number_format.hpp"

namespace frond {
namespace {

// Whether the limit applies to the geometry left after LOD and view culling, not to the whole drawing.
bool uses_lod_export(const Model& model, const ExportOptions& options, ExportFormat format) {
  return format == ExportFormat::svg && (options.view || options.detail > 0) &&
         !find_lod_obstacle(*model.grammar, model.generations);
}

// Returns nullopt if generation 0 exceeds `limit`, or if `model.generations` is predicted to be within it.
std::optional<Generation> find_last_generation_within_limit(const Model& model, std::uint64_t limit) {
  const Grammar& grammar = *model.grammar;
  const auto is_within_limit = [&](Generation generation) {
    const SymbolHistogram histogram = predict_size(grammar, generation).interpreted_histogram;
    return saturating_add(count_primitives(grammar, histogram),
                          compute_max_polygon_vertices(grammar, histogram)) <= limit;
  };
  if (!is_within_limit(0) || is_within_limit(model.generations)) return std::nullopt;
  return find_max_generation(model.generations, is_within_limit);
}

bool has_shapes(const Grammar& grammar) {
  return has_any_command(grammar, {Command::disc, Command::sphere, Command::close_polygon});
}

}  // namespace

void require_predicted_segments_within_limit(const Model& model, const ExportOptions& options,
                                             ExportFormat format) {
  if (format == ExportFormat::png || !has_growth_matrix(*model.grammar) ||
      uses_lod_export(model, options, format))
    return;
  const Grammar& grammar = *model.grammar;
  const std::uint64_t primitive_count =
      count_primitives(grammar, predict_size(grammar, model.generations).interpreted_histogram);
  if (primitive_count <= options.max_segments) return;
  throw_segment_limit_error(model, options, format,
                            has_shapes(grammar) ? "more than " + format_count(options.max_segments)
                                                : format_short_size(grammar, model.generations).segments);
}

void throw_segment_limit_error(const Model& model, const ExportOptions& options, ExportFormat format,
                               std::string_view count_text) {
  const bool is_svg = format == ExportFormat::svg;
  const bool uses_lod = uses_lod_export(model, options, format);
  std::string message = fmt::format("generation {} has {} segments{}, and the limit for an {} is {}",
                                    model.generations, count_text, uses_lod ? " in this image" : "",
                                    is_svg ? "SVG" : "OBJ", format_count(options.max_segments));
  const std::optional<std::string> lod_obstacle = find_lod_obstacle(*model.grammar, model.generations);
  if (is_svg && lod_obstacle && (options.view || options.detail > 0))
    message += "\nnote: --view and --detail cannot simplify this drawing, since " + *lod_obstacle;
  if (is_svg && !lod_obstacle) {
    message += fmt::format(
        "\nnote: --detail {:g} leaves out what is finer than that many pixels, and --view X,Y,WIDTH keeps "
        "only a part",
        std::max(2 * options.detail, 1.0));
  }
  if (has_shapes(*model.grammar))
    message += "\nnote: each disc, sphere, polygon and corner of a polygon counts as a segment";
  const bool can_predict = !uses_lod && has_growth_matrix(*model.grammar);
  const std::optional<Generation> last_valid_generation =
      can_predict ? find_last_generation_within_limit(model, options.max_segments) : std::nullopt;
  message += fmt::format(
      "\nnote: {}--max-segments N raises the limit, and a PNG has none",
      last_valid_generation ? fmt::format("-n {} fits, ", *last_valid_generation) : "a lower -n has fewer, ");
  throw TooLargeError(message);
}

}  // namespace frond
